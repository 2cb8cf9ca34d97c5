"""A few representative points in place of many."""

import numpy as np

from estimation.density.columns import Columns
from estimation.density.holes import nonempty
from estimation.density.kmeans import k_means
from estimation.density.results import Quantization
from estimation.density.shape import batches
from estimation.errors import InputError
from estimation.formatting import counted
from estimation.numerics import Array

MOST_CENTERS = 256


def quantize(rows: Array, filled: Array, size: int, columns: Columns) -> Quantization:
    """k-means on the `filled` rows; the error is measured on the values that `rows` has."""
    used = nonempty(rows)
    points = filled[used]
    restarts = int(np.clip(3e6 / (len(points) * size), 1, 10))
    random = np.random.default_rng(0)
    tries = (k_means(points, size, random) for _ in range(restarts))
    clusters, _ = min(tries, key=lambda found: round(found[1], 8))
    counts = np.bincount(clusters)
    if (found := np.count_nonzero(counts)) < size:
        raise InputError(
            f"There are only {counted(int(found), 'different row')}, too few for {size} centers."
        )
    centers = np.column_stack([np.bincount(clusters, column) / counts for column in points.T])
    centers = centers[np.lexsort(centers.round(9).T[::-1])]
    labels = np.empty(len(rows), dtype=np.intp)
    for batch in batches(len(rows), size):
        distances = (centers**2).sum(axis=1) - 2 * filled[batch] @ centers.T
        labels[batch] = distances.round(12).argmin(axis=1)  # rounded, so units cannot decide a tie
    lost = np.nanmean((rows - centers[labels]) ** 2, axis=0)
    errors = np.sqrt(lost) * columns.scale
    return Quantization(columns.restore(centers), labels, float(lost.mean()), errors)
