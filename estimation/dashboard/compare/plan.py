"""Whether more data will set two groups apart."""

from dataclasses import replace

from estimation.charts.frames import extent, hull, padded
from estimation.dashboard import widgets
from estimation.dashboard.compare.questions import pair_pickers
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.editor.planning import needed_card, sizes_around
from estimation.dashboard.runtime.elements import Child, element
from estimation.formatting import MISSING, plain, rounded
from estimation.inference.comparison.groups import Comparison
from estimation.inference.prediction.planning import amount_seen
from estimation.inference.questions.pair_plan import PairPlan
from estimation.inference.questions.plan import more_field, value_field
from estimation.scenario import asking
from estimation.wording import plans as words
from estimation.wording.questions import more


def plan(bench: Bench, comparison: Comparison) -> Child:
    fits = [bench.settled.groups[index] for index in comparison.pair]
    data, posteriors = fits[0].data, [each for fit in fits if (each := fit.marginal())]
    known = len(posteriors) == 2
    span = (
        padded(hull(map(extent, posteriors)), 0.1, data.limits()) if known else bench.context.span
    )
    first, second = (each.median for each in posteriors) if known else padded(span, -0.45)
    first, second = (rounded(x, span[1] - span[0]) for x in (first, second))
    if first == second:
        second = rounded(first + (span[1] - first) / 5, span[1] - span[0])
    suggested = {
        "more_each": float(f"{min(max(map(amount_seen, fits)) or 100, 1e12):.1g}"),
        "true_baseline": first,
        "true_other": second,
        "power": 0.8,
    }
    controls, asked = bench.suggesting(**suggested)

    def number(key: str, label: str = "") -> Child:
        field = value_field(data, 0, label) if label else None
        return controls.number(key, field, span=span if label else None, suggested=suggested[key])

    amount = suggested["more_each"]
    sliders = [
        controls.number(
            "more_each",
            more_field(data),
            label="More in each",
            span=sizes_around(amount),
            suggested=amount,
        ),
        widgets.hint("For the power, suppose these true values:"),
        number("true_baseline", "Baseline is"),
        number("true_other", "Other is"),
        number("power"),
    ]
    answer = widgets.or_reason(lambda: _answer(bench, asking.pair_planned(comparison, asked)))
    return element(
        ".aside",
        element(".part.posterior", pair_pickers(bench, comparison), sliders),
        element(".stack", answer),
    )


def _answer(bench: Bench, asked: PairPlan) -> Child:
    held = [(fit.name, fit.data, fit.stated_prior) for fit in asked.fits]
    key = held, asked.more, asked.bar, asked.goal, asked.truth, asked.wanted_power
    waits = not asked.is_quick and bench.work.local.get("exact_plan") != key
    if waits or bench.screen.dragging:
        found = replace(asked, is_rough=True)
    else:
        found = bench.screen.memo("plan", key, lambda: asked)
    exact = widgets.button(
        "plan:exact", "Work it out exactly", lambda: bench.work.keeping(exact_plan=key)
    )
    return [
        widgets.or_reason(lambda: _figures(found)),
        element(".row", exact, widgets.hint("With this prior it takes some seconds."))
        if waits
        else None,
        widgets.notes([*asked.caveats, *[words.ROUGH] * found.is_rough]),
    ]


def _figures(found: PairPlan) -> Child:
    assert found.truth
    assert found.wanted_power
    (baseline, other), unit = found.fits, found.fits[0].data.unit

    def show(probability: float | None) -> str:
        return MISSING if probability is None else "≈ " * found.is_rough + words.chance(probability)

    split = "needs both posteriors"
    if found.wins:
        split = f"{baseline.name} {show(found.wins[0])}, {other.name} {show(found.wins[1])}"
    truth = " against ".join(map(plain, found.truth[::-1]))
    same = f"if both are {plain(found.truth[0])}"
    rough = found.rough_needed(found.wanted_power) if found.is_rough else None
    return [
        element("h3", f"After {more(found.more, unit)} in each group, will there be a verdict?"),
        widgets.cards(
            widgets.card("Chance of it", show(found.chance), split, "posterior.broad", "chance"),
            widgets.card("Power", show(found.power), f"at {truth}", "above", "power"),
            widgets.card("False-win rate", show(found.false_win), same, "likelihood", "false_win"),
            needed_card(
                found.wanted_power,
                lambda: found.answer_for_power,
                unit,
                rough,
                is_rough=found.is_rough,
            ),
        ),
    ]
