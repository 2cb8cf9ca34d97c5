"""Intervals drawn as rows, each with its point estimate."""

from collections.abc import Sequence

from estimation.charts import parts
from estimation.charts.parts import POSTERIOR, Style, Trace
from estimation.numerics import Interval


def interval_traces(
    rows: Sequence[tuple[Style, float, float | None, Sequence[Interval]]],
    frame: Interval,
    weight: float = 3,
) -> list[Trace]:
    """Intervals with a point on each, from rows of (style, height, point, pieces)."""
    traces = []
    least = (frame[1] - frame[0]) / 400  # a single value still needs something to draw
    for style in dict.fromkeys(row[0] for row in rows):
        own = [row for row in rows if row[0] == style]
        x, y = parts.segments(
            (
                max(low, frame[0]) - least * (low == high),
                min(high, frame[1]) + least * (low == high),
                height,
                height,
            )
            for _, height, _, pieces in own
            for low, high in pieces[:400]
            if low <= frame[1] and high >= frame[0]
        )
        traces.append(parts.line(x, y, style._replace(dash="solid", width=weight)))
    shown = [row for row in rows if row[2] is not None and frame[0] <= row[2] <= frame[1]]
    points = parts.dots(
        [row[2] for row in shown], [row[1] for row in shown], POSTERIOR, size=3 + 2.6 * weight
    )
    points["marker"] |= {
        "color": [row[0].colour for row in shown],
        "symbol": [row[0].symbol for row in shown],
    }
    return [*traces, points | {"hoverinfo": "x"}]
