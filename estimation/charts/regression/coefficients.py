"""The standard coefficients: side by side, as the prior tightens, and two at a time."""

import math

import numpy as np

from estimation.charts import parts
from estimation.charts.frames import Frames, padded
from estimation.charts.intervals import interval_traces
from estimation.charts.parts import LIKELIHOOD, POSTERIOR, PRIOR, RULE, Figure, Style, Trace
from estimation.charts.regression.curve import MARGIN, in_sight, span_of
from estimation.formatting import level_percent, plain
from estimation.numerics import Array
from estimation.regression.contours import Contours, contours
from estimation.regression.fit import LinearFit
from estimation.regression.selection import Paths

MOST_BESIDE = 12  # coefficients that fit beside the main chart
_MOST_NAMED = 12


def coefficients_chart(fit: LinearFit, frames: Frames, most: int | None = None) -> Figure:
    """On the scale that the prior is on, where coefficients of different units can be compared.

    Of more than `most`, it shows those whose columns are most correlated with y.
    """
    summary = fit.summary
    shown = sorted(np.argsort(-np.abs(summary.target @ summary.design))[:most].tolist())
    factors = np.where(summary.varies, summary.spreads * summary.units, 0).tolist()
    placed = []
    for place, index in enumerate(shown):
        each, factor = fit.parameters[1 + index], factors[index]
        for style, shift, value, pieces in (
            (LIKELIHOOD, -0.17, each.mle, [each.confidence] if each.confidence else []),
            (POSTERIOR, 0.17, each.map, each.hdi or []),
        ):
            scaled = [(low * factor, high * factor) for low, high in pieces]
            placed.append((style, place + shift, value and value * factor, scaled))
    spans = [[*pieces, (value or 0, value or 0)] for _, _, value, pieces in placed]
    needed, context = ([span for row in spans[kind::2] for span in row] for kind in (1, 0))
    # An MLE of an ordinary size stays in view, so that the MAP is seen to shrink away from it.
    reach = 2 * fit.rows.spread
    needed += [span for span in context if max(map(abs, span)) < reach]
    needed.append((-reach / 20, reach / 20))
    frame = frames.around("coefficients", needed, context, (-math.inf, math.inf))
    # An MLE beyond the frame is given as a number, in place of its interval.
    far = [row for row in placed[::2] if row[2] and not frame[0] <= row[2] <= frame[1]]
    arrows = [
        (frame[1], height, f"{plain(value, 3)} →", "middle left")
        if value and value > 0
        else (frame[0], height, f"← {plain(value or 0, 3)}", "middle right")
        for _, height, value, _ in far
    ]
    names = [parts.literal(fit.names[1 + index], 15 if most else 28) for index in shown]
    spare, level = max(4 - len(names), 0) / 2, level_percent(fit.level)
    rows = len(names) - 0.5 + spare, -0.5 - spare
    letters = min(2 + max(map(len, fit.rows.columns)), 15 if most else 28)
    edge = (0.04 + 0.025 * letters) * (1 if most else 0.4)
    some = f"{len(shown)} of {len(factors)} " * (len(shown) < len(factors))
    return parts.figure(
        [
            parts.line([0, 0], rows, RULE),
            *interval_traces(
                [row for row in placed if row not in far], frame, 2.4 if len(names) <= 9 else 1.6
            ),
            parts.labels(arrows) | {"textfont": {"size": 12, "color": LIKELIHOOD.colour}},
            # Names are a trace, not ticks, as those are slow to change during a drag.
            parts.labels([(1, row, name, "middle left") for row, name in enumerate(names)], 2),
            parts.dots([None], [None], LIKELIHOOD, f"MLE, {level} confidence"),
            parts.dots([None], [None], POSTERIOR, "MAP, HDI" if fit.posterior else "MAP"),
        ],
        "Each coefficient's MLE with its confidence interval, and MAP with its credible interval.",
        xaxis=parts.axis(frame, f"{some}standardised coefficients", domain=[edge, 1], nticks=5),
        yaxis=parts.bare_axis(rows),
        xaxis2=parts.bare_axis((0, 1.1), domain=[0, edge], anchor="y2"),
        yaxis2=parts.bare_axis(rows, anchor="x2"),
        margin=MARGIN | {"l": 0, "r": 8},
    )


