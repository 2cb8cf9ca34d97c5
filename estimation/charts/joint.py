"""A mean and a variance together: the joint contours, both marginals, and the fitted curves."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from estimation.charts import parts
from estimation.charts.frames import hull, padded
from estimation.charts.panel import MOST_IN_DETAIL, Canvas, parameter_panel
from estimation.charts.parts import LIKELIHOOD, PRIOR, Figure, Trace
from estimation.distributions import Normal, NormalInverseGamma
from estimation.inference.fit import Fit
from estimation.numerics import Array, Interval
from estimation.numerics.roots import solve
from estimation.wording.sentences import sentence

_HEIGHTS = (0.6, 0.25, 0.05)  # of the contours, as shares of the peak
_RINGS = "joint posterior, ringed at 60%, 25% and 5% of its peak"
_MOST_POINTS = 300
_JOINT, _MEAN, _VARIANCE, _DATA = 1, 2, 3, 4


def joint(fits: Sequence[Fit], canvas: Canvas) -> Figure:
    fits = fits[:MOST_IN_DETAIL]
    mean = parameter_panel(fits, canvas, 0, (-math.inf, math.inf), _MEAN)
    variance = parameter_panel(fits, canvas, 1, (0, math.inf), _VARIANCE)
    fitted, frame, top = _fitted_curves(fits, canvas)
    contours = _contours(fits)
    variances = np.concatenate(
        [trace["y"] for trace in contours if trace["name"] != "Prior"] or [variance.frame]
    )
    needed = padded((np.nanmin(variances), np.nanmax(variances)), 0.03, (0, math.inf))
    heights = canvas.frames.hold("contours", padded(needed, 0.2, (0, math.inf)), needed)
    left, right, upper, lower = [0, 0.47], [0.54, 1], [0.6, 1], [0, 0.43]
    unnamed = [trace | {"showlegend": False} for trace in variance.traces]
    return parts.figure(
        [*contours, *mean.traces, *unnamed, *fitted],
        sentence(fits, canvas.interval),
        xaxis=parts.axis(mean.frame, "mean μ, jointly", domain=left, nticks=5),
        yaxis=parts.axis(
            heights,
            "variance σ²",
            domain=upper,
            nticks=4,
            tickformat=".3~g" if 1e-3 < heights[1] < 1e5 else "~e",
        ),
        xaxis2=parts.axis(mean.frame, "mean μ", domain=left, anchor="y2", nticks=5),
        yaxis2=parts.bare_axis((0, mean.top), "density", domain=lower, anchor="x2"),
        xaxis3=parts.axis(variance.frame, "variance σ²", domain=right, anchor="y3", nticks=5),
        yaxis3=parts.bare_axis((0, variance.top), domain=lower, anchor="x3"),
        xaxis4=parts.axis(frame, _data_title(fits), domain=right, anchor="y4", nticks=5),
        yaxis4=parts.bare_axis((-0.08 * top, top), domain=upper, anchor="x4"),
        margin={"l": 56, "r": 16, "t": 10, "b": 44},
    )


def _contours(fits: Sequence[Fit]) -> list[Trace]:
    traces = []
    if isinstance(prior := fits[0].prior, NormalInverseGamma):
        traces.append(
            parts.line(*_ring(prior, _HEIGHTS[1]), PRIOR._replace(width=1.5), "Prior")
            | {"showlegend": False}
        )
    for place, fit in enumerate(fits):
        style = parts.group_style(place)
        if isinstance(fit.posterior, NormalInverseGamma):
            rings = [_ring(fit.posterior, height) for height in _HEIGHTS]
            outline = {"mode": "lines", "line": {"color": style.colour, "width": 1}}
            traces.append(parts.shade(*parts.joined(rings), style.colour, _RINGS) | outline)
            traces.append(parts.dots(fit.posterior.mode[:1], fit.posterior.mode[1:], style))
        mean, variance = fit.data.estimates
        if variance is not None:
            # As a function of both parameters the likelihood has this family's shape.
            size = fit.data.size
            likelihood = NormalInverseGamma.unchecked(
                mean=mean, kappa=size, shape=size / 2 - 1.5, scale=size * variance / 2
            )
            traces.append(
                parts.line(
                    *_ring(likelihood, _HEIGHTS[1]),
                    LIKELIHOOD._replace(width=1.5),
                    "Likelihood, and the curve at the MLE",
                )
            )
            traces.append(parts.dots([mean], [variance], LIKELIHOOD))
    return traces


def _ring(density: NormalInverseGamma, height: float) -> tuple[Array, Array]:
    """The closed curve on which the density is `height` times its peak."""
    mean, best = density.mode

    def room(log_ratio: Any) -> Any:
        return -math.log(height) - (density.shape + 1.5) * (log_ratio + np.expm1(-log_ratio))

    low, high = solve(room, -5, 0, 1e-12), solve(room, 0, 10, 1e-12)
    turn = np.linspace(0, math.tau, 73)
    log_ratio = low + (high - low) * (1 - np.cos(turn)) / 2
    variance = best * np.exp(log_ratio)
    reach = np.sqrt(np.maximum(room(log_ratio), 0) * 2 * variance / density.kappa)
    return mean + np.copysign(reach, np.sin(turn)), variance


def _fitted_curves(fits: Sequence[Fit], canvas: Canvas) -> tuple[list[Trace], Interval, float]:
    curves = [
        (Normal.unchecked(mean=mean, sd=math.sqrt(variance)), style)
        for place, fit in enumerate(fits)
        for (mean, variance), style in (
            (fit.data.estimates, LIKELIHOOD),
            ((fit.peak(0), fit.peak(1)), parts.group_style(place)),
        )
        if variance
    ]
    observed = [_thinned(fit.data.values) for fit in fits]
    spans = [curve.equal_tailed(0.99) for curve, _ in curves]
    spans += [(values[0], values[-1]) for values in observed if len(values)]
    needed = padded(hull(spans or [(-1, 1)]), 0.02)
    frame = canvas.frames.hold("data x", padded(needed, 0.1), needed)
    top = canvas.frames.top("data y", max((0.4 / curve.sd for curve, _ in curves), default=1), 1.15)
    traces = []
    for curve, style in curves:
        x = curve.mean + curve.sd * np.linspace(-5, 5, 81)
        traces.append(parts.line(x, curve.pdf(x), style._replace(width=2), "", _DATA))
    for place, values in enumerate(observed):
        style = parts.group_style(place) if len(fits) > 1 else PRIOR._replace(symbol="circle")
        name = "Measurements" * (len(fits) == 1 and len(values) > 0)
        traces.append(parts.dots(values, np.zeros(len(values)), style, name, _DATA, 8))
    return traces, frame, top


def _thinned(values: Array | None) -> Array:
    """The values in order; of many, an even selection."""
    if values is None:
        return np.empty(0)
    return np.sort(values[:: max(1, math.ceil(len(values) / _MOST_POINTS))])


def _data_title(fits: Sequence[Fit]) -> str:
    if any(fit.data.values is None for fit in fits):
        return "fits (no single values)"
    some = any(fit.data.size > _MOST_POINTS for fit in fits)
    return "fits over " + ("some of the data" if some else "the data")
