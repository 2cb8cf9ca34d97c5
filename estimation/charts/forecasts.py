"""The predictive distribution beside the plug-in predictions."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from estimation.charts import parts
from estimation.charts.frames import hull, padded
from estimation.charts.panel import Canvas
from estimation.charts.parts import Figure, Style
from estimation.numerics import Interval

_MOST_BARS = 24
_POINTS = 31


def forecast_chart(
    series: Mapping[str, tuple[Any, Interval, Style]],
    title: str,
    canvas: Canvas,
    description: str,
    asked: Interval | None = None,
) -> Figure:
    """Each series is a forecast, its central interval and its style. The first is the main one.

    The range that is `asked` about is shaded.
    """
    kinds = {getattr(forecast, "kind", "location") for forecast, _, _ in series.values()}
    counts = "count" in kinds
    limits = (-math.inf if "location" in kinds else 0, math.inf)
    spans = [span for _, span, _ in series.values()]
    narrowest = min(high - low for low, high in spans)
    low, high = hull(spans)
    if "duration" in kinds:  # a long wait's tail would squeeze everything else against zero
        high = min(high, low + 4 * narrowest)
    low, high = padded((low, high + 2 * counts), 0.25, limits)
    traces: list[Any] = []
    for place, (name, (forecast, span, style)) in enumerate(series.items()):
        if counts and high - low <= _MOST_BARS:
            x = np.arange(math.floor(low), math.ceil(high) + 1.0)
        else:
            start, end = np.clip(padded(span, 0.35), low, high)
            x = np.union1d(np.linspace(start, end, _POINTS), np.linspace(low, high, 7))
            x = np.unique(np.rint(x)) if counts else x[x > limits[0]]
        y = forecast.pdf(x)
        if counts:
            x, y = (
                x[: np.flatnonzero(y).max(initial=0) + 1],
                y[: np.flatnonzero(y).max(initial=0) + 1],
            )
        if counts and high - low <= _MOST_BARS:
            bar = parts.bars(x, y, style._replace(dash="solid"), name, 0.8) | {"opacity": 0.55}
            traces.append(parts.dots(x, y, style, name, size=9) if place else bar)
        else:
            traces.append(parts.line(x, y, style, name))
    last = max(trace["x"][-1] for trace in traces)
    shown = (math.floor(low) - 0.5, last + 0.5) if counts else (low, high)
    frame = canvas.frames.hold("forecast", shown, shown)
    top = canvas.frames.top("forecast top", max(trace["y"].max() for trace in traces), 1.12)
    whole = {"dtick": 1} if counts and frame[1] - frame[0] < 14 else {}
    what = "probability" if counts else "density"
    for trace in traces:
        del trace["hoverinfo"]
        trace["hovertemplate"] = f"{trace['name']}<br>%{{x}}: {what} %{{y:.3g}}<extra></extra>"
    if asked:
        ends = np.add([np.ceil(asked[0]), np.floor(asked[1])], [-0.5, 0.5]) if counts else asked
        start, end = np.clip(ends, *frame)
        band = [start, start, end, end], [0, top, top, 0]
        traces.insert(0, parts.area(*band, parts.POSTERIOR.colour, "Your range", opacity=0.12))
    return parts.figure(
        traces,
        description,
        xaxis=parts.axis(frame, title, showgrid=False, **whole),
        yaxis=parts.axis((0, top), what, nticks=5),
        margin={"l": 64, "r": 16, "t": 10, "b": 44},
    )
