"""Groups drawn toward each other, and the population that draws them."""

from collections.abc import Collection, Sequence

import numpy as np

from estimation.charts import parts
from estimation.charts.comparing import CHOSEN, beneath
from estimation.charts.crowd import thinned
from estimation.charts.frames import padded
from estimation.charts.panel import CROWD, MOST_IN_COLOUR, Canvas
from estimation.charts.parts import LIKELIHOOD, POSTERIOR, PRIOR, Figure, Style
from estimation.formatting import level_percent, plain
from estimation.inference.fit import Fit
from estimation.inference.pooling.summaries import Curve
from estimation.numerics import Array, Interval

_THREAD = parts.RULE._replace(colour=parts.faded(PRIOR.colour, 0.6))


def _style_of(chosen: int, groups: int) -> Style:
    """The colour that the chosen group has among the posteriors."""
    return CHOSEN if groups > MOST_IN_COLOUR else parts.group_style(chosen)


def shrinkage(
    fits: Sequence[Fit], shared: float, canvas: Canvas, chosen: int, *, partial: bool = True
) -> Figure:
    """A line from each group's MLE through its MAP to the value that all would share.

    Without `partial`, only the two extremes are drawn.
    """
    known = [
        (place, alone, pooled)
        for place, fit in enumerate(fits)
        if (alone := fit.data.estimates[0]) is not None and (pooled := fit.peak()) is not None
    ]
    places, starts, ends = map(list, zip(*known, strict=True))
    spans = [(min(starts + ends), max(starts + ends))]
    frame = canvas.frames.around("shrinkage", spans, [], fits[0].data.limits())
    named = {"text": [parts.literal(fits[place].name) for place in places], "hoverinfo": "x+text"}
    threads = {place: (start, end, shared) for place, start, end in known}
    size = 10 if len(fits) <= 20 else 7
    stressed = [threads[chosen]] if chosen in threads else []
    label, style = parts.literal(fits[chosen].name), _style_of(chosen, len(fits))
    if partial:
        between = [
            parts.line(*_threaded(dict.fromkeys(threads.values())), _THREAD),
            parts.line(*_threaded(stressed), style, label),
            parts.dots(ends, np.ones(len(known)), POSTERIOR, "MAP", size=size) | named,
        ]
    else:
        between = [parts.dots([x[0] for x in stressed], [2], style, label, size=20)]
    return parts.figure(
        [
            *between,
            parts.dots(starts, np.full(len(known), 2), LIKELIHOOD, "MLE", size=size) | named,
            parts.dots([shared], [0], PRIOR, "All as one"),
        ],
        "Each group's estimate moves toward the others, the more so the less data it has.",
        xaxis=parts.axis(frame, parts.literal(fits[0].estimate().name, 60)),
        yaxis=parts.axis(
            (-0.15, 2.15),
            tickvals=[0, 1, 2],
            ticktext=["Complete", "Partial", "No pooling"],
            ticklabelstandoff=8,
        ),
        margin={"l": 84, "r": 16, "t": 6, "b": 44},
    )


def _threaded(threads: Collection[tuple[float, float, float]]) -> tuple[Array, Array]:
    """One trace through each thread's three values, from the top row to the bottom."""
    x = np.ravel([(*thread, np.nan) for thread in threads])
    return x, np.tile([2, 1, 0, np.nan], len(threads))


def paths(spreads: Array, means: Array, chosen: int) -> Figure:
    """Each group's row of `means` against the spread."""
    x, frame = np.log10(spreads), padded((float(means.min()), float(means.max())), 0.05)
    decades = range(round(x[0]), round(x[-1]) + 1, 1 + round(x[-1] - x[0]) // 6)
    rows = np.array(list({row.tobytes(): row for row in means}.values()))
    crowd = thinned(np.broadcast_to(x, rows.shape), rows, (x[0], x[-1]), frame)
    return parts.figure(
        [
            parts.line(*crowd, CROWD, "Posterior mean"),
            parts.line(x, means[chosen], _style_of(chosen, len(means))),
        ],
        "As the spread grows, the estimates part from one shared value and reach their own.",
        xaxis=parts.axis(
            (x[0], x[-1]),
            "spread, from complete pooling to none",
            tickvals=list(decades),
            ticktext=[plain(10.0**decade) for decade in decades],
        ),
        yaxis=parts.axis(frame, nticks=5),
        margin={"l": 72, "r": 20, "t": 6, "b": 44},
    )


def with_spreads(figure: Figure, marked: Interval) -> Figure:
    """A figure of `paths`, with a band or a line behind them where `marked`."""
    across, frame = (figure["layout"][axis]["range"] for axis in ("xaxis", "yaxis"))
    low, high = np.log10(np.clip(marked, 10 ** across[0], 10 ** across[1]))
    if marked[0] == marked[1]:
        mark = parts.line([low, low], frame, PRIOR._replace(dash="solid"), "The fixed spread")
    else:
        band = [low, low, high, high], [*frame, *frame[::-1]]
        mark = parts.area(*band, PRIOR.colour, "Spreads that the data allow")
    return figure | {"data": [mark, *figure["data"]]}


def density(
    curve: Curve,
    level: float,
    canvas: Canvas,
    name: str,
    description: str,
    title: str = "",
) -> Figure:
    """A small picture of one posterior, with its equal-tailed interval shaded."""
    low, high = curve.equal_tailed(level)
    first, middle, last = map(curve.quantile, (0.15, 0.5, 0.85))
    # A long tail is cut off, where it would leave the bulk a sliver.
    wanted = (
        max(curve.quantile(0.002), middle - 4 * (last - first)),
        min(curve.quantile(0.995), middle + 4 * (last - first)),
    )
    frame = canvas.frames.hold(name, padded(wanted, 0.03, curve.span), (first, last))
    x = np.linspace(*frame, 120)
    y, inside = curve.sketch(x), (x >= low) & (x <= high)
    top = canvas.frames.top(f"{name} top", float(y[x >= first].max()), 1.15)
    y = np.minimum(y, 2 * top)
    shade = beneath(x[inside], y[inside])
    return parts.figure(
        [
            parts.shade(*shade, POSTERIOR.colour, f"{level_percent(level)} equal-tailed interval"),
            parts.line(x, y, POSTERIOR),
        ],
        description,
        xaxis=parts.axis(frame, title, nticks=5),
        yaxis=parts.bare_axis((0, top)),
        margin={"l": 12, "r": 12, "t": 2, "b": 44 if title else 24},
    )
