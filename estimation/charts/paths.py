"""An estimate and its interval along the way: as data arrive, or as the prior gains strength."""

import math
from collections.abc import Sequence

import numpy as np

from estimation.charts import parts
from estimation.charts.frames import padded
from estimation.charts.panel import Canvas
from estimation.charts.parts import LIKELIHOOD, OTHER, POSTERIOR, PRIOR, Figure, Trace
from estimation.distributions.many import outer_ends
from estimation.formatting import level_percent
from estimation.inference.fit import Fit
from estimation.inference.priors.sensitivity import SweepPoint
from estimation.numerics import Array, Interval
from estimation.wording.sentences import INTERVAL_NAMES


def trail(fits: Sequence[Fit], index: int, kind: str) -> Array:
    """A row for each fit: MLE, MAP and the two ends of the interval."""
    points = np.array([(fit.data.estimates[index], fit.peak(index)) for fit in fits], dtype=float)
    return np.hstack(
        [points, outer_ends([fit.marginal(index) for fit in fits], fits[0].level, kind)]
    )


def updating_chart(
    steps: Sequence[int],
    rows: Array,
    step: int,
    now: Fit,
    index: int,
    truth: float | None,
    canvas: Canvas,
) -> Figure:
    """`rows` is the `trail` at `steps`. It is drawn as far as `step`, where the fit is `now`."""
    logarithmic = steps[-1] >= len(steps)
    passed = np.less(steps, step) & (np.greater(steps, 0) | (not logarithmic))
    x = np.append(np.array(steps)[passed], max(step, logarithmic)).astype(float)
    mle, peak, low, high = np.vstack([rows[passed], trail([now], index, canvas.interval)]).T
    frame = canvas.frames.hold("trail", *[_frame(rows, truth)] * 2)
    start, end = int(logarithmic), max(steps[-1], 1)
    traces = [
        _band(x, low, high, frame, f"{level_percent(now.level)} {INTERVAL_NAMES[canvas.interval]}"),
        parts.line(x, mle, LIKELIHOOD, "MLE"),
        parts.line(x, peak, POSTERIOR, "MAP"),
        parts.dots(x[-1:], peak[-1:], POSTERIOR),
        parts.line([start, end], [truth, truth], OTHER, "Truth" * (truth is not None)),
    ]
    across = (
        parts.axis((0, math.log10(end)), "observations", type="log", dtick=1)
        if logarithmic
        else parts.axis((0, end), "observations")
    )
    return parts.figure(
        traces,
        "MLE, MAP and the interval after each observation.",
        xaxis=across,
        yaxis=parts.axis(frame),
        margin=_MARGIN,
    )


def sweep_chart(points: Sequence[SweepPoint], fit: Fit, index: int, canvas: Canvas) -> Figure:
    x = np.array([point.power for point in points])
    intervals = outer_ends([point.posterior for point in points], fit.level, canvas.interval)
    rows = np.column_stack([np.array([point.map for point in points], dtype=float), intervals])
    peak, low, high = rows.T
    mle, ends = fit.data.estimates[index], x[[0, -1]]
    mode = getattr(fit.prior, "mode", None)
    mode = mode[index] if isinstance(mode, tuple) else mode
    frame = canvas.frames.hold("sweep", *[_frame(rows, mle)] * 2)
    traces = [
        _band(x, low, high, frame, f"{level_percent(fit.level)} {INTERVAL_NAMES[canvas.interval]}"),
        parts.line(ends, [mle, mle], LIKELIHOOD, "MLE"),
        parts.line(ends, [mode, mode], PRIOR, "The prior's mode" * (mode is not None)),
        parts.line(x, peak, POSTERIOR, "MAP"),
        parts.dots([1], [fit.peak(index)], POSTERIOR, "Your prior"),
    ]
    span = canvas.frames.hold("powers", *[(math.log10(ends[0]), math.log10(ends[1]) + 1e-9)] * 2)
    ticks = {"dtick": math.ceil((span[1] - span[0]) / 7), "exponentformat": "power"}
    return parts.figure(
        traces,
        "As the prior is raised to a higher power, the MAP moves from the MLE to the prior's mode.",
        xaxis=parts.axis(span, "← weaker · the prior's power · stronger →", type="log", **ticks),
        yaxis=parts.axis(frame),
        margin=_MARGIN,
    )


_MARGIN = {"l": 52, "r": 16, "t": 8, "b": 44}


def _frame(rows: Array, extra: float | None) -> Interval:
    """Most of the values: the first steps of a sequence can be wildly far off."""
    values = np.sort(rows[np.isfinite(rows)])
    if not len(values):
        return 0, 1
    inner = np.quantile(values, [0.1, 0.9])
    reach = 1.5 * (inner[1] - inner[0]) or math.inf
    ends = [
        max(values[0], inner[0] - reach),
        min(values[-1], inner[1] + reach),
        *([] if extra is None else [extra]),
    ]
    return padded((min(ends), max(ends)), 0.05)


def _band(x: Array, low: Array, high: Array, frame: Interval, name: str) -> Trace:
    known = np.isfinite(low) & ~np.isnan(high)
    y = np.clip(np.r_[low[known], high[known][::-1]], *padded(frame, 5))
    return parts.area(np.r_[x[known], x[known][::-1]], y, POSTERIOR.colour, name)
