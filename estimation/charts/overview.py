"""The main chart of a result, as its model asks."""

from collections.abc import Sequence

from estimation.charts.curves import curves
from estimation.charts.forest import categories
from estimation.charts.joint import joint
from estimation.charts.panel import Canvas
from estimation.charts.parts import Figure
from estimation.inference.fit import Fit

_CHARTS = {"curves": curves, "categories": categories, "joint": joint}


def overview(fits: Sequence[Fit], canvas: Canvas) -> Figure:
    return _CHARTS[fits[0].data.main_chart](fits, canvas)
