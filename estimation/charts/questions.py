"""A hypothesis on the main chart, the expected loss of a guess, and a plan's power."""

import numpy as np

from estimation.charts import parts
from estimation.charts.frames import padded
from estimation.charts.panel import Canvas, reach
from estimation.charts.parts import LIKELIHOOD, OTHER, POSTERIOR, Figure
from estimation.distributions import Discrete
from estimation.formatting import plain
from estimation.inference.questions.decision import Decision
from estimation.inference.questions.hypothesis import Hypothesis
from estimation.inference.questions.plan import Plan
from estimation.numerics import Interval
from estimation.wording.questions import BEST_GUESSES

_ESTIMATES = [parts.group_style(place) for place in (1, 2, 3)]
_NULL = OTHER._replace(dash="solid", symbol="square")


def with_hypothesis(figure: Figure, found: Hypothesis) -> Figure:
    """The null as a line or a band with handles, and the probability on each side of it."""
    (left, right), top = figure["layout"]["xaxis"]["range"], figure["layout"]["yaxis"]["range"][1]
    low, high = np.clip(found.null, left, right)
    ends = sorted({end for end in found.null if left <= end <= right})
    height, room = 0.4 * top, (right - left) / 14
    regions = zip((left, low, high), (low, high, right), found.sides, strict=True)
    labels = [
        (*_beside(start, end, ends), f"\u2002\u2002<b>{found.show(share)}</b>\u2002\u2002")
        for start, end, share in regions
        if end - start > room
    ]
    marks = [
        parts.shade(
            [low, low, high, high], [0, top, top, 0], _NULL.colour, "the hypothesis", opacity=0.1
        ),
        parts.line(*parts.segments((end, end, 0, top) for end in ends), _NULL, "Hypothesis"),
        parts.dots(ends, [height] * len(ends), _NULL, size=13),
        parts.labels([(x, height, text, side) for x, side, text in labels]),
    ]
    return figure | {"data": [*figure["data"], *marks]}


def _beside(start: float, end: float, handles: list[float]) -> tuple[float, str]:
    if (start in handles) == (end in handles):
        return (start + end) / 2, "middle center"
    return (end, "middle left") if end in handles else (start, "middle right")


def loss_chart(decision: Decision, canvas: Canvas) -> Figure:
    """The expected loss of each guess, with the lowest marked, and the usual estimates."""
    quantity, best = decision.quantity, decision.best
    assert quantity.posterior
    estimate = quantity.estimate()
    usual = {"Mean": estimate.mean, "Median": estimate.median, "MAP": quantity.posterior.mode}
    points = {name: value for name, value in usual.items() if value is not None}
    needed = [reach(quantity.posterior)] + ([] if best is None else [(best, best)])
    frame = canvas.frames.around("guess", needed, [], quantity.limits)
    points = {name: x for name, x in points.items() if frame[0] <= x <= frame[1]}
    x = np.union1d(np.linspace(*frame, 61), [*points.values(), *needed[-1]])
    if isinstance(quantity.posterior, Discrete):
        values = quantity.posterior.possible[0][:200]
        beside = np.add.outer(values, (frame[1] - frame[0]) * np.array([-1e-3, 0, 1e-3]))
        x = np.union1d(x, np.clip(beside, *frame))
    y = decision.expected_loss(x)
    low, high = float(y.min()), float(y.max())
    wanted = padded((low if decision.loss == "all_or_nothing" else 0, high), 0.08)
    upward = canvas.frames.hold(f"loss {decision.loss}", wanted, (low, high))
    traces = [
        parts.line(x, y, POSTERIOR, "Expected loss"),
        *(
            parts.dots([value], np.interp([value], x, y), style, name)
            for (name, value), style in zip(points.items(), _ESTIMATES, strict=False)
        ),
    ]
    if best is not None:
        text = f"best: the {BEST_GUESSES[decision.loss]}, <b>{estimate.show(best)}</b>"
        side = "middle left" if best > np.mean(frame) else "middle right"
        label = (best, upward[1] - 0.1 * np.ptp(upward), f"\u2002{text}\u2002", side)
        traces += [parts.line([best, best], upward, parts.RULE), parts.labels([label])]
    return parts.figure(
        traces,
        decision.sentence,
        xaxis=parts.axis(frame, f"your guess at the {parts.literal(quantity.subject, 60)}"),
        yaxis=parts.axis(upward, "expected loss", showgrid=False),
        margin={"l": 64, "r": 16, "t": 10, "b": 44},
    )


def power_chart(plan: Plan, span: Interval, title: str, description: str) -> Figure:
    """The chance of the verdict at each true value."""
    marked = [plan.threshold] + ([] if plan.truth is None else [plan.truth])
    low, high = padded(
        (min(*span, *marked), max(*span, *marked)), 0.02, plan.fit.data.limits(plan.index)
    )
    x = np.union1d(np.linspace(low, high, 31)[1:], marked)
    traces = [
        parts.line(x, plan.power_at(x), POSTERIOR, "Power"),
        parts.line([plan.threshold] * 2, [0, 1], parts.RULE),
        parts.dots([plan.threshold], [plan.false_win], LIKELIHOOD, "False win, at the threshold"),
    ]
    if plan.truth is not None:
        traces.append(parts.dots([plan.truth], [plan.power], OTHER, f"At {plain(plan.truth)}"))
    return parts.figure(
        traces,
        description,
        xaxis=parts.axis((low, high), f"true {parts.literal(title, 60)}"),
        yaxis=parts.axis((0, 1.04), "chance", tickformat=".0%"),
        margin={"l": 64, "r": 16, "t": 10, "b": 44},
    )
