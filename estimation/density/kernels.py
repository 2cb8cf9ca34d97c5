"""The exact kernel estimate: one Gaussian on every row, all of the same covariance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from estimation.density.holes import by_pattern
from estimation.density.progress import Progress
from estimation.density.shape import LOG_TAU, Conditional, Indices, batches, log_sum
from estimation.numerics import Array


@dataclass(frozen=True, eq=False)
class Kernels:
    centers: Array
    covariance: Array

    def logpdf(self, rows: Array) -> Array:
        result = np.empty(len(rows))
        for group, present, _ in by_pattern(rows):
            for batch, terms in self._terms(rows[group], present):
                result[group[batch]] = log_sum(terms, axis=1) + self._log_peak(present)
        return result - float(np.log(len(self.centers)))

    def left_out(self, rows: Array, progress: Progress) -> Array:
        """The centers are the complete rows, in order. The bandwidth stays as it is."""
        result, done = np.empty(len(rows)), 0
        for group, present, absent in by_pattern(rows):
            _, residuals, covariance = self._regression(present, absent)
            whitened = np.linalg.solve(np.linalg.cholesky(covariance), residuals).T
            for batch, terms in self._terms(rows[group], present):
                if len(absent):
                    sums = log_sum(terms, axis=1) - _surprise(terms, whitened)
                else:
                    np.fill_diagonal(terms[:, batch], -np.inf)
                    sums = log_sum(terms, axis=1) - np.log1p(-1 / len(self.centers))
                result[group[batch]] = sums - np.log(len(self.centers))
                done += len(terms)
                progress(done / len(rows))
        return result + self._log_peak(np.arange(rows.shape[1]))

    def marginal(self, columns: Sequence[int]) -> "Kernels":
        return Kernels(self.centers[:, columns], self.covariance[np.ix_(columns, columns)])

    def draw(self, count: int, random: np.random.Generator) -> Array:
        centers = random.choice(self.centers, count)
        noise = random.standard_normal(centers.shape)
        return np.asarray(centers + noise @ np.linalg.cholesky(self.covariance).T)

    def conditionals(self, rows: Array) -> Iterator[Conditional]:
        for group, present, absent in by_pattern(rows):
            slopes, residuals, covariance = self._regression(present, absent)
            sds = np.sqrt(covariance.diagonal())
            trends = (rows[np.ix_(group, present)] @ slopes).T
            for batch, weights in self._terms(rows[group], present):
                log_sum(weights, axis=1)
                weights /= weights.sum(axis=1, keepdims=True)
                for column, residual, trend, sd in zip(absent, residuals, trends, sds, strict=True):
                    means = residual + trend[batch, None]
                    columns, widths = np.full(len(means), column), np.full((len(means), 1), sd)
                    yield Conditional(group[batch], columns, weights, means, widths)

    def _regression(self, present: Indices, absent: Indices) -> tuple[Array, Array, Array]:
        """Absent columns on present ones: slopes, each center's residuals, covariance left."""
        across = self.covariance[np.ix_(present, absent)]
        slopes = np.asarray(np.linalg.solve(self.covariance[np.ix_(present, present)], across))
        residuals = (self.centers[:, absent] - self.centers[:, present] @ slopes).T
        return slopes, residuals, self.covariance[np.ix_(absent, absent)] - across.T @ slopes

    def _log_peak(self, columns: Indices) -> float:
        log_volume = np.linalg.slogdet(self.covariance[columns][:, columns]).logabsdet
        return float(-(len(columns) * LOG_TAU + log_volume) / 2)

    def _terms(self, rows: Array, columns: Indices) -> Iterator[tuple[slice, Array]]:
        """Minus half the squared distance from each row to each center, batch by batch."""
        whitening = np.linalg.inv(np.linalg.cholesky(self.covariance[columns][:, columns])).T
        origin = self.centers[0, columns]  # among the centers, so that the squares below stay small
        ours = (rows[:, columns] - origin) @ whitening
        theirs = (self.centers[:, columns] - origin) @ whitening
        # −|a − b|²/2 = a·b − |a|²/2 − |b|²/2, which is one matrix product.
        left = np.column_stack([ours, -(ours**2).sum(axis=1) / 2, np.ones(len(ours))])
        right = np.vstack([theirs.T, np.ones(len(theirs)), -(theirs**2).sum(axis=1) / 2])
        for batch in batches(len(rows), len(self.centers)):
            yield batch, left[batch] @ right


def _surprise(weights: Array, whitened: Array) -> Array:
    """How far below a kernel's peak the log density of typical values for the holes would be."""
    weights /= weights.sum(axis=1, keepdims=True)
    variances = weights @ whitened**2 - (weights @ whitened) ** 2
    return np.asarray((1 + np.log1p(variances.clip(0))).sum(axis=1) / 2)
