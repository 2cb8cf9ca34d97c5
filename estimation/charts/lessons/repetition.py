"""An experiment repeated without end."""

import numpy as np

from estimation.charts import parts
from estimation.charts.lessons.styles import MARGIN, YOURS
from estimation.charts.parts import LIKELIHOOD, POSTERIOR, PRIOR, Figure, Style, Trace
from estimation.formatting import level_percent, percent, plain
from estimation.inference.repeated import Repeated, holds
from estimation.numerics import Array

_TRUTHS = np.linspace(0.002, 0.998, 250)
_AXIS = "true chance of heads"
_MISS = "#c85aa5"


def _upright(x: float, top: float, style: Style, name: str) -> Trace:
    return parts.line([x, x], [0, top], style, name)


def estimates(repeated: Repeated, truth: float, *, both: bool) -> Figure:
    """How often each value of the MLE comes up, and if `both`, of the MAP."""
    chances = repeated.chances(truth)
    top, likeliest = max(0.22, 1.1 * chances.max()), chances.argmax()
    peaks = repeated.map[: len(chances) * both]
    return parts.figure(
        [
            parts.bars(repeated.mle, chances, LIKELIHOOD, "MLE", 0.022) | {"yaxis": "y2"},
            parts.bars(peaks, chances[: len(peaks)], POSTERIOR, "MAP" * both, 0.022),
            _upright(truth, top, YOURS, "Truth") | {"yaxis": "y2"},
            _upright(truth, top, YOURS, ""),
        ],
        f"The truth is {plain(truth)}. The commonest MLE is {plain(repeated.mle[likeliest], 3)}."
        + f" The commonest MAP is {plain(repeated.map[likeliest], 3)}, and the MAPs scatter less."
        * both,
        xaxis=parts.axis((-0.02, 1.02), "estimate, and how many people get it"),
        yaxis=parts.axis((0, top), "MAP", tickformat=".0%", domain=[0, 0.46], nticks=4),
        yaxis2=parts.axis((0, top), "MLE", tickformat=".0%", domain=[0.54, 1], nticks=4),
        margin=MARGIN,
    )


def errors(repeated: Repeated, truth: float, *, both: bool) -> Figure:
    """The typical error of the MLE, and if `both` of the MAP, whatever the truth may be."""
    series = [(repeated.mle, LIKELIHOOD, "MLE")] + [(repeated.map, POSTERIOR, "MAP")] * both
    traces = [
        _upright(truth, 1, YOURS._replace(width=1), "Our coin"),
        _upright(repeated.prior.modes[0], 1, PRIOR, "Peak of the prior"),
    ]
    for values, style, name in series:
        traces.append(parts.line(_TRUTHS[::2], repeated.error(values, _TRUTHS[::2]), style, name))
        traces.append(parts.dots([truth], [repeated.error(values, truth)], style, size=13))
    return parts.figure(
        traces,
        f"The typical error by the truth. At {plain(truth)}: "
        + ", ".join(f"{name} {repeated.error(each, truth):.3f}" for each, _, name in series),
        xaxis=parts.axis((0, 1), _AXIS),
        yaxis=parts.axis((0, 0.45), "typical error"),
        margin=MARGIN,
    )


def ladder(repeated: Repeated, intervals: Array, truth: float, style: Style) -> Figure:
    """The interval that each outcome gives, over how often that outcome comes up."""
    chances, held, counts = repeated.chances(truth), holds(intervals, truth), repeated.successes
    kinds = (
        (held, Style(style.colour, width=5), "Holds the truth"),
        (~held, Style(_MISS, width=1.5), "Misses it"),
    )
    traces = []
    for chosen, stroke, name in kinds:
        x = counts[chosen]
        rungs = parts.segments(zip(x, x, *intervals[chosen].T, strict=True))
        traces.append(parts.line(*rungs, stroke, name))
        traces.append(parts.bars(x, chances[chosen], stroke, "", 0.7) | {"yaxis": "y2"})
    frame = (-0.6, repeated.trials + 0.6)
    hits = counts[held]
    which = f"{hits[0]} to {hits[-1]} heads" if len(hits) else "no number of heads"
    return parts.figure(
        [*traces, parts.line(frame, [truth, truth], YOURS, "Truth")],
        f"One interval for each number of heads. The truth, {plain(truth)}, lies in the "
        f"intervals for {which}.",
        xaxis=parts.axis(frame, f"heads in {repeated.trials} flips", anchor="y2", showgrid=False),
        yaxis=parts.axis((0, 1), "interval", domain=[0.3, 1]),
        yaxis2=parts.bare_axis((0, max(0.2, chances.max())), "how often", domain=[0, 0.26]),
        margin=MARGIN,
    )


def coverages(repeated: Repeated) -> Figure:
    """How often each kind of interval holds the truth, whatever the truth may be."""
    level, shape = repeated.level, repeated.prior.pdf(_TRUTHS)
    hill = np.r_[0, _TRUTHS, 1], np.r_[0, 0.3 * shape / shape.max(), 0]
    confidence, credible = (
        repeated.coverage(each, _TRUTHS) for each in (repeated.confidence, repeated.credible)
    )
    return parts.figure(
        [
            parts.area(*hill, PRIOR.colour, "Prior, not to scale", opacity=0.3),
            parts.line([0, 1], [level, level], PRIOR, level_percent(level)),
            parts.line(_TRUTHS, confidence, LIKELIHOOD, "Confidence interval"),
            parts.line(_TRUTHS, credible, POSTERIOR, "Credible interval"),
        ],
        f"The coverage by the truth. The confidence interval's is never under "
        f"{percent(confidence.min())}. The credible interval's runs from {percent(credible.max())} "
        f"down to {percent(credible.min())}, far from the prior.",
        xaxis=parts.axis((0, 1), _AXIS),
        yaxis=parts.axis((0, 1.02), "coverage", tickformat=".0%"),
        margin=MARGIN | {"l": 68},
    )
