"""The controls of a regression: example, model, prior and data."""

from dataclasses import replace
from functools import partial
from typing import Any

from estimation.dashboard import widgets
from estimation.dashboard.regression import own_table, points
from estimation.dashboard.regression.study import FIELDS, Study
from estimation.dashboard.runtime.effects import AskForFile
from estimation.dashboard.runtime.elements import Child, Element, element
from estimation.dashboard.runtime.page import Screen
from estimation.formatting import plain
from estimation.regression import wording
from estimation.regression.examples import EXAMPLES
from estimation.regression.penalties import PENALTIES

_FAMILIES = {"flat": "Flat", "normal": "Normal: ridge", "laplace": "Laplace: lasso"}
_NOISES = {"unknown": "Unknown", "known": "Known"}


def controls(study: Study, screen: Screen[Study]) -> Child:
    # The sliders' spans come from before the drag, as a moving point must not move them.
    spread = float(f"{screen.settled.data.spread:.0e}")

    def slider(name: str, path: str = "", **options: Any) -> Element:
        field = study.scenario.rows_field if name == "rows" else FIELDS[name]
        put = partial(study.with_entry, name)
        return study.entries[name].control(path or name, field, put, **options)

    penalty = PENALTIES.get(study.family)
    family = widgets.segments(
        "prior.family", "Prior", _FAMILIES, study.family, lambda key: replace(study, family=key)
    )
    noise = widgets.segments(
        "noise",
        "Noise",
        _NOISES,
        "known" if study.knows_sigma else "unknown",
        lambda key: replace(study, knows_sigma=key == "known"),
    )
    opener = widgets.button("table:open", "Open a table…", AskForFile, "quiet")
    widths = spread / 1e3, spread * 1e3
    return [
        examples(study),
        element(
            "section.prior",
            element("h2", widgets.explained("Prior"), "on the coefficients"),
            family,
            slider("width", f"prior.{penalty.width_field}", span=widths) if penalty else None,
            widgets.hint(_penalty_line(study)) if penalty else None,
        ),
        element(
            "section.likelihood",
            element("h2", "Model"),
            slider("degree") if study.is_polynomial else _along(study),
            widgets.labelled("Noise", noise),
            slider("sigma", span=(spread / 100, spread * 10)) if study.knows_sigma else None,
        ),
        element(
            "section.likelihood",
            element(".spread", element("h2", "Data"), opener),
            slider("rows", suggested=len(study.data)),
            element(".part.backstage", _data(study, screen)),
        ),
        element("section.posterior", slider("level")),
    ]


def examples(study: Study) -> Element:
    titles = {key: example.title for key, example in EXAMPLES.items()}
    chosen = study.example if study.story and study.story.scenario == study.scenario else ""
    if not chosen:  # once a control has moved, the example must be there to choose again
        titles = {"": f"{study.story.title}, changed" if study.story else "Choose one…", **titles}

    def choose(key: str) -> Study | None:
        return Study.of(EXAMPLES[key].scenario, example=key, tab=study.tab) if key else None

    picker = widgets.select("example", "Example", titles, chosen, choose)
    return element("section.pickers", widgets.labelled("Example", picker))


def _penalty_line(study: Study) -> str:
    return f"Penalty λ = {wording.formulas(study.draft).strength} = {plain(study.draft.alpha, 3)}"


def _along(study: Study) -> Element:
    names = {str(place): name for place, name in enumerate(study.data.columns)}
    chosen = str(study.column % len(names))
    return widgets.labelled(
        "Chart",
        widgets.select(
            "column",
            "Column along the chart",
            names,
            chosen,
            lambda place: replace(study, column=int(place)),
        ),
    )


def _data(study: Study, screen: Screen[Study]) -> Child:
    if study.table:
        return own_table.column_controls(study, study.table, screen)
    if not points.can_edit(study):
        return widgets.hint("There are too many points to edit by hand.")
    advice = "Drag a point on the chart, or click to add one." * study.is_polynomial
    return [points.text_box(study), widgets.hint(advice or "On each line, y comes last.")]
