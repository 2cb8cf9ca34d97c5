"""Charts for use outside the dashboard."""

import plotly.graph_objects as go

from estimation.analysis import Analysis
from estimation.charts.comparing import group_forest
from estimation.charts.frames import Frames
from estimation.charts.overview import overview
from estimation.charts.panel import MOST_IN_DETAIL, Canvas
from estimation.charts.regression.coefficients import coefficients_chart
from estimation.charts.regression.curve import curve_chart
from estimation.inference.fit import Fit
from estimation.regression.result import Regression


def as_plotly(result: Fit | Analysis | Regression) -> go.Figure:
    height = 520
    if isinstance(result, Regression):
        several = len(result.rows.columns) > 1
        chart = (coefficients_chart if several else curve_chart)(result, Frames())
        height = max(height, 100 + 20 * len(result.names))
    elif isinstance(result, Fit):
        chart = overview([result], Canvas())
    elif result.comparison and len(result.groups) > MOST_IN_DETAIL:
        chart = group_forest(result.groups, Canvas(result.scenario.display.interval))
        height = max(height, 100 + 15 * len(result.groups))
    else:
        chart = overview(result.groups[:12], Canvas(result.scenario.display.interval))
    legend = {"orientation": "h", "y": 1.02, "yanchor": "bottom"}
    layout = {"template": "none", "height": height, "legend": legend, "paper_bgcolor": "white"}
    return go.Figure(chart).update_layout(layout, margin_t=44)
