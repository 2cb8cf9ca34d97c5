"""A weighted sum of one or more Gaussians."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from estimation.density.holes import Block, blocks
from estimation.density.progress import Progress
from estimation.density.shape import LOG_TAU, Conditional, log_sum, predictive
from estimation.numerics import Array


class Completed(NamedTuple):
    """A block of rows as each component sees it. The first axis is the component."""

    offsets: Array  # (k, d, rows) from the mean, with each hole at its conditional mean
    uncertainty: Array  # (k, patterns, holes, holes): the conditional covariance
    distances: Array  # (k, rows): squared Mahalanobis distance of the observed values
    shares: Array  # (k, rows): the probability that the row came from the component
    logpdf: Array  # (rows,)


@dataclass(frozen=True, eq=False)
class Gaussians:
    counts: Array  # the rows behind each component
    means: Array
    covariances: Array
    borrowed: Array  # rows' worth of each covariance that came from elsewhere

    @property
    def weights(self) -> Array:
        return np.asarray(self.counts / self.counts.sum())

    @cached_property
    def whitening(self) -> Array:
        return np.asarray(np.linalg.inv(np.linalg.cholesky(self.covariances)), dtype=float)

    @cached_property
    def _log_peaks(self) -> Array:
        logs = np.log(self.whitening.diagonal(axis1=1, axis2=2)) - LOG_TAU / 2
        return np.asarray(logs.sum(axis=1, keepdims=True))

    def complete(self, block: Block) -> Completed:
        offsets = block.values - self.means[:, :, None]
        log_peaks = self._log_peaks
        uncertainty: Array = np.empty((len(self.counts), 1, 0, 0))
        if block.holes:
            # In terms of the precision matrix, only its part among the holes needs inverting.
            precisions = self.whitening.mT @ self.whitening
            among = precisions[:, block.patterns[:, :, None], block.patterns[:, None, :]]
            # Through its root: across collinear columns, a plain inverse is too rough for EM.
            root = np.asarray(np.linalg.inv(np.linalg.cholesky(among)), dtype=float)
            uncertainty = root.mT @ root
            log_volumes = (np.log(root.diagonal(axis1=2, axis2=3)) + LOG_TAU / 2).sum(axis=2)
            log_peaks = log_peaks + log_volumes[:, block.pattern]
            columns, rows = block.patterns[block.pattern], np.arange(len(block.rows))[:, None]
            offsets[:, columns, rows] = 0
            pulls = (precisions @ offsets)[:, columns, rows]
            roots = root[:, block.pattern]
            halfway = np.einsum("krab,krb->kra", roots, pulls)
            offsets[:, columns, rows] = -np.einsum("krba,krb->kra", roots, halfway)
        whitened = self.whitening @ offsets
        distances = np.einsum("kdr,kdr->kr", whitened, whitened)
        terms = np.log(self.weights)[:, None] + log_peaks - distances / 2
        logpdf = log_sum(terms, axis=0)
        return Completed(offsets, uncertainty, distances, terms / terms.sum(axis=0), logpdf)

    def logpdf(self, rows: Array) -> Array:
        result = np.empty(len(rows))
        for block in blocks(rows):
            result[block.rows] = self.complete(block).logpdf
        return result

    def distances(self, rows: Array) -> Array:
        """The squared Mahalanobis distance to the nearest component. A hole adds a typical 1."""
        result = np.empty(len(rows))
        for block in blocks(rows):
            result[block.rows] = self.complete(block).distances.min(axis=0) + block.holes
        return result

    def left_out(self, rows: Array, progress: Progress) -> Array:
        """Takes each row's share back out of every weight, mean and covariance.

        The covariance changes by rank one, so the Sherman–Morrison formula gives the new distance.
        """
        result, done = np.empty(len(rows)), 0
        counts, divisors = self.counts[:, None], (self.counts + self.borrowed)[:, None]
        for block in blocks(rows):
            _, _, distances, shares, _ = self.complete(block)
            survives = counts - shares > 0.5  # a component made of this row alone goes with it
            shares = np.where(survives, shares, 0)
            stretch, shrink = counts / (counts - shares), 1 - shares / divisors
            squeeze = np.maximum(1 - shares * stretch * distances / divisors, 1e-15)
            log_peaks = self._log_peaks + (rows.shape[1] * np.log(shrink) - np.log(squeeze)) / 2
            distances = stretch**2 * shrink * distances / squeeze + block.holes
            terms = np.log((counts - shares) / (counts.sum() - 1)) + log_peaks - distances / 2
            result[block.rows] = log_sum(np.where(survives, terms, -np.inf), axis=0)
            done += len(block.rows)
            progress(done / len(rows))
        return result

    def marginal(self, columns: Sequence[int]) -> "Gaussians":
        covariances = self.covariances[:, columns][:, :, columns]
        return replace(self, means=self.means[:, columns], covariances=covariances)

    def draw(self, count: int, random: np.random.Generator) -> Array:
        chosen = random.choice(len(self.means), count, p=self.weights)
        noise = random.standard_normal((count, self.means.shape[1], 1))
        return np.asarray(
            self.means[chosen] + (np.linalg.cholesky(self.covariances)[chosen] @ noise)[..., 0]
        )

    def conditionals(self, rows: Array, information: Array) -> Iterator[Conditional]:
        for block in blocks(rows):
            offsets, uncertainty, distances, shares, _ = self.complete(block)
            for hole, columns in enumerate(block.patterns[block.pattern].T):
                means = self.means[:, columns] + offsets[:, columns, np.arange(len(columns))]
                counts = np.outer(self.counts, information[columns]) + self.borrowed[:, None]
                factor, freedom = predictive(counts, rows.shape[1] - block.holes, distances)
                scales = np.sqrt(factor * uncertainty[:, block.pattern, hole, hole])
                yield Conditional(block.rows, columns, shares.T, means.T, scales.T, freedom.T)


def one_gaussian(count: float, mean: Array, covariance: Array) -> Gaussians:
    return Gaussians(np.array([float(count)]), mean[None], covariance[None], np.zeros(1))
