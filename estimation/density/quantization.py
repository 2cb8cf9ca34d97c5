"""A few representative points in place of many."""

from collections.abc import Callable

import numpy as np

from estimation.density.columns import Columns
from estimation.density.kmeans import k_means
from estimation.density.results import Quantization
from estimation.density.shape import batches
from estimation.errors import InputError
from estimation.formatting import counted
from estimation.numerics import Array

MOST_CENTERS = 256


def centers_of(points: Array, size: int) -> Array:
    """The k-means centers of rows without holes, ordered by the first column."""
    restarts = int(np.clip(3e6 / (len(points) * size), 1, 10))
    clusters = k_means(points, size, np.random.default_rng(0), restarts)
    counts = np.bincount(clusters)
    if (found := np.count_nonzero(counts)) < size:
        raise InputError(
            f"There are only {counted(int(found), 'different row')}, too few for {size} centers."
        )
    centers = np.column_stack([np.bincount(clusters, column) / counts for column in points.T])
    return np.asarray(centers[np.lexsort(centers.round(9).T[::-1])])


def quantize(
    points: Array, centers: Array, columns: Columns, fill: Callable[[Array], Array]
) -> Quantization:
    """Each point's center once `fill` has filled it. The error is that of the values it has."""
    labels, squares = np.empty(len(points), dtype=np.intp), np.zeros(len(columns))
    for batch in batches(len(points), 1 + len(centers) // 16):
        rows = columns.standardise(points[batch])
        distances = (centers**2).sum(axis=1) - 2 * fill(rows) @ centers.T
        labels[batch] = distances.round(12).argmin(axis=1)  # rounded, so units cannot decide a tie
        squares += np.nansum((rows - centers[labels[batch]]) ** 2, axis=0)
    lost = squares / np.isfinite(points).sum(axis=0)
    errors = np.sqrt(lost) * columns.scale
    return Quantization(columns.restore(centers), labels, float(lost.mean()), errors)
