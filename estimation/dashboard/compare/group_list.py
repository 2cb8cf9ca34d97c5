"""All the groups: a chart for a few, and for many a list to search and sort."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from estimation.charts.comparing import group_forest
from estimation.charts.frames import hull, padded
from estimation.charts.panel import MOST_IN_COLOUR
from estimation.charts.parts import told_apart
from estimation.dashboard import widgets
from estimation.dashboard.editor import readout
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.editor.work import Work
from estimation.dashboard.runtime.elements import Child, Element, element
from estimation.formatting import MISSING, counted, level_percent, percent, plain
from estimation.inference.comparison.design import natural_order
from estimation.inference.estimate import Estimate
from estimation.inference.fit import Fit
from estimation.numerics import Interval
from estimation.wording.sentences import INTERVAL_NAMES, credible, show_credible

MOST_LIVE = 16  # rows; a longer list stands still, dimmed, until a drag ends
_LONGEST_NAME = 26
_HOW = "Click a name to choose it, or a heading to sort."


class _Column(NamedTuple):
    title: str
    value: Callable[[int], Any]  # to sort by; None goes last
    text: Callable[[int], Child]


def chosen_group(bench: Bench) -> int:
    """The position of the group that the controls edit."""
    draft = bench.work.draft
    place = next((i for i, group in enumerate(draft.groups) if group.id == draft.opened), 0)
    return min(place, len(bench.scenario.groups) - 1)


def _choosing(work: Work, place: int) -> Work | None:
    if place >= len(work.draft.groups):
        return None
    draft = replace(work.draft, opened=work.draft.groups[place].id)
    return work.edited(draft.with_options(group=place))


def names_to_choose(bench: Bench, prefix: str) -> list[Element]:
    """A button for each group, which chooses it."""
    names = [fit.name for fit in bench.analysis.groups]
    return [
        widgets.button(
            f"{prefix}.{place}:choose",
            label,
            partial(_choosing, bench.work, place),
            "quiet",
            title=name,
        )
        for place, (name, label) in enumerate(
            zip(names, told_apart(names, _LONGEST_NAME), strict=True)
        )
    ]


def view(bench: Bench) -> Child:
    fits = bench.analysis.groups
    if len(fits) <= MOST_IN_COLOUR:
        chart = widgets.chart(group_forest(fits, bench.canvas), 56 + 36 * len(fits))
        return element(".stack", chart, readout.numbers(fits), readout.remarks(fits))
    if bench.screen.dragging and len(fits) > MOST_LIVE:
        return element(".stack", data_frozen=True)
    chosen = fits[chosen_group(bench)]
    return element(
        ".stack",
        _list(bench, fits),
        element("h3", f"{chosen.name}: {chosen.data}"),
        readout.numbers([chosen]),
        readout.remarks(fits),
    )


def _list(bench: Bench, fits: Sequence[Fit]) -> Child:
    work, columns, chosen = bench.work, _columns(bench, fits), chosen_group(bench)
    sought = work.local.get("sought", "")
    key, falling = work.local.get("sorted", ("map", bench.scenario.goal == "max"))
    places = [i for i, fit in enumerate(fits) if sought.strip().casefold() in fit.name.casefold()]
    value = columns[key].value
    known = sorted((i for i in places if value(i) is not None), key=value, reverse=falling)
    places = known + [i for i in places if value(i) is None]

    def heading(name: str, column: _Column) -> Element:
        arrow, order = ((" ▲", "ascending"), (" ▼", "descending"))[falling]
        resort = partial(
            work.keeping, sorted=(name, not falling if name == key else name != "name")
        )
        button = widgets.button(
            f"sort:{name}", column.title + arrow * (name == key), resort, "quiet"
        )
        return element("th", button, scope="col", aria_sort=order if name == key else None)

    rows = [
        element(
            "tr.chosen" if place == chosen else "tr",
            element("th", name.text(place), scope="row"),
            [element("td", column.text(place)) for column in rest],
        )
        for name, *rest in [columns.values()]
        for place in places
    ]
    head = element("tr", [heading(*each) for each in columns.items()])
    search = widgets.text_box(
        "groups:search",
        "Find a group",
        sought,
        lambda text: work.keeping(sought=text),
        placeholder="Find a group",
        tag="input",
        longest=200,
    )
    found = f"{len(places)} of {counted(len(fits), 'group')}. {_HOW}"
    table = element("table", element("thead", head), element("tbody", rows))
    return [
        element(".row", search, widgets.hint(found)),
        element(".scroll.list", table, tabindex=0, role="region", aria_label="Estimates"),
    ]


def _columns(bench: Bench, fits: Sequence[Fit]) -> dict[str, _Column]:
    estimates, kind = [fit.estimate() for fit in fits], bench.canvas.interval
    names, level = names_to_choose(bench, "list"), level_percent(fits[0].level)
    waits = bench.screen.dragging and bench.scenario.pooling == "partial"
    comparison = (bench.settled if waits else bench.analysis).comparison
    chances = comparison.prob_best if comparison else None
    spans = [piece for each in estimates for piece in credible(each, kind)]
    spans += [(each.mle, each.mle) for each in estimates if each.mle is not None]
    frame = padded(hull(spans or [(0, 1)]), 0.04)

    def width(interval: Interval | None) -> float | None:
        return interval and interval[1] - interval[0]

    return {
        "name": _Column("Group", lambda i: natural_order(fits[i].name), names.__getitem__),
        "median": _Column(
            "MLE over MAP",
            lambda i: estimates[i].median,
            lambda i: _picture(estimates[i], kind, frame),
        ),
        "size": _Column("Size", lambda i: fits[i].data.size, lambda i: plain(fits[i].data.size)),
        "mle": _Column("MLE", lambda i: estimates[i].mle, lambda i: estimates[i].show_mle()),
        "map": _Column(
            "MAP", lambda i: estimates[i].map, lambda i: estimates[i].show(estimates[i].map)
        ),
        "credible": _Column(
            f"{level} {INTERVAL_NAMES[kind]}",
            lambda i: width(estimates[i].equal_tailed),
            lambda i: show_credible(estimates[i], kind),
        ),
        "confidence": _Column(
            f"{level} confidence",
            lambda i: width(estimates[i].confidence),
            lambda i: estimates[i].show_interval(estimates[i].confidence),
        ),
        "best": _Column(
            "Best",
            lambda i: chances and chances[i],
            lambda i: percent(chances[i]) if chances else MISSING,
        ),
    }


def _picture(estimate: Estimate, kind: str, frame: Interval) -> Element:
    """One row of a forest plot, as a few lines whose round ends make its points."""

    def stroke(hue: str, height: int, pieces: Sequence[Interval]) -> Element:
        ends = (
            [min(max(100 * (end - frame[0]) / (frame[1] - frame[0]), 0), 100) for end in piece]
            for piece in pieces[:20]
        )
        return element(
            f"path.{hue}", d="".join(f"M{low:.1f} {height}H{high:.1f}" for low, high in ends)
        )

    def point(value: float | None) -> list[Interval]:
        return [] if value is None else [(value, value)]

    return element(
        "svg.forest",
        stroke("likelihood", 5, [estimate.confidence] if estimate.confidence else []),
        stroke("likelihood.point", 5, point(estimate.mle)),
        stroke("posterior", 14, credible(estimate, kind)),
        stroke("posterior.point", 14, point(estimate.map)),
        viewBox="0 0 100 20",
        preserveAspectRatio="none",
        aria_hidden="true",
    )
