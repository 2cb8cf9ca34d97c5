"""Charts for use outside the dashboard."""

import textwrap

import plotly.graph_objects as go

from estimation.analysis import Analysis
from estimation.charts import parts
from estimation.charts.comparing import group_forest
from estimation.charts.curves import scaled_curves
from estimation.charts.frames import Frames
from estimation.charts.overview import overview
from estimation.charts.panel import MOST_IN_DETAIL, Canvas
from estimation.charts.regression.coefficients import coefficients_chart
from estimation.charts.regression.curve import curve_chart
from estimation.inference.fit import Fit
from estimation.inference.questions.derived import Derived
from estimation.regression import wording
from estimation.regression.result import Regression
from estimation.scenario.heading import heading_of

_HEIGHT = 340  # of the plot, without its title and key
_KEY_LINE = 24
_UNDER_AXIS = 66  # pixels from the plot down to its key


def as_plotly(result: Fit | Derived | Analysis | Regression) -> go.Figure:
    """The main chart, under its title."""
    if isinstance(result, Regression):
        title = wording.title(result)
    elif isinstance(result, Derived):
        title = result.source.terms.describe(result.source.data)
    elif isinstance(result, Fit):
        title = result.terms.describe(result.data)
    else:
        title = heading_of(result.scenario).question
    lines = [parts.literal(line, 80) for line in textwrap.wrap(title, 70)]
    figure, room = untitled(result), 20 + 24 * len(lines)
    return figure.update_layout(
        title={"text": "<br>".join(lines), "x": 0.02, "y": 1, "yanchor": "top", "pad": {"t": 24}},
        height=figure.layout.height + room,
        margin_t=figure.layout.margin.t + room,
    )


def untitled(result: Fit | Derived | Analysis | Regression) -> go.Figure:
    """The main chart over its key, in which each name stands once, those of shades too."""
    chart, named = _main_chart(result), {""}
    for trace in chart["data"]:
        trace["showlegend"] = trace["name"] not in named
        named.add(trace["name"])
    height = max(_HEIGHT, 18 * len(chart["layout"]["yaxis"].get("ticktext", ())))
    room = _KEY_LINE * len(named)  # at worst, a line each
    return go.Figure(chart).update_layout(
        template="none",
        paper_bgcolor="white",
        showlegend=True,
        legend={
            "orientation": "h",
            "y": -_UNDER_AXIS / height,
            "yanchor": "top",
            "maxheight": room,
        },
        height=height + _UNDER_AXIS + room // 2,
    )


def _main_chart(result: Fit | Derived | Analysis | Regression) -> parts.Figure:
    if isinstance(result, Regression):
        several = len(result.rows.columns) > 1
        return (coefficients_chart if several else curve_chart)(result, Frames())
    if isinstance(result, Derived):
        return scaled_curves([result], Canvas())
    if isinstance(result, Fit):
        return overview([result], Canvas())
    canvas = Canvas(result.scenario.display.interval)
    if result.comparison and len(result.groups) > MOST_IN_DETAIL:
        return group_forest(result.groups, canvas)
    scaled = [found for each in result.answers if isinstance(found := each.get("derived"), Derived)]
    if len(scaled) == len(result.groups):
        return scaled_curves(scaled, canvas)
    return overview(result.groups[:12], canvas)
