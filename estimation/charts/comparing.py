"""Groups against each other."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from estimation.charts import parts
from estimation.charts.crowd import crowd_panel
from estimation.charts.forest import Row, forest
from estimation.charts.frames import Frames, hull, padded, sample
from estimation.charts.panel import MOST_IN_COLOUR, Canvas, parameter_panel
from estimation.charts.parts import OTHER, POSTERIOR, PRIOR, Figure
from estimation.distributions import Continuous
from estimation.distributions.indirect import Indirect
from estimation.inference.comparison.contrast import Ratio
from estimation.inference.fit import Fit
from estimation.numerics import Array, Interval

CHOSEN = parts.group_style(2)
_DASHES = ("solid", "dash", "dot", "dashdot")


def overlay(fits: Sequence[Fit], canvas: Canvas, description: str, chosen: int = 0) -> Figure:
    """Every posterior. In a crowd of them, the `chosen` one stands out."""
    crowded, limits = len(fits) > MOST_IN_COLOUR, fits[0].data.limits()
    posteriors, kept = _densities(fits), _densities(canvas.pinned)
    if crowded and len(posteriors) + len(kept) == len(fits) + len(canvas.pinned):
        panel = crowd_panel(posteriors, kept, canvas, limits)
    else:
        panel = parameter_panel(fits, canvas, 0, limits, posteriors_only=True)
    if crowded and isinstance(posterior := fits[chosen].marginal(), Continuous):
        x, y = sample(posterior, panel.frame)
        name = parts.literal(fits[chosen].name)
        panel.traces.append(parts.line(x, np.minimum(y, 3 * panel.top), CHOSEN, name))
    return parts.figure(
        panel.traces,
        description,
        xaxis=parts.axis(panel.frame, parts.literal(fits[0].estimate().name, 60)),
        yaxis=parts.bare_axis((0, panel.top), "posterior"),
    )


def with_names(crowd: Figure, fits: Sequence[Fit], canvas: Canvas) -> Figure:
    """An `overlay` with the `picture` to save in its place, where no list names its curves."""
    if len(fits) <= MOST_IN_COLOUR:
        return crowd
    layout, curves = crowd["layout"], _densities(fits)
    if len(curves) == len(fits) <= MOST_IN_COLOUR * len(_DASHES):
        traces = []
        for place, name in enumerate(parts.told_apart([fit.name for fit in fits])):
            x, y = sample(curves[place], layout["xaxis"]["range"])
            style = parts.group_style(place)._replace(
                dash=_DASHES[place // MOST_IN_COLOUR], width=2
            )
            y = np.minimum(y, 3 * layout["yaxis"]["range"][1])
            traces.append(parts.line(x, y, style, parts.literal(name)))
        picture = {"data": traces, "layout": layout}
    else:
        picture = group_forest(fits, replace(canvas, frames=Frames()))
        picture["layout"]["height"] = 120 + 16 * len(fits)
    return crowd | {"layout": layout | {"meta": layout["meta"] | {"picture": picture}}}


def _densities(fits: Sequence[Fit]) -> list[Continuous]:
    return [each for fit in fits if isinstance(each := fit.marginal(), Continuous)]


def group_forest(fits: Sequence[Fit], canvas: Canvas) -> Figure:
    """A few groups in their own order; many, from the highest to the lowest."""
    rows = [Row(fit.name, fit.estimate(), parts.group_style(i)) for i, fit in enumerate(fits)]
    if len(rows) > MOST_IN_COLOUR:
        rows = [row._replace(style=POSTERIOR) for row in rows]
        rows.sort(key=lambda row: -(row.estimate.median or 0))
    description = "Each group's MLE and MAP with their intervals."
    return forest(
        rows,
        fits[0],
        canvas,
        parts.literal(fits[0].estimate().name, 60),
        fits[0].data.limits(),
        description,
    )


def contrast_chart(
    contrast: Indirect,
    interval: Interval,
    margin: float,
    canvas: Canvas,
    title: str,
    description: str,
    goal: str = "max",
) -> Figure:
    """The posterior of a difference or lift, shaded where it is worse, alike and better."""
    listed, is_relative = contrast.listed, getattr(contrast, "relative", True)
    even = float(isinstance(contrast, Ratio))
    limits = (even - 1 if contrast.support[0] >= even - 1 and is_relative else -math.inf, math.inf)
    needed = padded(hull([interval, (even, even)]), 0.1, limits)
    wanted = padded(hull([padded(interval, 0.35), (even, even)]), 0.05, limits)
    frame = canvas.frames.hold(f"contrast {title}", wanted, needed)
    if listed:
        x, y = np.array(listed.values), listed.probabilities
        x, y = x[y > y.max() / 500][:3000], y[y > y.max() / 500][:3000]
        traces = [
            parts.line(*parts.segments(zip(x, x, 0 * y, y, strict=True)), POSTERIOR, "Posterior")
        ]
    else:
        fine, coarse = np.linspace(*padded(interval, 0.6), 80), np.linspace(*frame, 50)
        coarse = coarse[(coarse < fine[0]) | (coarse > fine[-1])]
        x = np.unique(np.concatenate([coarse, fine, (even - margin, even + margin)]).clip(*frame))
        y = contrast.sketch(x)
        gain = x - even if goal == "max" else even - x
        sides = {
            "Worse": gain <= -margin,
            "Within the margin": abs(gain) <= margin,
            "Better": gain >= margin,
        }
        traces = [
            parts.area(
                *beneath(x[side], y[side]),
                colour,
                name * bool(margin or name in ("Worse", "Better")),
                opacity=0.4,
            )
            for (name, side), colour in zip(
                sides.items(),
                (parts.group_style(2).colour, PRIOR.colour, OTHER.colour),
                strict=True,
            )
        ]
        traces.append(parts.line(x, y, POSTERIOR, "Posterior"))
    top = canvas.frames.top(f"contrast top {title}", float(y.max()), 1.1)
    zero = parts.line([even, even], [0, top], parts.RULE)
    ticks = {"tickformat": "~%"} if is_relative and not even else {}
    return parts.figure(
        [*traces, zero],
        description,
        xaxis=parts.axis(frame, title, **ticks),
        yaxis=parts.bare_axis((0, top)),
    )


def beneath(x: Array, y: Array) -> tuple[Array, Array]:
    """The outline of the area under a curve."""
    feet = np.concatenate([x[-1:], x[:1]])
    return np.concatenate([x, feet]), np.concatenate([y, 0 * feet])


def parameter_chart(fit: Fit, index: int, canvas: Canvas, description: str) -> Figure:
    """One parameter's curves alone, on axes that keep apart from the main chart's."""
    limits = fit.data.limits(index)
    panel = parameter_panel(
        [fit],
        replace(canvas, frames=canvas.frames.within("inset"), pinned=()),
        index,
        limits,
        posteriors_only=True,
    )
    traces = [trace | {"showlegend": False} for trace in panel.traces]
    return parts.figure(
        traces,
        description,
        xaxis=parts.axis(panel.frame, "the posterior now", nticks=5),
        yaxis=parts.bare_axis((0, panel.top)),
    )
