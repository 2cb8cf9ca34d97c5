"""Groups against each other."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from estimation.charts import parts
from estimation.charts.forest import Row, forest
from estimation.charts.frames import hull, padded
from estimation.charts.panel import MOST_IN_COLOUR, Canvas, parameter_panel
from estimation.charts.parts import LIKELIHOOD, OTHER, POSTERIOR, PRIOR, Figure
from estimation.inference.comparison.contrast import Contrast
from estimation.inference.fit import Fit
from estimation.numerics import Interval


def overlay(fits: Sequence[Fit], canvas: Canvas, description: str) -> Figure:
    panel = parameter_panel(fits, canvas, 0, fits[0].data.limits(), posteriors_only=True)
    return parts.figure(
        panel.traces,
        description,
        xaxis=parts.axis(panel.frame, parts.literal(fits[0].estimate().name, 60)),
        yaxis=parts.bare_axis((0, panel.top), "posterior"),
    )


def group_forest(fits: Sequence[Fit], canvas: Canvas) -> Figure:
    """A few groups in their own order; many, from the highest to the lowest."""
    rows = [Row(fit.name, fit.estimate(), parts.group_style(i)) for i, fit in enumerate(fits)]
    if len(rows) > MOST_IN_COLOUR:
        rows = [row._replace(style=POSTERIOR) for row in rows]
        rows.sort(key=lambda row: -(row.estimate.median or 0))
    description = "Each group's MLE and MAP with their intervals. The table gives the numbers."
    return forest(
        rows,
        fits[0],
        canvas,
        parts.literal(fits[0].estimate().name, 60),
        fits[0].data.limits(),
        description,
    )


def contrast_chart(
    contrast: Contrast,
    interval: Interval,
    margin: float,
    canvas: Canvas,
    title: str,
    description: str,
) -> Figure:
    """The posterior of a difference or lift, shaded below, within and above the margin."""
    listed = contrast.listed
    limits = (-1 if contrast.relative else -math.inf, math.inf)
    needed = padded(hull([interval, (0, 0)]), 0.1, limits)
    wanted = padded(hull([padded(interval, 0.35), (0, 0)]), 0.05, limits)
    frame = canvas.frames.hold(f"contrast {contrast.relative}", wanted, needed)
    if listed:
        x, y = np.array(listed.values), listed.probabilities
        x, y = x[y > y.max() / 500][:3000], y[y > y.max() / 500][:3000]
        traces = [
            parts.line(*parts.segments(zip(x, x, 0 * y, y, strict=True)), POSTERIOR, "Posterior")
        ]
    else:
        fine = np.linspace(*padded(interval, 0.6), 80)
        x = np.unique(np.clip(np.r_[np.linspace(*frame, 50), fine, -margin, margin], *frame))
        y = contrast.sketch(x)
        sides = {"Below": x <= -margin, "Within the margin": abs(x) <= margin, "Above": x >= margin}
        traces = [
            parts.area(
                np.r_[x[side], x[side][-1:], x[side][:1]],
                np.r_[y[side], 0, 0][: side.sum() + 2 * side.any()],
                colour,
                name * bool(margin or name in ("Below", "Above")),
                opacity=0.4,
            )
            for (name, side), colour in zip(
                sides.items(),
                (parts.group_style(2).colour, PRIOR.colour, OTHER.colour),
                strict=True,
            )
        ]
        traces.append(parts.line(x, y, POSTERIOR, "Posterior"))
    top = canvas.frames.top(f"contrast top {contrast.relative}", float(y.max()), 1.1)
    zero = parts.line([0, 0], [0, top], parts.RULE)
    ticks = {"tickformat": "~%"} if contrast.relative else {}
    return parts.figure(
        [*traces, zero],
        description,
        xaxis=parts.axis(frame, title, **ticks),
        yaxis=parts.bare_axis((0, top)),
    )


def shrinkage(fits: Sequence[Fit], canvas: Canvas) -> Figure:
    """A line from each group's MLE to its MAP."""
    moved = [fit for fit in fits if fit.mle is not None and fit.map is not None]
    starts, ends = (
        [fit.data.estimates[0] or 0.0 for fit in moved],
        [fit.peak() or 0.0 for fit in moved],
    )
    frame = canvas.frames.around(
        "shrinkage", [(x, x) for x in starts + ends], [], fits[0].data.limits()
    )
    named = {"text": [parts.literal(fit.name) for fit in moved], "hoverinfo": "x+text"}
    paths = parts.segments((start, end, 1, 0) for start, end in zip(starts, ends, strict=True))
    return parts.figure(
        [
            parts.line(*paths, parts.RULE),
            parts.dots(starts, np.ones(len(moved)), LIKELIHOOD, "MLE, each group alone") | named,
            parts.dots(ends, np.zeros(len(moved)), POSTERIOR, "MAP, under the learned prior")
            | named,
        ],
        "Each group's estimate moves toward the others, the more so the less data it has.",
        xaxis=parts.axis(frame, parts.literal(fits[0].estimate().name, 60)),
        yaxis=parts.axis(
            (-0.12, 1.12), tickvals=[0, 1], ticktext=["MAP", "MLE"], ticklabelstandoff=8
        ),
        margin={"l": 48, "r": 16, "t": 6, "b": 44},
    )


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
