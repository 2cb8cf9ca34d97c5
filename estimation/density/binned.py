"""The kernel estimate of one long column, with close values merged."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from estimation.density.progress import Progress
from estimation.density.shape import LOG_TAU, Conditional, batches, log_sum
from estimation.numerics import Array

_BINS = 32  # to a bandwidth; the error at the peak is at most 1 / (8 · 32²), about 0.01%
_REACH = 7 * _BINS  # bins on each side of a point; farther ones add nothing beside nearer ones
_FEW = 4096


class BinnedKernels:
    """Each bin's values stand at their mean, so ties and lone values are exact.

    Only occupied bins are kept, so a far outlier costs neither time nor accuracy.
    """

    def __init__(self, ordered: Array, bandwidth: float) -> None:
        bins = ordered * (_BINS / bandwidth)
        np.floor(bins, out=bins)
        starts = np.append(0, np.flatnonzero(bins[1:] != bins[:-1]) + 1)
        self._bandwidth = bandwidth
        self._count = len(ordered)
        self._counts = np.diff(starts, append=len(ordered))
        self._nodes = np.add.reduceat(ordered, starts) / self._counts / bandwidth
        self._log_peak = -float(np.log(bandwidth)) - LOG_TAU / 2

    def logpdf(self, rows: Array) -> Array:
        present, result = ~np.isnan(rows[:, 0]), np.zeros(len(rows))
        sums = self._interpolated(rows[present, 0] / self._bandwidth)
        result[present] = sums + (self._log_peak - np.log(self._count))
        return result

    def left_out(self, rows: Array, progress: Progress) -> Array:
        places = rows[:, 0] / self._bandwidth
        others = np.expm1(self._interpolated(places))
        progress(0.8)
        # Subtracting its own kernel leaves nothing but error of a value that stands apart.
        apart = others < 0.5
        sums = np.log(others, where=~apart, out=others)
        sums[apart] = self._log_sums(places[apart], skip_own=True)
        return np.asarray(sums + (self._log_peak - np.log(self._count - 1)))

    def marginal(self, columns: Sequence[int]) -> "BinnedKernels":
        return self

    def conditionals(self, rows: Array, information: Array) -> Iterator[Conditional]:
        weights, means = self._counts[None] / self._count, self._nodes[None] * self._bandwidth
        scales, freedom = np.full((1, 1), self._bandwidth), np.full((1, 1), self._count - 1.0)
        for row in np.argwhere(np.isnan(rows[:, 0])):
            yield Conditional(row, np.zeros_like(row), weights, means, scales, freedom)

    def _interpolated(self, places: Array) -> Array:
        if len(places) <= _FEW:
            return self._log_sums(places)
        below = np.unique(np.floor(places * _BINS))
        knots = np.union1d(below, below + 1) / _BINS
        return np.interp(places, knots, self._log_sums(knots))

    def _log_sums(self, places: Array, skip_own: bool = False) -> Array:
        """log Σ exp(−distance² / 2) over the values, for places measured in bandwidths."""
        span = min(2 * _REACH, len(self._nodes))
        nodes = sliding_window_view(self._nodes, span)
        log_counts = sliding_window_view(np.log(self._counts), span)
        first = (np.searchsorted(self._nodes, places) - _REACH).clip(0, len(nodes) - 1)
        result = np.empty(len(places))
        for batch in batches(len(places), span):
            squares = (nodes[first[batch]] - places[batch, None]) ** 2
            if skip_own:
                squares[np.arange(len(squares)), squares.argmin(axis=1)] = np.inf
            result[batch] = log_sum(log_counts[first[batch]] - squares / 2, axis=1)
        return result
