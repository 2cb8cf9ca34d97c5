"""k-means. scikit-learn's changes thread limits and warning filters for the whole process."""

import math

import numpy as np
from scipy.cluster.vq import vq

from estimation.density.shape import Indices
from estimation.numerics import Array

_SETTLED = 1e-5  # the centers' squared movement, in standard units


def k_means(rows: Array, size: int, random: np.random.Generator) -> tuple[Indices, float]:
    """Each row's cluster, and the squared error. Too few different rows give fewer clusters."""
    rows = rows.round(10)  # a change of units moves the last bits, which must not decide a tie
    centers = _seeds(rows, size, random)
    for _ in range(int(np.clip(2e9 / (len(rows) * size), 10, 100))):
        clusters, distances = vq(rows, centers, check_finite=False)
        counts = np.bincount(clusters, minlength=len(centers))
        sums = np.column_stack([np.bincount(clusters, column, len(centers)) for column in rows.T])
        before, centers = centers, sums / counts.clip(1)[:, None]
        if not counts.all():
            centers[counts.argmin()] = rows[distances.argmax()]
        elif ((centers - before) ** 2).sum() < _SETTLED:
            break
    return np.unique(clusters, return_inverse=True)[1], float(distances @ distances)


def _seeds(rows: Array, size: int, random: np.random.Generator) -> Array:
    """Greedy k-means++ (Arthur and Vassilvitskii 2007): far rows are the likeliest next seeds."""
    columns = np.ascontiguousarray(rows.T)
    seeds: list[int] = []
    nearest = np.full(len(rows), np.inf)
    candidates = random.integers(len(rows), size=1)
    while len(seeds) < size and nearest.any():
        squares = sum((column - column[candidates, None]) ** 2 for column in columns)
        options = np.minimum(squares, nearest)
        best = options.sum(axis=1).round(8).argmin()
        seeds.append(candidates[best])
        nearest = options[best]
        totals = nearest.cumsum()
        candidates = totals.searchsorted(totals[-1] * random.random(2 + int(math.log(size))))
    return rows[seeds]
