"""Charts for use outside the dashboard."""

import plotly.graph_objects as go

from estimation.analysis import Analysis
from estimation.charts.overview import overview
from estimation.charts.panel import Canvas
from estimation.inference.fit import Fit


def as_plotly(result: Fit | Analysis) -> go.Figure:
    if isinstance(result, Fit):
        chart = overview([result], Canvas())
    else:
        chart = overview(result.groups, Canvas(result.scenario.view.interval))
    legend = {"orientation": "h", "y": 1.02, "yanchor": "bottom"}
    layout = {"template": "none", "height": 520, "legend": legend, "paper_bgcolor": "white"}
    return go.Figure(chart).update_layout(layout, margin_t=44)
