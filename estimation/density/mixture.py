"""Fitting a Gaussian mixture, and choosing its size."""

from dataclasses import replace
from functools import partial

import numpy as np

from estimation.density.covariance import blended, floored, pooled, shortfall
from estimation.density.gaussians import Gaussians
from estimation.density.kmeans import k_means
from estimation.density.progress import Progress, stage
from estimation.density.refine import refine
from estimation.density.sample import Sample
from estimation.numerics import Array

MOST_COMPONENTS = 12
_SEARCHED = 5000  # rows, shared among the classes of a classifier
_FEWEST_SEARCHED = 1000
_SEARCH_STEPS = 60
_PATIENCE = 2  # sizes past the best that are tried before giving up


def fit_mixture(sample: Sample, progress: Progress, size: int | None = None) -> Gaussians:
    """The mixture with the lowest BIC, or the one of the given size."""
    search = _searched(sample)
    most = min(MOST_COMPONENTS, search.informed_rows // (sample.width + 2))
    if size == 1 or most < 2:
        return sample.gaussian
    sizes = range(2, most + 1) if size is None else [min(size, most)]
    guard = partial(_guarded, floor=sample.floor)
    rows = _roughened(search, sample.floor)
    searched, random = search.blocks, np.random.default_rng(0)
    restarts = 3 if sample.table_rows <= _FEWEST_SEARCHED else 1
    steps = int(np.clip(5e5 / sample.table_rows, 3, 200))

    best = sample.gaussian
    lowest = _bic(search.gaussian, search) if size is None else np.inf
    for tried in sizes:
        for _ in range(restarts):
            start = guard(_clustered(rows, tried, random))
            fit = refine(start, searched, guard, tolerance=3e-4, steps=_SEARCH_STEPS)
            if (bic := _bic(fit, search)) < lowest - 1e-6:
                best, lowest = fit, bic
        progress(0.7 * tried / most)
        if tried >= len(best.counts) + _PATIENCE:
            break
    if best is sample.gaussian:
        return best
    last = stage(progress, 0.7, 1)
    return refine(best, sample.blocks, guard, tolerance=1e-6, steps=steps, progress=last)


def _searched(sample: Sample) -> Sample:
    """The rows on which sizes are compared."""
    count = max(_SEARCHED * len(sample.rows) // sample.table_rows, _FEWEST_SEARCHED)
    if len(sample.rows) <= count:
        return sample
    chosen = np.random.default_rng(0).choice(len(sample.rows), count, replace=False)
    # A wild value that the search never saw would later wreck the component nearest to it.
    wildest = np.nan_to_num(np.abs(sample.rows)).argmax(axis=0)
    return sample.part(sample.rows[np.union1d(chosen, wildest)])


def _roughened(sample: Sample, floor: Array) -> Array:
    """Rows that k-means can start from: holes drawn at random, and ties broken."""
    random = np.random.default_rng(0)
    rows = sample.rows + random.standard_normal(sample.rows.shape) @ np.linalg.cholesky(floor).T
    for cells in sample.gaussian.conditionals(sample.rows, sample.information):
        rows[cells.rows, cells.columns] = random.normal(cells.means[:, 0], cells.scales[:, 0])
    return rows


def _clustered(rows: Array, size: int, random: np.random.Generator) -> Gaussians:
    """A start for EM: a Gaussian on each cluster that k-means finds."""
    clusters = k_means(rows, size, random)
    counts = np.bincount(clusters).astype(float)
    fits = [Sample(rows[clusters == index]).gaussian for index in range(len(counts))]
    means, covariances = zip(*((fit.means[0], fit.covariances[0]) for fit in fits), strict=True)
    return Gaussians(counts, np.array(means), np.array(covariances), np.zeros_like(counts))


def _guarded(fit: Gaussians, floor: Array) -> Gaussians:
    """Without this, a spike on a few rows or on tied values has the highest likelihood."""
    borrowed = shortfall(fit.counts, len(floor))
    lender = pooled(fit.covariances, fit.counts)
    covariances = blended(fit.covariances, fit.counts, lender, borrowed)
    return replace(fit, covariances=floored(covariances, floor), borrowed=borrowed)


def _bic(fit: Gaussians, sample: Sample) -> float:
    parameters = len(fit.counts) * (sample.width + 1) * (sample.width + 2) / 2 - 1
    return float(parameters * np.log(len(sample.rows)) - 2 * fit.logpdf(sample.rows).sum())
