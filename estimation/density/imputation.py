"""Missing values, from their distribution given the rest of their row."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from estimation.density.holes import nonempty
from estimation.density.progress import Progress
from estimation.density.shape import Conditional, Indices, Mask, Shape
from estimation.numerics import Array


@dataclass(frozen=True, eq=False)
class Imputation:
    """Arrays shaped like the points. An observed value is its own interval."""

    values: Array
    low: Array
    high: Array
    filled: Mask
    level: float


def fill(shape: Shape, rows: Array, level: float | None, progress: Progress) -> Array:
    """Copies of the rows with holes at their mean and, given a level, at each interval end."""
    summaries: list[Callable[[Conditional], Array]] = [_mean]
    if level is not None:
        tail = (1 - level) / 2
        summaries.append(lambda cells: _quantile(cells, tail))
        summaries.append(lambda cells: -_quantile(cells._replace(means=-cells.means), tail))
    missing, empty = np.isnan(rows), np.flatnonzero(~nonempty(rows))
    missing[empty[1:]] = False  # empty rows are all alike, so the first answers for them
    wanted = np.flatnonzero(missing.any(axis=1))
    copies, done, total = np.tile(rows, (len(summaries), 1, 1)), 0, int(missing.sum())
    for cells in shape.conditionals(rows[wanted]):
        copies[:, wanted[cells.rows], cells.columns] = [summary(cells) for summary in summaries]
        done += len(cells.rows)
        progress(done / total)
    copies[:, empty] = copies[:, empty[:1]]
    progress(1)
    return copies


def _mean(cells: Conditional) -> Array:
    return np.asarray(np.einsum("ck,ck->c", cells.weights, cells.means))


def _quantile(cells: Conditional, probability: float) -> Array:
    # Imported here because it is slow to load.
    from scipy.optimize.elementwise import find_root

    target = special.ndtri(probability)

    def excess(x: Array, cell: Indices) -> Array:
        below = special.ndtr((x[:, None] - cells.means[cell]) / cells.sds[cell])
        total = np.einsum("ck,ck->c", cells.weights[cell], below)
        # On the probit scale the curve is nearly straight, so few steps are needed.
        return np.asarray(special.ndtri(total.clip(1e-300, 1 - 1e-16)) - target)

    # Cantelli's inequality brackets any quantile below the median.
    mean = _mean(cells)
    squares = (cells.means - mean[:, None]) ** 2 + cells.sds**2
    sd = np.sqrt(np.einsum("ck,ck->c", cells.weights, squares)) + 1e-12 * np.abs(mean)
    bracket = mean - sd / np.sqrt(probability), mean + sd
    found = find_root(excess, bracket, args=(np.arange(len(mean)),), tolerances={"fatol": 1e-7})
    return np.asarray(found.x)
