"""The further views of a regression."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from estimation.charts.regression.coefficients import (
    MOST_BESIDE,
    coefficients_chart,
    contours_chart,
    paths_chart,
)
from estimation.charts.regression.curve import residuals_chart
from estimation.charts.regression.scores import scores_chart
from estimation.dashboard import widgets
from estimation.dashboard.regression import own_table
from estimation.dashboard.regression.study import Study
from estimation.dashboard.runtime.elements import Child, Element, element
from estimation.dashboard.runtime.page import Screen
from estimation.dashboard.widgets import Tab
from estimation.dashboard.widgets.entries import Entry
from estimation.errors import InputError
from estimation.formatting import plain
from estimation.regression import captions, selection, wording
from estimation.regression.penalties import Penalty
from estimation.regression.result import Regression
from estimation.regression.selection import Scores

_Result = TypeVar("_Result")
_HEIGHT = 270


def views(study: Study, screen: Screen[Study]) -> dict[str, Tab]:
    titles = {
        "coefficients": ("Coefficients", _coefficients),
        "paths": ("Paths", _paths),
        "contours": ("Contours", _contours),
        "choose": ("Best degree and width", _choose),
        "residuals": ("Residuals", _residuals),
    }
    tabs = {key: Tab(title, partial(view, study, screen)) for key, (title, view) in titles.items()}
    if study.table:
        tabs["table"] = Tab("Table", partial(own_table.table_tab, study, study.table, screen))
    return tabs


def _coefficients(study: Study, screen: Screen[Study]) -> Child:
    fit = study.draft if screen.dragging else study.result
    sheet, count = wording.coefficients_sheet(fit), len(fit.names)
    figure = (
        coefficients_chart(fit, screen.frames.within("all")) if count > MOST_BESIDE + 1 else None
    )
    return [
        widgets.table("Coefficients", ["In the data's units", *sheet.header[1:]], sheet.rows),
        widgets.notes(sheet.notes),
        widgets.chart(figure, 60 + 20 * count) if figure else None,
    ]


def _dear(
    name: str,
    study: Study,
    screen: Screen[Study],
    moved: str,
    work: Callable[[Regression], _Result],
) -> tuple[_Result, bool]:
    """A result that many fits go into, and whether it is up to date: in a drag it waits.

    It does not depend on the control called `moved`.
    """

    def key(each: Study) -> object:
        degree = None if moved == "degree" else each.scenario.degree
        width = None if moved == "width" else each["width"]
        return each.scenario.used, each.family, each.scenario.sigma, degree, width

    basis = screen.settled if screen.dragging else study
    return screen.memo(name, key(basis), lambda: work(basis.draft)), key(basis) == key(study)


def _penalty(fit: Regression) -> Penalty:
    if not fit.penalty:
        raise InputError("A flat prior has no width. Choose a normal or a Laplace prior.")
    return fit.penalty


def _paths(study: Study, screen: Screen[Study]) -> Child:
    def work(fit: Regression) -> tuple[Regression, selection.Paths]:
        return fit, selection.paths(fit, _penalty(fit))

    (then, paths), fresh = _dear("paths", study, screen, "width", work)
    figure = paths_chart(study.draft if fresh else then, paths)
    return [
        widgets.chart(figure, _HEIGHT, data_frozen=not fresh),
        widgets.hint(captions.about_paths(then)),
    ]


def _contours(study: Study, screen: Screen[Study]) -> Child:
    fit = study.draft
    if len(fit.names) < 3:
        raise InputError("Contours need two coefficients. Raise the degree, or add a column.")
    pair = study.pair if max(study.pair) < len(fit.names) else (1, 2)
    names = {str(place): name for place, name in enumerate(fit.names) if place}

    def choose(side: int, place: str) -> Study:
        other = pair[side] if int(place) == pair[1 - side] else pair[1 - side]
        return replace(study, pair=(other, int(place)) if side else (int(place), other))

    pickers = [
        widgets.labelled(
            label,
            widgets.select(f"pair.{side}", label, names, str(pair[side]), partial(choose, side)),
        )
        for side, label in enumerate(("Across", "Up"))
    ]
    figure = contours_chart(fit, (pair[0] - 1, pair[1] - 1), screen.frames.within("contours"))
    words = [element("p", line) for line in captions.about_contours(fit, pair)]
    return element(".contours", widgets.chart(figure, 330), element(".stack", pickers, words))


def _choose(study: Study, screen: Screen[Study]) -> Child:
    def panel(name: str, title: str, work: Callable[[Regression], Scores]) -> Element:
        scores, fresh = _dear(f"scores by {name}", study, screen, name, work)

        def button(kind: str, label: str, best: float | None) -> Element | None:
            if best is None:
                return None
            entry = Entry(int(best) if name == "degree" else best)
            return widgets.button(
                f"best.{name}:{kind}",
                f"{label}: {name} {plain(best)}",
                lambda: study.with_entry(name, entry),
                data_done=study[name] == best,
            )

        figure = scores_chart(scores, study[name], title, logarithmic=name == "width")
        buttons = [
            button("held_out", "Best held out", scores.best_held_out),
            button("evidence", "Best evidence", scores.best_evidence),
        ]
        chart = widgets.chart(figure, 240, data_frozen=not fresh)
        return element(".stack", chart, element(".row", buttons, data_frozen=not fresh))

    def by_width() -> Element:
        return panel(
            "width", "the prior's width", lambda fit: selection.by_width(fit, _penalty(fit))
        )

    degrees = panel("degree", "degree", selection.by_degree) if study.is_polynomial else None
    return [
        element(".columns", degrees, element(".stack", widgets.or_reason(by_width))),
        widgets.hint(captions.about_scores(study.draft, selection.fold_count(study.draft.rows))),
    ]


def _residuals(study: Study, screen: Screen[Study]) -> Child:
    fit = (screen.settled if screen.dragging else study).draft
    said = wording.contradictions(fit, fit.findings) or [captions.nothing_found(fit)]
    figure = residuals_chart(study.draft, screen.frames.within("residuals"))
    words = element(".stack", [element("p", line) for line in said], data_frozen=screen.dragging)
    return element(".pair", widgets.chart(figure, _HEIGHT), words)
