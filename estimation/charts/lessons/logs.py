"""Bayes' rule on a logarithmic scale, where it is a sum."""

import numpy as np

from estimation.charts import parts
from estimation.charts.lessons.coins import AXIS
from estimation.charts.lessons.styles import MARGIN, YOURS
from estimation.charts.panel import Canvas
from estimation.charts.parts import GHOST, LIKELIHOOD, POSTERIOR, PRIOR, Figure
from estimation.inference.candidates import log_terms, peaks
from estimation.inference.fit import Fit

_FLOOR, _CEILING = -16, 6
_CURVES = (("Log prior", PRIOR), ("Log-likelihood", LIKELIHOOD), ("Sum: log posterior", POSTERIOR))


def log_curves(fit: Fit, canvas: Canvas, *, summed: bool = True, at: float | None = None) -> Figure:
    """The log prior, the log-likelihood and, if `summed`, their sum. `at` marks one value."""
    mle, peak = peaks(fit)
    x = np.unique(np.clip(np.r_[np.linspace(0, 1, 251), mle, peak], 1e-9, 1 - 1e-9))
    count = 3 if summed else 2
    heights = np.maximum(log_terms(fit, x), 3 * _FLOOR)
    traces = [
        parts.line(x, y, style, name)
        for (name, style), y in zip(_CURVES[:count], heights, strict=False)
    ]
    traces += [
        parts.line(x, np.maximum(log_terms(each, x)[2], 3 * _FLOOR), GHOST, "Kept")
        for each in canvas.pinned
    ]
    flags = [("MLE", mle, LIKELIHOOD, 3.6, "right"), ("MAP", peak, POSTERIOR, 5.2, "left")]
    texts = []
    for name, value, style, top, side in flags[: count - 1]:
        stem = style._replace(dash="solid", width=1)
        traces += [parts.line([value] * 2, [_FLOOR, top], stem), parts.dots([value], [top], style)]
        texts.append((value, top, f"\u2002{name} <b>{value:.3f}</b>\u2002", f"middle {side}"))
    if at is not None:
        read = [y if y > _FLOOR else np.nan for y in log_terms(fit, at)[:count]]
        traces.append(parts.line([at, at], [_FLOOR, 2.5], YOURS._replace(width=1)))
        traces.append(parts.dots([at] * count, read, YOURS))
    return parts.figure(
        [*traces, parts.labels(texts)],
        f"The log prior of {fit.prior} and the log-likelihood of {fit.data}, which peaks at "
        f"{mle:.3f}." + f" Their sum peaks at {peak:.3f}." * summed,
        xaxis=parts.axis((0, 1), AXIS),
        yaxis=parts.axis((_FLOOR, _CEILING), "logarithm"),
        margin=MARGIN,
    )
