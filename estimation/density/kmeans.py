"""k-means. scikit-learn's changes thread limits and warning filters for the whole process."""

import math

import numpy as np
from scipy.cluster.vq import vq

from estimation.density.shape import Indices
from estimation.numerics import Array

_SETTLED = 1e-5  # the centers' squared movement, in standard units


def k_means(rows: Array, size: int, random: np.random.Generator, tries: int = 1) -> Indices:
    """Each row's cluster in the best of some `tries`. Too few different rows give fewer."""
    rows = rows.round(10)  # a change of units moves the last bits, which must not decide a tie
    results = (_settle(rows, centers) for centers in _seeds(rows, size, random, tries))
    clusters, _ = min(results, key=lambda found: round(found[1], 8))
    return np.unique(clusters, return_inverse=True)[1]


def _settle(rows: Array, centers: Array) -> tuple[Indices, float]:
    """Lloyd's algorithm: each row's cluster, and the squared error."""
    size = len(centers)
    for _ in range(min(max(2 * 10**9 // (len(rows) * size), 10), 100)):
        clusters, distances = vq(rows, centers, check_finite=False)
        counts = np.bincount(clusters, minlength=size)
        sums = np.array([np.bincount(clusters, column, size) for column in rows.T]).T
        before, centers = centers, sums / np.maximum(counts, 1)[:, None]
        if not counts.all():
            centers[counts.argmin()] = rows[distances.argmax()]
        elif ((centers - before) ** 2).sum() < _SETTLED:
            break
    return clusters.astype(np.intp), float(distances @ distances)


def _seeds(rows: Array, size: int, random: np.random.Generator, tries: int) -> Array:
    """Greedy k-means++ (Arthur and Vassilvitskii 2007): far rows are the likeliest next seeds."""
    columns, each = np.ascontiguousarray(rows.T), np.arange(tries)
    shape = size, 2 + int(math.log(size))
    firsts, shares = zip(
        *((random.integers(len(rows), size=1), random.random(shape)) for _ in each), strict=True
    )
    seeds: list[Indices] = []
    nearest, candidates = np.full((tries, len(rows)), np.inf), np.array(firsts)
    while len(seeds) < size and nearest.any():
        squares = sum((column - column[candidates, None]) ** 2 for column in columns)
        options = np.minimum(squares, nearest[:, None])
        best = options.sum(axis=2).round(8).argmin(axis=1)
        nearest = options[each, best]
        pairs = zip(nearest.cumsum(axis=1), shares, strict=True)
        seeds.append(candidates[each, best])
        candidates = np.array(
            [totals.searchsorted(totals[-1] * own[len(seeds) - 1]) for totals, own in pairs]
        )
    return rows[np.transpose(seeds)]
