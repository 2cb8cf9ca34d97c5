"""The main view on another scale."""

import math
from collections.abc import Sequence
from functools import partial

from estimation.dashboard import widgets
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.editor.work import Work
from estimation.dashboard.explore.focus import focus
from estimation.dashboard.runtime.elements import Child, element
from estimation.errors import InputError
from estimation.formatting import level_percent
from estimation.inference.fit import Fit
from estimation.inference.questions.derived import Derived, scales_for
from estimation.scenario import asking
from estimation.wording import scales as words

_OPPOSITE = {"below": "above", "above": "below"}


def on_scale(bench: Bench, fits: Sequence[Fit]) -> list[Derived]:
    """The fits on the scale asked for, if one is."""
    asked, index = bench.scenario.questions, focus(bench).parameter
    return [asking.derived(fit, asked, index) for fit in fits] if asked.scale else []


def another_scale(bench: Bench) -> Child:
    fit, _, index, pickers = focus(bench)
    data, scale = fit.data, bench.option("scale", "")
    offered = [each for place in (0, len(data.parameters) - 1) for each in scales_for(data, place)]
    if not offered and not scale:
        return widgets.notice("There is no other scale to show a mean on.")
    options = {"": "As it is"} | {each: words.title(each) for each in (*offered, scale) if each}
    choice = widgets.select(
        "view.scale", "Scale", options, scale, lambda chosen: _moved(bench, fit, index, chosen)
    )
    controls = element(
        ".part.posterior",
        widgets.labelled("Show", choice),
        pickers,
        bench.number("time", suggested=_usual_time(fit)) if scale == "survival" else None,
        _rival(bench, fit, index) if scale == "difference" else None,
    )
    tries = [
        widgets.button(f"scale:{each}", title, partial(_moved, bench, fit, index, each))
        for each, title in options.items()
        if each
    ]
    answer = [
        None if scale else element(".row", tries),
        widgets.or_reason(lambda: _what_moves(bench, fit)),
    ]
    return element(".aside", controls, element(".stack", answer))


def _usual_time(fit: Fit) -> float:
    posterior = fit.marginal()
    return float(f"{1 / min(max(posterior.median if posterior else 1, 1e-40), 1e40):.1g}")


def _rival(bench: Bench, fit: Fit, index: int) -> Child:
    names = {str(place): name for place, name in enumerate(fit.data.parameters)}
    chosen = str(bench.option("versus", int(index == 0)))
    return widgets.labelled(
        "Less",
        widgets.select(
            "view.versus", "Less", names, chosen, lambda place: bench.work.asking(versus=int(place))
        ),
    )


def _moved(bench: Bench, fit: Fit, index: int, scale: str) -> Work:
    """On another scale. A hypothesis goes along, so that it stays the same claim."""
    time = bench.option("time", _usual_time(fit) if scale == "survival" else None)
    work = bench.work.asking(scale=scale or None, time=time)
    asked = bench.scenario.questions
    given = {key: x for key in ("null", "low", "high") if (x := getattr(asked, key)) is not None}
    if not given:
        return work
    try:
        old, new = (asking.quantity(fit, each, index) for each in (asked, work.scenario.questions))
        moved = {key: new.convert(value, old) for key, value in given.items()}
    except InputError:
        moved = dict.fromkeys(given, math.nan)
    if not all(map(math.isfinite, moved.values())):
        note = "Your hypothesis has no meaning on this scale. Undo brings it back."
        return work.asking(**dict.fromkeys(given)).saying(note)
    changes: dict[str, object] = {key: float(f"{x:.10g}") for key, x in moved.items()}
    if old.rising != new.rising:
        changes["low"], changes["high"] = changes.get("high"), changes.get("low")
        changes["hypothesis"] = _OPPOSITE.get(asked.hypothesis or "", asked.hypothesis)
    return work.asking(**changes)


def _what_moves(bench: Bench, fit: Fit) -> Child:
    if not (found := on_scale(bench, [fit])):
        return widgets.hint(
            "Choose a scale, and the whole view above is redrawn on it. Watch which estimates "
            "carry over, and which move."
        )
    [derived] = found
    here, carried, level = derived.estimate(), derived.carried(), level_percent(fit.level)
    if carried is None:
        return widgets.notes(derived.notes)
    rows = [
        [
            name,
            each.show_mle(),
            each.show(each.median),
            each.show_interval(each.equal_tailed),
            each.show(each.map),
            each.show_hdi(),
        ]
        for name, each in (("Found first, then converted", carried), ("Found on this scale", here))
    ]
    header = ["", "MLE", "Median", f"{level} equal-tailed", "MAP", f"{level} HDI"]
    return [widgets.table("What moves", header, rows), [element("p", x) for x in derived.notes]]
