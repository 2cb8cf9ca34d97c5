"""The Density page's sidebar."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import partial

from estimation.dashboard import widgets
from estimation.dashboard.density.examples import EXAMPLES
from estimation.dashboard.density.methods import BANDWIDTH, KERNEL, METHODS
from estimation.dashboard.density.state import Desk
from estimation.dashboard.density.study import Study
from estimation.dashboard.density.topic import Topic, column_picker, slider
from estimation.dashboard.runtime.effects import AskForFile
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.widgets.entries import Entry
from estimation.dashboard.widgets.slider_scales import scale_for
from estimation.errors import InputError, quoted
from estimation.formatting import plain


def data_controls(desk: Desk, study: Study | None) -> Child:
    titles, seen = {key: example.title for key, example in EXAMPLES.items()}, Counter[str]()
    for key in sorted(desk.setups):
        if source := desk.setups[key].source:
            seen[name := source.file.name] += 1
            titles[key] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    picker = widgets.select("example", "Data", titles, desk.current, desk.showing)
    own = "The link holds your settings and the names of the file and its columns, but no rows."
    story = own if desk.setup.source else EXAMPLES[desk.current].story
    open_table = widgets.button("table:open", "Open a table…", AskForFile, "quiet")
    return [
        element("section.pickers", widgets.labelled("Data", picker), widgets.hint(story)),
        element(
            "section.likelihood",
            element(".spread", element("h2", "Columns"), open_table),
            _columns(study) if study else None,
        ),
    ]


def _columns(study: Study) -> Child:
    names, shown = study.names, [study.names[place] for place in study.shown]

    def toggle(name: str, on: bool) -> Desk:
        return study.desk.choosing(
            columns=(*(each for each in names if each != name), *[name] * on)
        )

    def show(axis: int, name: str) -> Desk:
        axes = shown[::-1] if shown[1 - axis] == name else shown.copy()
        axes[axis] = name
        return study.desk.choosing(axes=tuple(axes))

    switches = [
        widgets.switch(f"column:{name}", name, name in names, partial(toggle, name))
        for name in study.table.numeric_columns
    ]
    axes = [
        column_picker(f"axis.{axis}", label, names, shown[axis], partial(show, axis))
        for axis, label in enumerate(("Across", "Up") if len(names) > 2 else ())
    ]
    return [
        element(".row.choices", switches, role="group", aria_label="Columns to fit"),
        element(".part", axes),
    ]


def topic_controls(study: Study, topic: Topic, *, every_fit: bool) -> Child:
    desk, titles = study.desk, {key: method.title for key, method in METHODS.items()}
    picker = widgets.select(
        "method", "Fit to use", titles, study.setup.method, lambda key: desk.choosing(method=key)
    )
    sliders = [
        element(
            ".part",
            _bandwidth(study, topic) if method is KERNEL else slider(desk, method.setting),
            style=f"--hue: {method.style.colour}",
        )
        for method in METHODS.values()
        if method.setting and (every_fit or method is study.method)
    ]
    own = element(".part", topic.controls(study))
    return [
        element(
            "section.posterior",
            element("h2", "Density"),
            widgets.labelled("Fit to use", picker),
            sliders,
        ),
        element("section", element("h2", topic.title), own, widgets.hint(topic.purpose)),
    ]


def _bandwidth(study: Study, topic: Topic) -> Child:
    """In the units of the chart's x axis, wherever all the rows have one kernel."""
    desk, entry, unit = study.desk, study.setup.entries["bandwidth"], 0.0
    with suppress(InputError):  # the results say why there is no kernel estimate
        unit = 0 if topic.classes(study) else study.scotts_width
    if not unit:
        return [
            slider(desk, "bandwidth"),
            widgets.hint("As a multiple of Scott's rule for each fit."),
        ]

    def width(multiple: float, digits: int = 2) -> float:
        return float(f"{multiple * unit:.{digits}g}")

    def put(new: Entry) -> Desk:
        multiple = min(max(new.value / unit, BANDWIDTH.low), BANDWIDTH.high)
        kept = entry.value if new.problem else float(f"{multiple:.6g}")
        return desk.entering(
            "bandwidth", Entry(kept, new.text if new.problem else None, new.problem)
        )

    span = width(BANDWIDTH.span[0]), width(BANDWIDTH.span[1])
    field = replace(BANDWIDTH, low=width(BANDWIDTH.low), high=width(BANDWIDTH.high))
    shown = replace(entry, value=width(entry.value, 3), text=entry.text if entry.problem else None)
    name = quoted(study.names[study.shown[0]])
    return [
        shown.control("bandwidth", field, put, scale=scale_for(field, width(1, 3), span)),
        widgets.hint(
            f"A bump's standard deviation in {name}: {plain(entry.value, 2)} × Scott's rule."
        ),
    ]
