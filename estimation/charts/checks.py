"""A group's rows over what the fitted model expects of them."""

import numpy as np

from estimation.charts import parts
from estimation.charts.frames import padded
from estimation.charts.panel import Canvas
from estimation.charts.parts import LIKELIHOOD, POSTERIOR, Figure
from estimation.formatting import plain
from estimation.inference.check import Check
from estimation.inference.histogram import Histogram
from estimation.wording import checks


def check_chart(check: Check, bins: Histogram, canvas: Canvas) -> Figure:
    edges, observed, expected = bins
    centers, width = (edges[1:] + edges[:-1]) / 2, edges[1] - edges[0]
    top = canvas.frames.top("check", max(observed.max(), expected.max()), 1.15)
    bars = parts.bars(centers, observed, LIKELIHOOD._replace(dash="solid"), "Rows", 0.9 * width)
    steps = parts.line(
        np.repeat(edges, 2), np.r_[0, np.repeat(expected, 2), 0], POSTERIOR, "Posterior predictive"
    )
    traces = [bars | {"opacity": 0.6}, steps]
    # One row among thousands makes no bar that can be seen.
    named = check.deciding or filter(None, [check.diagnosis.furthest])
    flags = []
    for place, row in enumerate(named):
        x = float(np.clip(row.value / (row.size or 1), centers[0], centers[-1]))
        side = "middle left" if x > centers.mean() else "middle right"
        flags.append((x, top * (0.3 + 0.15 * place), f" row {row.line}: {plain(row.value)} ", side))
    if flags:
        stems = parts.segments((x, x, 0, y) for x, y, *_ in flags)
        traces += [parts.line(*stems, parts.RULE), parts.labels(flags)]
    title = checks.axis_title(check.data, (edges[0], edges[-1]))
    return parts.figure(
        traces,
        check.sentence,
        xaxis=parts.axis(padded((edges[0], edges[-1]), 0.01), title, showgrid=False),
        yaxis=parts.axis((0, top), "rows", nticks=5),
        margin={"l": 60, "r": 16, "t": 10, "b": 44},
    )
