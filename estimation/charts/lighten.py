"""The same picture in fewer traces, for a drag.

Plotly spends most of a redraw on each trace's attributes and next to nothing on its points.
"""

from typing import Any

import numpy as np

from estimation.charts import parts
from estimation.charts.parts import Figure, Trace

_MOST_POINTS = 40  # styling points one by one costs more than a trace beyond this
_PAGE_TYPE = 13  # the size of a chart's text in style.css
_FOR_HOVER_AND_LEGEND = ("name", "hoverinfo", "hovertemplate", "hovertext", "showlegend")
_POINT_KEYS = {
    "type",
    "mode",
    "x",
    "y",
    "xaxis",
    "yaxis",
    "cliponaxis",
    "marker",
    "text",
    "textposition",
    "textfont",
}


def lighten(figure: Figure) -> Figure:
    """Joins lines of one style, and all points and labels. Hover and legend are given up."""
    groups: dict[object, list[Trace]] = {}
    for place, whole in enumerate(figure["data"]):
        trace = {key: value for key, value in whole.items() if key not in _FOR_HOVER_AND_LEGEND}
        if trace["type"] == "scatter" and np.isnan(trace["x"] + trace["y"]).all():
            continue
        kind: object = place
        if trace.get("mode") == "lines" and "fill" not in trace:
            kind = str(trace["line"])
        elif _are_points(trace):
            kind = "points"
        key = kind, trace.get("xaxis"), trace.get("yaxis")
        groups[key] = [*groups.pop(key, []), trace]  # drawn where its last member was
    traces = [_joined(group) for group in groups.values()]
    return {"data": traces, "layout": figure["layout"] | {"hovermode": False}}


def _are_points(trace: Trace) -> bool:
    return (
        trace.get("mode") in ("markers", "text")
        and len(trace["x"]) <= _MOST_POINTS
        and trace.keys() <= _POINT_KEYS
        and trace.get("marker", {}).keys() <= {"color", "symbol", "size"}
        and trace.get("textfont", {}).keys() <= {"size"}
    )


def _joined(group: list[Trace]) -> Trace:
    first = group[0]
    if len(group) == 1:
        return first
    if first["mode"] == "lines":
        x, y = parts.joined((trace["x"], trace["y"]) for trace in group)
        return first | {"x": x, "y": y}

    def each_point(mode: str, part: str, key: str, default: Any) -> list[Any]:
        settings = []
        for trace in group:
            holder = trace.get(part, {}) if part else trace
            setting = holder.get(key, default) if trace["mode"] == mode else default
            settings += [setting] * len(trace["x"]) if np.isscalar(setting) else list(setting)
        return settings

    return first | {
        "mode": "markers+text",
        "x": np.concatenate([trace["x"] for trace in group]),
        "y": np.concatenate([trace["y"] for trace in group]),
        "text": each_point("text", "", "text", ""),
        "textposition": each_point("text", "", "textposition", "middle center"),
        "textfont": {"size": each_point("text", "textfont", "size", _PAGE_TYPE)},
        "marker": {
            "color": each_point("markers", "marker", "color", "gray"),
            "symbol": each_point("markers", "marker", "symbol", "circle"),
            "size": each_point("markers", "marker", "size", 0),
            "opacity": 1,
            "line": {"width": 0},
        },
    }
