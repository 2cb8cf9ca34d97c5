"""Missing values, from their distribution given the rest of their row."""

import numpy as np
from scipy import special

from estimation.density.holes import nonempty
from estimation.density.progress import Progress
from estimation.density.sample import Sample
from estimation.density.shape import LOG_TAU, Conditional, Shape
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
    low, high = (_quantile(cells.weights, each, sds, tail) for each in (offsets, -offsets))
    return mean + low, mean - high


def _quantile(weights: Array, means: Array, sds: Array, tail: float) -> Array:
    """A lower quantile of mixtures of normals whose mean is 0.

    Newton's method on the probit scale, where the curve is nearly straight, with bisection for a
    step that leaves the bracket. SciPy's `find_root` takes too long to set up for a slider.
    """
    target = special.ndtri(tail)
    sd = np.sqrt((weights * (means**2 + sds**2)).sum(axis=1))
    low, high, x = -sd / np.sqrt(tail), sd, target * sd  # Cantelli's inequality gives the bracket
    for _ in range(_MOST_STEPS):
        scores = ((x[:, None] - means) / sds).clip(-30, 30)
        probit = special.ndtri((weights * special.ndtr(scores)).sum(axis=1).clip(1e-99, 1 - 1e-15))
        settled = np.abs(probit - target) < _TOLERANCE
        if settled.all():
            break
        density = (weights / sds * np.exp(-(scores**2 + LOG_TAU) / 2)).sum(axis=1)
        newton = x - (probit - target) * np.exp(-(probit**2 + LOG_TAU) / 2) / density
        low, high = np.where(probit < target, x, low), np.where(probit < target, high, x)
        inside = (low < newton) & (newton < high)
        x = np.where(settled, x, np.where(inside, newton, (low + high) / 2))
    return np.asarray(x)
