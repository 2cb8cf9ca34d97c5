"""Missing values, filled from the rest of their rows; and a trial of that on known values."""

from collections.abc import Callable
from typing import Any

import numpy as np

from estimation.charts.density import missing_chart, thinned
from estimation.dashboard import widgets
from estimation.dashboard.density.study import Study
from estimation.dashboard.density.topic import (
    MOST_LISTED,
    Added,
    Finding,
    Topic,
    column_picker,
    listing,
    only_where,
)
from estimation.dashboard.runtime.elements import Child, Element, element
from estimation.density import Classifier, Imputation, fit_classifier, fit_density
from estimation.density.progress import Progress
from estimation.errors import InputError, quoted
from estimation.formatting import counted
from estimation.numerics import Array

_MOST_FILLED = 2000  # rows, for the page; the download fills all


def _hidden(study: Study) -> int | None:
    # The examples have no holes of their own. A user's values are never hidden unasked.
    name = study.setup.hide
    if name is None and study.setup.source is None and study.names:
        return 0
    return study.names.index(name) if name in study.names else None


def _classes(study: Study) -> str:
    name = study.setup.classes
    if name is None and study.setup.source:
        return study.likely_classes(plain=True)
    return name if name and name in study.others else ""


def _controls(study: Study) -> Child:
    desk, hidden = study.desk, _hidden(study)
    name = "" if hidden is None else study.names[hidden]
    return [
        column_picker(
            "classes",
            "By class",
            study.others,
            _classes(study),
            lambda name: desk.choosing(classes=name),
            "None",
        ),
        column_picker(
            "hide", "Hide in", study.names, name, lambda name: desk.choosing(hide=name), "None"
        ),
    ]


def _filler(study: Study, hidden: int | None) -> tuple[Array, Callable[[Any], Imputation]]:
    """The points with every fifth value of a column `hidden`, and what fills some of their rows."""
    method, column = study.method, _classes(study)
    labels: Any = study.labels(column) if column else None

    def refit(progress: Progress) -> tuple[Array, Any]:
        points = study.points.copy()
        points[::5, hidden] = np.nan
        points.flags.writeable = False
        if labels is None:
            return points, fit_density(points, method.name, **study.options(progress))
        return points, fit_classifier(points, labels, method.name, **study.options(progress))

    if hidden is None:
        points, fit = study.points, study.classifier(column) if column else study.density(method)
    else:
        points, fit = study.keep("fit", "trial", (method.name, hidden, column), refit)
        fit = fit.tuned(**study.tuning(method))
    if isinstance(fit, Classifier):
        return points, lambda rows: fit.imputation(points[rows], labels[rows])
    return points, lambda rows: fit.imputation(points[rows])


def _find(study: Study) -> Finding | Element:
    hidden, column, method = _hidden(study), _classes(study), study.method
    if len(study.names) < 2 and not column:
        return _too_narrow(study)
    points, fill = _filler(study, hidden)

    def fill_some(_: Progress) -> tuple[int, Any, Imputation]:
        holed = np.flatnonzero(np.isnan(points).any(axis=1))
        rows = np.union1d(holed[:MOST_LISTED], thinned(holed, _MOST_FILLED))
        return int(np.isnan(points).sum()), rows, fill(rows)

    count, rows, result = study.keep(
        "rows", "holes", study.inputs(method, hidden, column), fill_some
    )
    sentence = f"Filled {counted(count, 'value')}, each from the rest of its row"
    sentence += f" and its class in {quoted(column)}." if column else "."
    if not count:
        sentence = "No value is missing. Hide some to test the filling."
    truths, numbers = study.points[rows], study.table.row_numbers[rows]
    trial = None if hidden is None else _trial(study, truths, result, hidden)
    header = ["Row", "Column", "Filled", f"{result.level:.0%} interval", "Truth"][
        : 5 if trial else 4
    ]
    listed, holes = [], np.argwhere(result.filled)[:MOST_LISTED].T
    figures = np.array([result.values, result.low, result.high, truths])[:, *holes]
    for row, place, four in zip(*holes.tolist(), figures.T.tolist(), strict=True):
        value, low, high, truth = (study.written(each, place) for each in four)
        cells = [str(numbers[row]), study.names[place], value, f"{low} to {high}", truth]
        listed.append(cells[: len(header)])
    plane, notes = study.plane(), list(study.density(method).notes)
    figure = missing_chart(plane, study.outline(method, plane), method.style, result, sentence)
    if listed and not result.filled[:, plane.columns].any():
        notes.append(f"To see filled values, put {quoted(listed[0][1])} on an axis.")
    if not study.used.all():
        notes.append(
            "A row with none of the chosen values gets the averages of its class, or of all rows."
        )
    return Finding(
        sentence, plane, figure, [trial, listing("Filled values", header, listed, count)], notes
    )


def _too_narrow(study: Study) -> Element:
    varied = [each.name for each in study.table.profiles if each.is_numeric and each.distinct > 1]
    more = [name for name in study.suggested if name not in study.names]
    more = more or [name for name in varied if name not in study.names][:1]
    widen = widgets.button(
        "columns:more",
        "Add columns",
        lambda: study.desk.choosing(columns=(*study.names, *more)),
        "primary",
    )
    needs = "A value is filled from the rest of its row, so this needs a second column or a class."
    none = "No other column of this table holds numbers that vary, so none can be added."
    return element(
        ".stack",
        element("p.verdict", needs),
        element(".row", widen if more else widgets.hint(none)),
    )


def _trial(study: Study, truths: Array, result: Imputation, column: int) -> Child:
    """How near the filled values came to the hidden ones."""
    tested = ~np.isnan(truths[:, column]) & result.filled[:, column]
    if not tested.any():
        raise InputError(f"No value of {quoted(study.names[column])} is there to hide and fill.")
    truth, values, low, high = (
        each[tested, column] for each in (truths, result.values, result.low, result.high)
    )
    guesses = values, np.nanmean(np.delete(study.points[:, column], np.s_[::5]))
    error, naive = (
        study.written(np.sqrt(np.mean((each - truth) ** 2)), column) for each in guesses
    )
    covered, among = np.mean((low <= truth) & (truth <= high)), counted(len(truth), "hidden value")
    return widgets.cards(
        widgets.card("RMS error", error, f"{naive} using the average", "posterior", "error"),
        widgets.card("Inside the interval", f"{covered:.0%}", f"of {among}", name="covered"),
    )


def _added(study: Study) -> Added:
    """Real measurements always stay. The trial's guesses get a column of their own."""
    names, hidden, (points, fill) = study.names, _hidden(study), _filler(study, None)
    holed = np.flatnonzero(np.isnan(points).any(axis=0))
    places = [place for place in range(len(names)) if place in holed or place == hidden]
    guess = None if hidden is None else _filler(study, hidden)[1]

    def columns(part: slice) -> dict[str, Any]:
        result, added = fill(part), dict[str, Any]()
        for place in places:
            name, filled = names[place], result.filled[:, place]
            ends = {f"{name} low": result.low[:, place], f"{name} high": result.high[:, place]}
            added |= {f"{name} complete": result.values[:, place], **only_where(filled, ends)}
            added[f"{name} source"] = np.where(filled, "filled", "given")
            if guess and place == hidden:
                trial = guess(part)
                guesses = {f"{name} guessed when hidden": trial.values[:, place]}
                added |= only_where(trial.filled[:, place] & ~filled, guesses)
        return added

    return columns


MISSING_VALUES = Topic(
    "Missing values",
    "To test the filling, hide every fifth value of a column and see what comes back.",
    _controls,
    _find,
    _added,
    _classes,
)
