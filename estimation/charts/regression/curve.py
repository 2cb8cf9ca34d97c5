"""The points with the fitted curves and their bands, and the residuals."""

from collections.abc import Callable

import numpy as np

from estimation.charts import parts
from estimation.charts.frames import Frames, hull, padded
from estimation.charts.parts import LIKELIHOOD, OTHER, POSTERIOR, PRIOR, RULE, Figure, Trace
from estimation.formatting import level_percent
from estimation.numerics import Array, Interval
from estimation.regression import wording
from estimation.regression.data import Rows
from estimation.regression.fit import LinearFit
from estimation.regression.prediction import Prediction

MOST_POINTS = 600
POINTS = PRIOR._replace(symbol="circle")
MARGIN = {"l": 60, "r": 16, "t": 8, "b": 44}


def curve_chart(
    fit: LinearFit,
    frames: Frames,
    column: int = 0,
    whole: Rows | None = None,
    truth: Callable[[Array], Array] | None = None,
) -> Figure:
    """Against one column. Any others are at their means, and the points are adjusted to match.

    The axes make room for the `whole` data, so that they keep still as more of it is used.
    """
    rows, shown = fit.rows, shown_rows(fit.rows)
    x, y = rows.x[shown], rows.y[shown]
    others, name_of_points = "", "Data"
    if len(rows.columns) > 1:
        y = y - _best(Prediction(fit, x)) + _best(_along(fit, column, x[:, column]))
        others, name_of_points = ", others at their means", "Data, adjusted"
    whole = whole or rows
    spans = span_of(whole.x[shown_rows(whole), column]), span_of(x[:, column])
    across = frames.hold(f"x {column}", padded(hull(spans), 0.05), hull(spans))
    heights = hull([span_of(y), span_of(whole.y[shown_rows(whole)])])
    up = frames.hold("y", padded(heights, 0.3), padded(heights, 0.02))

    def within(values: Array) -> Array:
        return np.clip(values, *padded(up, 20))

    # A band is narrowest at the points, which an even grid would step over.
    grid = np.linspace(*across, 33 if fit.degree <= 2 else 141)
    grid = np.union1d(grid, x[: 20 * (fit.degree > 2), column])
    curve, level = _along(fit, column, grid), level_percent(fit.level)
    traces = [
        parts.area(
            np.append(grid, grid[::-1]),
            within(np.append(band[0], band[1][::-1])),
            POSTERIOR.colour,
            name,
            opacity=opacity,
        )
        for band, name, opacity in (
            (curve.predictive, f"{level} of new points", 0.1),
            (curve.credible, f"{level} credible", 0.22),
        )
        if band is not None
    ]
    if truth:
        traces.append(parts.line(grid, truth(grid), OTHER._replace(width=1.5), "Truth"))
    if curve.map is not None:
        traces.append(parts.line(grid, within(curve.map), POSTERIOR, "MAP"))
    name = "One of many MLEs" if fit.mle is None else "MLE"
    mle = in_sight(grid, within(curve.some_mle), across, up)
    traces.append(parts.line(*mle, LIKELIHOOD, name))
    return parts.figure(
        [*traces, _points(x[:, column], y, len(rows), name_of_points)],
        wording.sentence(fit),
        xaxis=parts.axis(across, parts.literal(rows.columns[column], 40) + others),
        yaxis=parts.axis(up, parts.literal(rows.response)),
        margin=MARGIN,
    )


def residuals_chart(fit: LinearFit, frames: Frames) -> Figure:
    rows, shown = fit.rows, shown_rows(fit.rows)
    fitted = _best(Prediction(fit, rows.x[shown]))
    residuals, single = rows.y[shown] - fitted, len(rows.columns) == 1
    x = rows.x[shown, 0] if single else fitted
    noise = 2 * float(fit.noise or 0)
    reach = frames.top("residuals", max(np.abs(residuals).max(), noise), 1.2)
    across = frames.hold("x", padded(span_of(x), 0.05), span_of(x))
    band = np.repeat(across, 2), noise * np.array([-1, 1, 1, -1])
    return parts.figure(
        [
            parts.area(*band, POSTERIOR.colour, "Within 2σ" * (noise > 0), opacity=0.1),
            parts.line(across, [0, 0], RULE._replace(colour=POSTERIOR.colour)),
            _points(x, residuals, len(rows)),
        ],
        "How far each point lies above or below the MAP's curve.",
        xaxis=parts.axis(across, parts.literal(rows.columns[0], 60) if single else "fitted value"),
        yaxis=parts.axis((-reach, reach), "residual"),
        margin=MARGIN,
    )


def shown_rows(rows: Rows) -> slice:
    return slice(None, None, 1 + (len(rows) - 1) // MOST_POINTS)


def _points(x: Array, y: Array, total: int, name: str = "Data") -> Trace:
    name += f" ({len(x)} of {total:,} rows)" * (len(x) < total)
    return parts.dots(x, y, POINTS, name, size=11 if len(x) <= 30 else 8 if len(x) <= 120 else 5)


def _along(fit: LinearFit, column: int, values: Array) -> Prediction:
    several = len(fit.rows.columns) > 1
    x = np.tile(fit.summary.term_means if several else 0.0, (len(values), 1))
    x[:, column] = values
    return Prediction(fit, x)


def _best(prediction: Prediction) -> Array:
    return prediction.some_mle if prediction.map is None else prediction.map


def in_sight(x: Array, y: Array, across: Interval, up: Interval) -> tuple[Array, Array]:
    """A curve without its steps beyond the frame, where a browser would still lay every dash."""
    seen = np.ones(len(x) - 1, dtype=bool)
    for values, (low, high) in ((x, across), (y, up)):
        ends = values[:-1], values[1:]
        seen &= (np.maximum(*ends) >= low) & (np.minimum(*ends) <= high)
    return x, np.where(np.append(seen, False) | np.append(False, seen), y, np.nan)


def span_of(values: Array) -> Interval:
    return float(values.min()), float(values.max())
