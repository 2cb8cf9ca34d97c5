"""Gaussian curves over a few points, and their log-likelihood."""

from collections.abc import Sequence

import numpy as np

from estimation.charts import parts
from estimation.charts.frames import Frames
from estimation.charts.lessons.styles import MARGIN, YOURS
from estimation.charts.parts import LIKELIHOOD, PRIOR, Figure, Style
from estimation.distributions import Normal
from estimation.formatting import plain
from estimation.inference.candidates import slopes
from estimation.models import NormalMeanVariance
from estimation.numerics import Array, Interval

_FRAME = (2.0, 8.0)


def bells(
    values: Array, curves: Sequence[tuple[str, Style, Normal]], frames: Frames, *, stems: bool
) -> Figure:
    """With `stems`, each curve's height over each point is marked."""
    traces = []
    for name, style, curve in curves:
        x = np.union1d(_FRAME, curve.mean + curve.sd * np.linspace(-5, 5, 101))
        traces.append(parts.line(x, curve.pdf(x), style, name))
        if stems:
            traces.append(parts.dots(values, curve.pdf(values), style, size=9))
    if stems:
        tallest = np.max([curve.pdf(values) for *_, curve in curves], axis=0)
        ends = parts.segments(zip(values, values, 0 * values, tallest, strict=True))
        traces.insert(0, parts.line(*ends, PRIOR._replace(dash="solid", width=1)))
    points = parts.dots(values, 0 * values, PRIOR._replace(symbol="circle"), "Points", size=12)
    top = frames.top("bells", max(0.75, *(curve.pdf(curve.mean) for *_, curve in curves)), 1.1)
    described = (
        f"{name}: mean {plain(curve.mean, 3)}, variance {plain(curve.sd**2, 3)}."
        for name, _, curve in curves
    )
    return parts.figure(
        [*traces, points],
        f"Curves over the points {', '.join(map(plain, values))}. {' '.join(described)}",
        xaxis=parts.axis(_FRAME, "measurement"),
        yaxis=parts.axis((0, top), "density"),
        margin=MARGIN,
    )


def hills(
    data: NormalMeanVariance, mean: float, variance: float, means: Interval, variances: Interval
) -> Figure:
    """The log-likelihood along each parameter, with its tangent at the given point."""
    height, rises = data.log_likelihood(mean, variance), slopes(data, mean, variance)
    along_mean, along_variance = np.linspace(*means, 90), np.geomspace(0.03, variances[1], 90)
    cuts = (
        (along_mean, data.log_likelihood(along_mean, variance), mean),
        (along_variance, data.log_likelihood(mean, along_variance), variance),
    )
    traces, reach = [], np.array([-0.3, 0.3])
    for panel, ((x, y, at), rise) in enumerate(zip(cuts, rises, strict=True), 1):
        traces += [
            parts.line(x, y, LIKELIHOOD, "Log-likelihood", panel),
            parts.line(at + reach, height + rise * reach, YOURS, "Slope where you are", panel),
            parts.dots([at], [height], YOURS, "", panel, 12),
        ]
    frame = (min(-12, height - 1), -4.5)
    return parts.figure(
        traces,
        f"The log-likelihood is {plain(height, 4)}. Its slope is {rises[0]:z.2f} along the mean "
        f"and {rises[1]:z.2f} along the variance.",
        xaxis=parts.axis(means, "mean μ", domain=[0, 0.47]),
        yaxis=parts.axis(frame, "log-likelihood"),
        xaxis2=parts.axis((0, variances[1]), "variance σ²", domain=[0.53, 1], anchor="y2"),
        yaxis2=parts.axis(frame, anchor="x2", showticklabels=False),
        margin=MARGIN,
    )


def underflow(products: Array, sums: Array, count: int) -> Figure:
    """Two ways to the log-likelihood of the first `count` points. One ends at a product of 0."""
    alive = min(count, int(np.count_nonzero(products)))
    x, living = (np.unique(np.linspace(1, end, 80).astype(int)) for end in (count, alive))
    dead = [alive] * (alive < count)
    last = [sums[alive - 1]] * len(dead)
    raw = LIKELIHOOD._replace(dash="solid", width=8, colour=parts.faded(LIKELIHOOD.colour, 0.5))
    return parts.figure(
        [
            parts.line(living, np.log(products[living - 1]), raw, "Multiply, then take the log"),
            parts.line(x, sums[x - 1], YOURS, "Add the logs"),
            parts.dots([count], [sums[count - 1]], YOURS),
            parts.dots(dead, last, LIKELIHOOD._replace(symbol="x"), size=16),
            parts.labels(
                [(alive, y, "\u2003the product is <b>0</b> from here", "top right") for y in last]
            ),
        ],
        f"The sum of logs falls steadily to {plain(sums[count - 1], 4)}."
        + f" The product is 0 after {alive} points." * len(dead),
        xaxis=parts.axis((0, len(sums)), "points"),
        yaxis=parts.axis((1.05 * sums[-1], 0), "log-likelihood"),
        margin=MARGIN | {"l": 70, "r": 24},
    )
