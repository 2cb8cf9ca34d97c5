"""The exact kernel estimate: one Gaussian on every row, all of the same covariance."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy import sparse

from estimation.density.gaussians import Gaussians
from estimation.density.holes import by_pattern
from estimation.density.progress import Progress
from estimation.density.shape import (
    LOG_TAU,
    Conditional,
    Indices,
    Shape,
    batches,
    log_sum,
    predictive,
)
from estimation.numerics import Array

_NODES = 4  # to a kernel's standard deviation
_NEGLIGIBLE = -45.0  # 20,000 terms this far below the largest add less than its last digit
_TILE = 40.0  # the most standard deviations along two sides of a tile
_FLOOR = -350.0  # two factors this small still make a normal double
# Steps that leave points evenly over a square, however many are taken: from the plastic number.
_EVEN_STEPS = 1.324717957244746 ** -np.array([[1.0], [2.0]])


@dataclass(frozen=True, eq=False)
class Kernels:
    centers: Array
    covariance: Array
    spread: Gaussians  # the one Gaussian whose shape the kernels have

    def logpdf(self, rows: Array) -> Array:
        result = np.empty(len(rows))
        for group, present, _ in by_pattern(rows):
            for batch, terms in self._terms(rows[group], present):
                result[group[batch]] = _log_sums(terms)
            result[group] += self._log_peak(present)
        return result - float(np.log(len(self.centers)))

    def logpdf_on_grid(self, crossings: Array) -> Array:
        """`logpdf` at the (y, x, 2) crossings of even axes, with far fewer exponentials.

        Midway between P and Q, a kernel is the root of its values at those two, times a factor
        that all kernels share. So a tile of crossings is one matrix product of a row of Ps and a
        column of Qs.
        """
        size, both = len(crossings), np.arange(2)
        # From end to end, as the rounding in one step would grow along the axis.
        steps = (crossings[[0, -1], [-1, 0]] - crossings[0, 0]) / (size - 1)
        strides = steps @ self._whitening(both)
        tiles = math.ceil(size / min(max(_TILE // np.hypot(*strides.T).sum(), 1), 64))
        if (side := math.ceil(size / tiles)) < 6:
            return self.logpdf(crossings.reshape(-1, 2))
        offsets = np.arange(side) - (side - 1) / 2
        places = np.indices((tiles, tiles))[::-1].reshape(2, -1).T * side + (side - 1) / 2
        arms = 2 * offsets[:, None] * steps[:, None]
        ends = crossings[0, 0] + (places @ steps)[:, None, None] + arms
        sums, logs = np.empty((2, tiles**2, side, side))
        for batch, terms in self._terms(ends.reshape(-1, 2), both, 2 * side):
            terms = terms.reshape(-1, 2, side, len(self.centers))
            terms *= 0.5
            largest = terms.max(axis=-1)
            terms -= largest[..., None]
            np.exp(np.maximum(terms, _FLOOR, out=terms), out=terms)
            own = slice(batch.start // (2 * side), batch.stop // (2 * side))
            sums[own] = terms[:, 1] @ terms[:, 0].mT
            logs[own] = largest[:, 1, :, None] + largest[:, 0, None, :]
        across, upward = offsets[:, None] * strides[:, None]
        logs += np.log(sums) + ((across - upward[:, None]) ** 2).sum(axis=-1) / 2
        logs[sums < math.exp(_FLOOR - _NEGLIGIBLE)] = np.nan  # the floor shows in these
        whole = logs.reshape(tiles, tiles, side, side).swapaxes(1, 2).reshape(tiles * side, -1)
        result: Array = whole[:size, :size] + self._log_peak(both) - np.log(len(self.centers))
        if (lost := np.isnan(result)).any():
            result[lost] = self.logpdf(crossings[lost])
        return result.ravel()

    def at_any_width(self, rows: Array) -> Callable[[float], Array]:
        """`logpdf` of a few complete rows, given a multiple of this bandwidth."""
        every = np.arange(rows.shape[1])
        terms = np.vstack([batch.copy() for _, batch in self._terms(rows, every)])
        level = self._log_peak(every) - math.log(len(self.centers))
        return partial(_rescaled, terms, level, len(every))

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
        if list(columns) == list(range(len(self.covariance))):
            return self
        covariance = self.covariance[np.ix_(columns, columns)]
        return Kernels(self.centers[:, columns], covariance, self.spread.marginal(columns))

    def spread_evenly(self, count: int) -> Array:
        """Points of two columns that fall as draws would, but with less left to chance."""
        offsets = (self.centers - self.spread.means[0]) @ self._whitening(np.arange(2))
        order = np.argsort(np.vecdot(offsets, offsets), kind="stable")
        centers = self.centers[order[(2 * np.arange(count) + 1) * len(order) // (2 * count)]]
        shares, turns = (0.5 + _EVEN_STEPS * np.arange(count)) % 1
        angles = 2 * np.pi * turns
        noise = np.sqrt(-2 * np.log(shares)) * np.array([np.cos(angles), np.sin(angles)])
        return np.asarray(centers + (np.linalg.cholesky(self.covariance) @ noise).T)

    def conditionals(self, rows: Array, information: Array) -> Iterator[Conditional]:
        """Kernels are widened where few of them carry the weight, as those few may mislead."""
        narrowing = self._narrowing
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

    @cached_property
    def _narrowing(self) -> float:
        return float(self.covariance[0, 0] / self.spread.covariances[0, 0, 0])

    def _whitening(self, columns: Indices) -> Array:
        """What turns offsets in these columns into a kernel's standard units."""
        if len(columns) == len(self.covariance):  # this one outlasts a change of bandwidth
            return np.asarray(self.spread.whitening[0].T / math.sqrt(self._narrowing))
        return np.linalg.inv(np.linalg.cholesky(self.covariance[columns][:, columns])).T

    def _log_peak(self, columns: Indices) -> float:
        return float(np.log(self._whitening(columns).diagonal()).sum()) - len(columns) * LOG_TAU / 2

    def _terms(self, rows: Array, columns: Indices, run: int = 1) -> Iterator[tuple[slice, Array]]:
        """Minus half the squared distance from each row to each center. No batch splits a `run`."""
        whitening = self._whitening(columns)
        origin = self.centers[0, columns]  # among the centers, so that the squares below stay small
        # −|a − b|²/2 = a·b − |a|²/2 − |b|²/2, which is one matrix product.
        left, right = (np.ones((len(columns) + 2, len(each))) for each in (rows, self.centers))
        for factor, points, place in ((left, rows, -2), (right, self.centers, -1)):
            factor[:-2] = whitened = ((points[:, columns] - origin) @ whitening).T
            factor[place] = np.einsum("dr,dr->r", whitened, whitened) / -2
        terms = None  # each batch overwrites the last, as fresh memory costs more than the product
        for runs in batches(len(rows) // run, run * len(self.centers), fewest=max(8 // run, 1)):
            batch = slice(runs.start * run, runs.stop * run)
            room = None if terms is None else terms[: batch.stop - batch.start]
            terms = np.matmul(left.T[batch], right, out=room)
            yield batch, terms


def on_lattice(shape: Shape, crossings: Array) -> Array:
    """The log density at the crossings of one axis or of two of one length, x fastest."""
    if not isinstance(shape, Kernels) or crossings.shape[1] != 2:
        return shape.logpdf(crossings)
    return shape.logpdf_on_grid(crossings.reshape(math.isqrt(len(crossings)), -1, 2))


def _rescaled(terms: Array, level: float, dimensions: int, multiple: float) -> Array:
    return _log_sums(terms / multiple**2) + (level - dimensions * math.log(multiple))


def _log_sums(terms: Array) -> Array:
    """`log_sum` along each row. Narrow kernels leave few terms that are worth an exponential."""
    largest = terms.max(axis=1)
    terms -= largest[:, None]
    near = terms > _NEGLIGIBLE
    if terms.size > 2000 and np.count_nonzero(near) < terms.size / 2:
        places = np.flatnonzero(near)
        sums = np.bincount(places // terms.shape[1], np.exp(terms.ravel()[places]), len(terms))
    else:
        sums = np.exp(np.maximum(terms, -100, out=terms), out=terms).sum(axis=1)
    return np.asarray(np.log(sums) + largest)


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
