"""The main chart of a result, chosen by the kind of its model."""

from collections.abc import Sequence

from estimation.charts.curves import curves
from estimation.charts.forest import categories
from estimation.charts.joint import joint
from estimation.charts.panel import Canvas
from estimation.charts.parts import Figure
from estimation.inference.fit import Fit

_BY_KIND = {"number": curves, "simplex": categories, "location_scale": joint}


def overview(fits: Sequence[Fit], canvas: Canvas) -> Figure:
    return _BY_KIND[fits[0].data.kind](fits, canvas)