def paths_chart(fit: LinearFit, paths: Paths) -> Figure:
    widths = paths.widths
    width = fit.penalty.width if fit.penalty else widths[-1]
    span = math.log10(min(widths[0], width)), math.log10(max(widths[-1], width)) + 1e-9
    now = fit.standard_map
    # Coefficients grow by orders of magnitude, so the axis is linear near 0 and then logarithmic.
    unit = 10.0 ** math.floor(math.log10(fit.rows.spread / 3))
    heights, current = np.arcsinh(paths.standard / unit), np.arcsinh(now / unit)
    up = padded((heights.min(initial=-0.1), heights.max(initial=0.1)), 0.08)
    ticks = unit * np.outer([-1, 1], 10.0 ** np.arange(10)).ravel()
    styles = [parts.group_style(place)._replace(width=2) for place in range(len(now))]
    named = len(now) <= _MOST_NAMED
    return parts.figure(
        [
            parts.line([width, width], up, PRIOR, "Your prior"),
            *(
                parts.line(widths, path, _dashed(style, place), parts.literal(name, 14) * named)
                for place, (path, style, name) in enumerate(
                    zip(heights.T, styles, fit.names[1:], strict=True)
                )
            ),
            parts.dots(np.full(len(now), width), current, POSTERIOR, size=7),
        ],
        "As the prior tightens, every coefficient of the MAP moves from the MLE toward zero.",
        xaxis=parts.axis(span[::-1], "the prior's width · tighter →", type="log", dtick=1),
        yaxis=parts.axis(
            up,
            "standardised coefficient",
            tickvals=[0, *np.arcsinh(ticks / unit).tolist()],
            ticktext=["0", *map(plain, ticks)],
        ),
        margin=MARGIN,
    )


def _dashed(style: Style, place: int) -> Style:
    """The colours repeat after six."""
    return style._replace(dash=("solid", "dashdot")[place // 6 % 2])


def contours_chart(fit: LinearFit, pair: tuple[int, int], frames: Frames) -> Figure:
    """`pair` counts the terms from 0."""
    found = contours(fit, pair)
    peaks = [each[:, None] for each in (found.map, found.mle) if each is not None]
    bounded = found.likelihood * (found.mle is not None)
    needed = np.hstack([np.zeros((2, 1)), *peaks, *found.posterior])
    wanted = np.hstack([needed, *bounded[:1]])
    if found.posterior and np.ptp(needed, axis=1).max() > 40 * _size(found):
        needed = wanted = np.hstack([np.zeros((2, 1)), *found.posterior, *found.prior[:1]])
    # Equal axes keep a round prior round, unless that would hide one coefficient's detail.
    sizes = np.ptp(wanted, axis=1)
    spare = (sizes.max() - sizes) / 2 * (sizes.max() < 6 * sizes.min())
    wanted = np.array([wanted.min(axis=1) - spare, wanted.max(axis=1) + spare]).T
    across, up = (
        frames.hold(f"{name} {pair}", padded(span_of(wide), 0.2), padded(span_of(tight), 0.03))
        for name, wide, tight in zip("xy", wanted, needed, strict=True)
    )

    def rings(curves: list[Array], style: Style, name: str, opacity: float) -> list[Trace]:
        if not curves:
            return []
        meaning = "inside the contours, darker toward each peak"
        fills = [parts.shade(x, y, style.colour, meaning, opacity=opacity) for x, y in curves]
        lines = parts.joined(in_sight(x, y, across, up) for x, y in curves)
        return [*fills, parts.line(*lines, style, name)]

    traces = [
        parts.line(*parts.segments([(*across, 0, 0), (0, 0, *up)]), RULE),
        *rings(found.prior, PRIOR, "Prior", 0.07),
        *rings(found.likelihood, LIKELIHOOD, "Likelihood", 0.07),
        *(
            parts.line(x, y, RULE._replace(colour=style.colour))
            for (x, y), style in zip(found.touching, (LIKELIHOOD, PRIOR), strict=False)
        ),
        *rings(found.posterior, POSTERIOR._replace(width=2), "Posterior", 0.14),
    ]
    for peak, style, name in ((found.mle, LIKELIHOOD, "MLE"), (found.map, POSTERIOR, "MAP")):
        if peak is not None:
            seen = across[0] <= peak[0] <= across[1] and up[0] <= peak[1] <= up[1]
            label = (
                name if seen else f"{name}, far off at ({plain(peak[0], 3)}, {plain(peak[1], 3)})"
            )
            traces.append(parts.dots(peak[:1], peak[1:], style, label, size=13))
    titles = [f"{parts.literal(fit.names[1 + index])}, standardised" for index in pair]
    return parts.figure(
        traces,
        "The posterior lies between the prior, around zero, and the likelihood, around the MLE.",
        xaxis=parts.axis(across, titles[0], showgrid=False),
        yaxis=parts.axis(up, titles[1], showgrid=False),
        margin=MARGIN,
    )


def _size(found: Contours) -> float:
    """How far the posterior reaches from zero."""
    return float(np.abs(found.posterior[-1]).max())
