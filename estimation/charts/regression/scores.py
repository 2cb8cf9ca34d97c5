"""Errors and the evidence, against the degree or the prior's width."""

import math
from typing import Any

import numpy as np

from estimation.charts import parts
from estimation.charts.frames import padded
from estimation.charts.parts import LIKELIHOOD, OTHER, POSTERIOR, PRIOR, Figure, Style, Trace
from estimation.charts.regression.curve import MARGIN
from estimation.numerics import Array
from estimation.regression.selection import Scores

_DEEPEST = 30  # below the best log evidence; what lies further down has no chance at all


def scores_chart(scores: Scores, current: float, title: str, *, logarithmic: bool) -> Figure:
    x, evidence = scores.settings, scores.log_evidence
    known = not np.isnan(evidence).all()
    evidence = evidence - np.nanmax(evidence) if known else evidence
    # The held-out error of an overfitted curve can be astronomical.
    usual = max(np.nanmax(scores.training), np.nan_to_num(np.fmin.reduce(scores.held_out)))
    errors = 0, 1.6 * usual or 1
    depths = padded((max(np.nanmin(evidence), -_DEEPEST) if known else -1, 0), 0.12)

    def series(y: Array, style: Style, name: str, best: float | None, panel: int) -> list[Trace]:
        y = np.clip(y, *padded(errors if panel == 1 else depths, 3))
        line = parts.line(x, y, style, name * (not np.isnan(y).all()), panel)
        return [line, parts.dots(x[x == best], y[x == best], style, "", panel, 12)]

    traces = [
        parts.line([current, current], errors, PRIOR, "Now"),
        *series(scores.training, LIKELIHOOD, "Training", None, 1),
        *series(scores.held_out, OTHER, "Held out", scores.best_held_out, 1),
    ]
    ends = min(x[0], current), max(x[-1], current)
    span = padded((math.log10(ends[0]), math.log10(ends[1])) if logarithmic else ends, 0.02)
    across: dict[str, Any] = {"type": "log" if logarithmic else "linear", "dtick": 1}
    layout = {"xaxis": parts.axis(span, title, **across), "yaxis": parts.axis(errors, "RMS error")}
    if known:
        traces.append(parts.line([current, current], depths, PRIOR, "", 2))
        traces += series(evidence, POSTERIOR, "Evidence", scores.best_evidence, 2)
        layout = {
            "xaxis": parts.axis(span, showticklabels=False, **across),
            "yaxis": parts.axis(errors, "RMS error", domain=[0.5, 1], nticks=5),
            "xaxis2": parts.axis(span, title, anchor="y2", **across),
            "yaxis2": parts.axis(depths, "log evidence", domain=[0, 0.43], anchor="x2", nticks=4),
        }
    return parts.figure(
        traces,
        f"Training error, held-out error and the log evidence, less its best, against {title}.",
        margin=MARGIN,
        **layout,
    )
