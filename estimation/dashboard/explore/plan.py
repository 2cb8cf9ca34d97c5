"""Whether more data will settle a question about one group."""

from estimation.charts.frames import padded
from estimation.charts.panel import reach
from estimation.charts.questions import power_chart
from estimation.dashboard import widgets
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.editor.planning import needed_card, sizes_around
from estimation.dashboard.explore.focus import focus
from estimation.dashboard.runtime.elements import Child, element
from estimation.formatting import MISSING, plain, rounded
from estimation.inference.prediction.planning import amount_seen
from estimation.inference.questions.plan import Plan, more_field, value_field
from estimation.inference.questions.quantity import Quantity
from estimation.numerics import Interval
from estimation.scenario import asking
from estimation.wording import plans as words
from estimation.wording.questions import more


def plan(bench: Bench) -> Child:
    fit, group, index, pickers = focus(bench)
    settled, data = bench.settled.groups[group], fit.data
    posterior = settled.marginal(index)
    span = padded(reach(posterior), 0.2, data.limits(index)) if posterior else bench.context.span
    ends = posterior.equal_tailed(0.6) if posterior else padded(span, -0.4)
    low, high = (min(max(rounded(x, 10 * (span[1] - span[0])), span[0]), span[1]) for x in ends)
    above = bench.option("side") == "above"
    suggested = {
        "threshold": low if above else high,
        "sure": max(fit.level, 0.5),
        "more": float(f"{min(amount_seen(settled) or 100, 1e12):.1g}"),
        "true_value": high if above else low,
        "power": 0.8,
    }
    controls, asked = bench.suggesting(**suggested)
    fields = {
        "threshold": (value_field(data, index, "Threshold"), span),
        "sure": (None, None),
        "more": (more_field(data), sizes_around(suggested["more"])),
        "true_value": (value_field(data, index, "True value"), span),
        "power": (None, None),
    }
    numbers = [
        controls.number(key, field, span=own, suggested=suggested[key])
        for key, (field, own) in fields.items()
    ]
    side = controls.choice("side", "The verdict", {"above": "Above", "below": "Below"})
    answer = widgets.or_reason(lambda: _answer(bench, asking.planned(fit, asked, index), span))
    return element(
        ".aside",
        element(".part.posterior", pickers, widgets.labelled("To show it is", side), numbers),
        element(".stack", answer),
    )


def _answer(bench: Bench, found: Plan, span: Interval) -> Child:
    unit = found.fit.data.unit
    assert found.truth is not None
    assert found.wanted_power is not None
    title = f"After {more(found.more, unit)}, will you be {found.aim}?"
    chance = MISSING if found.chance is None else words.chance(found.chance)
    subject = Quantity(found.fit, found.index).subject
    return [
        element("h3", title),
        widgets.cards(
            widgets.card("Chance of it", chance, "on what is known now", "posterior", "chance"),
            widgets.card(
                "Power" if found.holds(found.truth) else "False win",
                words.chance(found.power or 0),
                f"if the truth is {plain(found.truth)}",
                "above",
                "power",
            ),
            widgets.card(
                "False-win rate",
                words.chance(found.false_win),
                f"if the truth is {plain(found.threshold)}",
                "likelihood",
                "false_win",
            ),
            needed_card(
                found.wanted_power,
                lambda: found.answer_for_power,
                unit,
                is_rough=bench.screen.dragging,
            ),
        ),
        widgets.chart(power_chart(found, span, subject, title), 170),
        widgets.notes(found.caveats),
    ]
