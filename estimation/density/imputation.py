"""Missing values, from their distribution given the rest of their row."""

import numpy as np
from scipy import special

from estimation.density.holes import nonempty
from estimation.density.progress import Progress
from estimation.density.sample import Sample
from estimation.density.shape import Conditional, Shape
from estimation.numerics import Array

_MOST_STEPS = 60
_TOLERANCE = 1e-7  # in a quantile's normal score


def fill(
    shape: Shape, sample: Sample, rows: Array, level: float | None, progress: Progress
) -> Array:
    """Copies of the rows with holes at their mean and, given a level, at each interval end.

    `sample` is what `shape` was fitted to.
    """
    missing, empty = np.isnan(rows), np.flatnonzero(~nonempty(rows))
    missing[empty[1:]] = False  # empty rows are all alike, so the first answers for them
    wanted = np.flatnonzero(missing.any(axis=1))
    copies, done, total = np.tile(rows, (3 if level else 1, 1, 1)), 0, int(missing.sum())
    for cells in shape.conditionals(rows[wanted], sample.information):
        mean = np.einsum("ck,ck->c", cells.weights, cells.means)
        ends = _interval(cells, mean, level) if level else ()
        copies[:, wanted[cells.rows], cells.columns] = [mean, *ends]
        done += len(cells.rows)
        progress(done / total)
    copies[:, empty] = copies[:, empty[:1]]
    progress(1)
    return copies


def _interval(cells: Conditional, mean: Array, level: float) -> tuple[Array, Array]:
    tail = (1 - level) / 2
    # Each Student's t is replaced by the normal that has the same interval, which is far quicker.
    sds = cells.scales * special.stdtrit(cells.freedom, tail) / special.ndtri(tail)
    offsets = cells.means - mean[:, None]
    weights, sds = (
        np.tile(each, (2, 1)) for each in np.broadcast_arrays(cells.weights, sds, offsets)[:2]
    )
    low, high = _quantile(weights, np.vstack([offsets, -offsets]) / sds, sds, tail).reshape(2, -1)
    return mean + low, mean - high


def _quantile(weights: Array, places: Array, sds: Array, tail: float) -> Array:
    """A lower quantile of mixtures of normals whose mean is 0. `places` are their means in sds.

    Halley's method on the probit scale, where the curve is nearly straight, with bisection for a
    step that leaves the bracket. SciPy's `find_root` takes too long to set up for a slider.
    """
    target, found, active = special.ndtri(tail), np.empty(len(sds)), np.arange(len(sds))
    sd = np.sqrt(np.vecdot(weights * sds**2, places**2 + 1))
    low, high, x = -sd / np.sqrt(tail), sd, target * sd  # Cantelli's inequality gives the bracket
    for _ in range(_MOST_STEPS):
        scores = (x[:, None] / sds - places).clip(-30, 30)
        probit = special.ndtri(np.vecdot(weights, special.ndtr(scores)).clip(1e-99, 1 - 1e-15))
        heights = weights / sds * np.exp(scores**2 / -2)
        slope = heights.sum(axis=1) * np.exp(probit**2 / 2)
        miss = probit - target
        bend = miss * (probit - np.vecdot(heights, scores / sds) / heights.sum(axis=1) / slope) / 2
        aim = x - miss / slope / np.maximum(1 - bend, 0.5)
        low, high = np.where(miss < 0, x, low), np.where(miss < 0, high, x)
        found[active] = x = np.where((low <= aim) & (aim <= high), aim, (low + high) / 2)
        # Even without its correction for the bend, such a step would end within the tolerance.
        if not (unsettled := (abs(miss) > 1e-3) | (abs(miss * bend) > _TOLERANCE)).any():
            break
        active, weights, places, sds, low, high, x = (
            each[unsettled] for each in (active, weights, places, sds, low, high, x)
        )
    return found
