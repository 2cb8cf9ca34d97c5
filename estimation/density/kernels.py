"""The exact kernel estimate: one Gaussian on every row, all of the same covariance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from estimation.density.gaussians import Gaussians
from estimation.density.holes import by_pattern
from estimation.density.progress import Progress
from estimation.density.shape import LOG_TAU, Conditional, Indices, batches, log_sum, predictive
from estimation.numerics import Array

_NODES = 4  # to a kernel's standard deviation


@dataclass(frozen=True, eq=False)
class Kernels:
    centers: Array
    covariance: Array
    spread: Gaussians  # the one Gaussian whose shape the kernels have

    def logpdf(self, rows: Array) -> Array:
        result = np.empty(len(rows))
        for group, present, _ in by_pattern(rows):
            for batch, terms in self._terms(rows[group], present):
                result[group[batch]] = log_sum(terms, axis=1)
            result[group] += self._log_peak(present)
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
        covariance = self.covariance[np.ix_(columns, columns)]
        return Kernels(self.centers[:, columns], covariance, self.spread.marginal(columns))

    def draw(self, count: int, random: np.random.Generator) -> Array:
        centers = random.choice(self.centers, count)
        noise = random.standard_normal(centers.shape)
        return np.asarray(centers + noise @ np.linalg.cholesky(self.covariance).T)

    def conditionals(self, rows: Array, information: Array) -> Iterator[Conditional]:
        """Kernels are widened where few of them carry the weight, as those few may mislead."""
        narrowing = self.covariance[0, 0] / self.spread.covariances[0, 0, 0]
        for group, present, absent in by_pattern(rows):
            slopes, residuals, covariance = self._regression(present, absent)
            variances = covariance.diagonal()
            lattices = list(map(_lattice, residuals, np.sqrt(variances) / _NODES))
            for batch in batches(len(group), max(len(nodes) for nodes, _ in lattices)):
                chosen = group[batch]
                weights, repeats = self._weights(rows[chosen], present, lattices)
                trends = rows[np.ix_(chosen, present)] @ slopes
                distances = self.spread.distances(rows[chosen])[:, None] - len(absent)
                for hole, column in enumerate(absent):
                    count = self.spread.counts[None] * information[column]
                    factor, freedom = predictive(count, len(present), distances)
                    # With the weight on one kernel, the error is that between two rows: twice
                    # the data's variance. The slopes' own error comes on top.
                    doubt = repeats * max(2 - narrowing, 0) + factor - 1
                    scales = np.sqrt(variances[hole] * (1 + doubt / narrowing))
                    means = lattices[hole][0] + trends[:, hole, None]
                    columns = np.full(len(chosen), column)
                    yield Conditional(chosen, columns, weights[hole], means, scales, freedom)

    def _weights(
        self, rows: Array, present: Indices, lattices: Sequence[tuple[Array, sparse.csc_array]]
    ) -> tuple[list[Array], Array]:
        """Each row's weights on each lattice, and the chance that two draws share a kernel."""
        gathered = [np.empty((len(rows), len(nodes))) for nodes, _ in lattices]
        repeats = np.empty((len(rows), 1))
        for batch, weights in self._terms(rows, present):
            log_sum(weights, axis=1)
            totals = weights.sum(axis=1, keepdims=True)
            repeats[batch] = np.vecdot(weights, weights)[:, None] / totals**2
            by_center = np.ascontiguousarray(weights.T)
            for result, (_, sharing) in zip(gathered, lattices, strict=True):
                result[batch] = (sharing @ by_center).T / totals
        return gathered, repeats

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
        terms = None  # each batch overwrites the last, as fresh memory costs more than the product
        for batch in batches(len(rows), len(self.centers)):
            room = None if terms is None else terms[: batch.stop - batch.start]
            terms = np.matmul(left[batch], right, out=room)
            yield batch, terms


def _lattice(values: Array, step: float) -> tuple[Array, sparse.csc_array]:
    """Nodes `step` apart, and how each value is shared between two so that means stay exact."""
    below, part = np.divmod(values / step, 1)
    nodes, places = np.unique(np.column_stack([below, below + 1]).ravel(), return_inverse=True)
    shares = np.column_stack([1 - part, part]).ravel()
    return nodes * step, sparse.csc_array((shares, places, np.arange(0, len(shares) + 1, 2)))


def _surprise(weights: Array, whitened: Array) -> Array:
    """How far below a kernel's peak the log density of typical values for the holes would be."""
    weights /= weights.sum(axis=1, keepdims=True)
    variances = weights @ whitened**2 - (weights @ whitened) ** 2
    return np.asarray((1 + np.log1p(variances.clip(0))).sum(axis=1) / 2)
