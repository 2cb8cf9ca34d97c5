"""The posterior of a population's centre and spread, as weighted nodes.

Spreads sit on Gauss–Legendre panels in u, where spread = unit · sinh(u): evenly near zero and
geometrically far from it. Each has a row of centres around its own peak, for the trapezoid rule.
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre

from estimation.distributions import Continuous
from estimation.errors import InputError
from estimation.inference.pooling.kind import Kind
from estimation.numerics import Array, Numbers

DEPTH = 14.0  # nodes this far below the greatest log weight are left out
ORDER = 8
ROOTS, ROOT_WEIGHTS = legendre.leggauss(ORDER)
_STRETCH = 4.0  # a row's nodes spread out beyond this many widths from its peak
_STEP = 0.9  # between a row's nodes, in widths
_PROBE = 5.0
_PRIOR_CUTS = (1e-6, 0.02, 0.5, 0.98, 1 - 1e-6)
# Standard errors between groups, past which doubles cannot follow a posterior; and the same where
# the spread is too small to show, as populations are then far narrower than any posterior.
_FARTHEST, _FARTHEST_IF_ALIKE = 1e13, 1e7


class Nodes(NamedTuple):
    """Populations as `a` and `b`, with weights that sum to 1. Rows of one spread are together."""

    a: Array
    b: Array
    weights: Array
    dilutions: Array  # what data count for, where a population stands for a narrower one
    centres: Array
    log_densities: Array  # of the centre within its row, up to a constant
    rows: Numbers  # which of the grid's rows have nodes
    starts: Numbers  # each one's first node
    middles: Numbers  # and the node at its peak


class Rows(NamedTuple):
    """For each spread, the peak of the centre's posterior: its place, width and log height."""

    spreads: Array
    peaks: Array
    widths: Array
    heights: Array


class Grid:
    """`spread` is a fixed value, a prior, or None for the flat prior."""

    def __init__(self, kind: Kind, spread: float | Continuous | None) -> None:
        self.kind, self._prior = kind, spread if isinstance(spread, Continuous) else None
        sizes = kind.sizes()
        # Groups with the same data are worked out once.
        data, known = kind.a + 1j * kind.b, sizes > 0
        distinct, places, self._repeats = np.unique(
            data[known], return_index=True, return_counts=True
        )
        self._a, self._b, self._sizes = distinct.real, distinct.imag, sizes[known][places]
        self._own = kind.peak(self._a + kind.pad[0], self._b + kind.pad[1])
        first, second = kind.statistics(self._own)
        self._at_own = float((self._a * first + self._b * second) @ self._repeats)
        self.unit = float(sizes.sum() ** -0.5)  # the spread that all the data together can just see
        self._check_gaps(_FARTHEST)
        self.edges: Array | None = None
        if spread is None or self._prior:
            self.edges = self._find_edges()
            spreads, self._log_prior = self._lay_spreads(self.edges)
        else:
            spreads, self._log_prior = np.array([spread]), np.zeros(1)
        self.rows = self.climb(spreads)
        if spreads.min() < self.unit:
            self._check_gaps(_FARTHEST_IF_ALIKE)

    def _check_gaps(self, most: float) -> None:
        kind, gaps = self.kind, self._own - self._own[self._sizes.argmax()]
        if (abs(gaps) > most * kind.width(self._a + kind.pad[0], self._b + kind.pad[1])).any():
            raise InputError(
                f"These groups are more than 10^{math.log10(most):.0f} standard errors apart, "
                "which is too far to pool. Compare them without pooling.",
                "pooling",
            )

    def _log_posterior(self, centres: Array, spreads: Array) -> Array:
        """Up to a constant, and without the spread's prior."""
        kind = self.kind
        a, b = kind.member(centres, spreads)
        logs = kind.log_area(a[..., None] + self._a, b[..., None] + self._b) @ self._repeats
        logs -= kind.log_area(a, b) * self._repeats.sum() + self._at_own
        if (large := np.isnan(logs)).any():
            logs[large] = self._careful(*(each[large, None] for each in (a, b, centres)))
        return np.asarray(logs + kind.log_centre_prior(centres))

    def _along(self, rows: Numbers, centres: Array) -> Array:
        """The log posterior at centres of these rows, less the height of the row's peak."""
        spreads, peaks, widths, heights = (each[rows] for each in self.rows)
        if self.kind.smooth == math.inf:  # a bell, whose shape a great height would round away
            return np.asarray(((centres - peaks) / widths) ** 2 / -2)
        return np.asarray(self._log_posterior(centres, spreads) - heights)

    def _careful(self, a: Array, b: Array, centres: Array) -> Numbers:
        """The data's log evidence under each population, however large its numbers."""
        # Bayes' rule gives each group's evidence at any point; at this one no term is large.
        kind, new_a, new_b = self.kind, a + self._a, b + self._b
        point = kind.peak(new_a, new_b)
        logs = kind.rise(a, b, centres, point - centres)
        logs += kind.rise(self._a, self._b, self._own, point - self._own)
        logs += kind.height(a, b) - kind.height(new_a, new_b)
        return logs @ self._repeats

    def climb(self, spreads: Array) -> Rows:
        """Newton's method in every row at once, from a weighted pooling of the data."""
        kind = self.kind
        # Beyond these bounds nothing changes that a double could show.
        spreads = np.clip(spreads, 1e-5 * self.unit, max(1e6 * kind.smooth, self.unit))
        shares = self._repeats / (1 + self._sizes * spreads[:, None] ** 2)
        pad = (shares / self._repeats).max(axis=1)
        a, b = shares @ self._a + kind.pad[0] * pad, shares @ self._b + kind.pad[1] * pad
        peaks, widths = kind.peak(a, b), np.minimum(kind.width(a, b), kind.smooth)
        if kind.smooth == math.inf:  # for means, that pooling is the peak
            return Rows(spreads, peaks, widths, self._log_posterior(peaks, spreads))
        heights, active = np.empty_like(peaks), np.arange(len(peaks))
        for _ in range(60):
            width = widths[active]
            centres = peaks[active] + np.outer([-1, 0, 1], width)
            before, at, after = self._log_posterior(centres, spreads[active])
            slope = (after - before) / (2 * width)
            bend = np.maximum((2 * at - before - after) / width**2, (2 * kind.smooth) ** -2)
            step = np.clip(slope / bend, -2 * kind.smooth, 2 * kind.smooth)
            heights[active] = at + step * (slope - bend * step / 2)
            peaks[active] += step
            widths[active] = bend**-0.5
            # On a straight slope the step and the width are both at their limit, and equal.
            arrived = abs(step) < np.minimum(0.99 * widths[active], 2 * width)
            active = active[~arrived]
            if not len(active):
                break
        return Rows(spreads, peaks, widths, heights)

    def spread_at(self, u: Array) -> Array:
        return np.asarray(self.unit * np.sinh(u))

    def _find_edges(self) -> Array:
        """Panels over the values of u that have any weight."""
        kind, prior = self.kind, self._prior
        # Past the widest gap between groups, the posterior falls at least as 1 / spread².
        widest = max(min(np.ptp(self._own), 10 * kind.smooth), self._sizes.min() ** -0.5)
        if math.isfinite(kind.smooth):
            widest = max(min(widest, 100), 1)
        low, high = 0.0, math.asinh(3e5 * widest / self.unit)
        cuts = corners = np.array([])
        if prior:
            lost = float(prior.cdf(0.0))
            marks = [prior.quantile(lost + (1 - lost) * share) for share in _PRIOR_CUTS]
            cuts = np.arcsinh(np.clip(marks, 0, 1e25 * self.unit) / self.unit)
            corners = np.arcsinh(np.array(prior.bends) / self.unit)
            low, top = np.arcsinh(np.maximum(prior.support, 0) / self.unit)
            high = min(max(high, cuts[-1]), top)
        for _ in range(12):
            edges = np.linspace(low, high, 13)
            edges = np.union1d(edges, cuts[(cuts > low) & (cuts < high)])
            u = (edges[1:] + edges[:-1]) / 2
            rows = self.climb(self.spread_at(u))
            logs = rows.heights + np.log(rows.widths * np.cosh(u))
            if prior:
                logs += prior.logpdf(self.spread_at(u))
            # A cell counts by its mass, so that a long low stretch is kept beside a spike.
            masses = logs + np.log(np.diff(edges))
            first, last = np.flatnonzero(masses >= masses.max() - DEPTH)[[0, -1]]
            span = high - low
            low, high = np.concatenate([[low], u, [high]])[[first, last + 2]]
            if high - low > 0.45 * span:
                break
        edges = np.linspace(low, high, max(3, math.ceil((high - low) / 2)) + 1)
        inner = np.concatenate([cuts, corners])
        return np.union1d(edges, inner[(inner > low) & (inner < high)])

    def _lay_spreads(self, edges: Array) -> tuple[Array, Array]:
        """The spreads, and the log of the prior probability that each stands for."""
        halves = np.diff(edges)[:, None] / 2
        u = edges[:-1, None] + halves * (ROOTS + 1)
        spreads, logs = self.spread_at(u), np.log(halves * ROOT_WEIGHTS * self.unit * np.cosh(u))
        if self._prior:
            logs += self._prior.logpdf(spreads)
            # Each panel is given its exact mass, which the nodes miss beside a pole.
            exact, found = np.diff(self._prior.cdf(self.spread_at(edges))), np.exp(logs).sum(axis=1)
            known = (exact > 1e-8) & (found > 0)
            logs[known] += np.log(exact[known] / found[known])[:, None]
        return spreads.ravel(), np.maximum(logs.ravel(), -1e300)

    @cached_property
    def _falls(self) -> Array:
        """How far each row's log posterior has fallen, `_PROBE` widths below and above its peak."""
        probes = self.rows.peaks + np.outer([-_PROBE, _PROBE], self.rows.widths)
        return np.maximum(-self._along(slice(None), probes), 1e-9)

    @cached_property
    def coarse(self) -> Nodes:
        """Enough nodes to average anything that the groups have in common, such as a ranking."""
        return self.with_step(_STEP)

    def with_step(self, step: float) -> Nodes:
        """Nodes whose centres are this many widths apart."""
        steps = step * np.minimum(1, 0.7 * self.kind.smooth / self.rows.widths)
        return self._lay(self.rows.spreads, steps, np.full_like(steps, _STRETCH), self._log_prior)

    @cached_property
    def fine(self) -> Nodes:
        """Nodes so close that their populations overlap, as a smooth density needs.

        That would take ever more as the spread falls, so spreads too small to show are raised to
        the least that does, which widens an interval by less than 10⁻³. The data are diluted as
        much as the population is, so that no mean moves.
        """
        kind, (spreads, peaks, widths, _) = self.kind, self.rows
        spreads, log_prior = np.maximum(spreads, 0.03 * self.unit), self._log_prior.copy()
        if (raised := np.count_nonzero(self.rows.spreads < spreads)) > 1:
            log_prior[raised - 1] = np.logaddexp.reduce(log_prior[:raised])
            log_prior[: raised - 1] = -np.inf
        members = kind.member(peaks + np.outer([-3, 3], widths), spreads)
        gaps = np.minimum(1.2 * kind.width(*members).min(axis=0), 0.6 * kind.smooth)
        steps = np.clip(gaps / widths, 0.008, _STEP)
        stretches = np.where(gaps < 0.6 * kind.smooth, _STRETCH * _STEP / steps, _STRETCH)
        return self._lay(spreads, steps, stretches, log_prior)

    def _lay(self, spreads: Array, steps: Array, stretches: Array, log_prior: Array) -> Nodes:
        _, peaks, widths, heights = self.rows
        log_peaks = (heights - heights.max()) + log_prior
        logs = log_peaks + np.log(widths)
        depths = DEPTH + logs - logs.max()
        kept, depths = np.flatnonzero(depths > -2), np.maximum(depths, 4)
        if not len(kept):
            raise InputError("These groups, and this spread, are too extreme to be pooled.")
        # Beyond a probe the log posterior falls at least linearly.
        shares = np.maximum(depths / self._falls, np.sqrt(2 * depths) / _PROBE)
        # A probe on a plateau has hardly fallen, and would send nodes where no formula holds.
        room = abs(np.subtract.outer(self.kind.centres, peaks)) / widths
        reaches = np.minimum(_PROBE * shares, room)
        down, up = np.rint(stretches * np.arcsinh(reaches / stretches) / steps)[:, kept]
        counts = (down + up + 1).astype(int)
        starts, row = counts.cumsum() - counts, np.repeat(kept, counts)
        t = (np.arange(len(row)) - np.repeat(starts + down, counts)) * (steps / stretches)[row]
        centres = peaks[row] + (widths * stretches)[row] * np.sinh(t)
        log_densities = self._along(row, centres)
        logs = log_densities + np.log((widths * steps)[row] * np.cosh(t)) + log_peaks[row]
        weights = np.exp(np.maximum(logs - logs.max(), -200))
        middles = starts + down.astype(int)
        # A node past a cliff has no weight, and its own numbers could overflow.
        safe = np.where(weights > 1e-13, centres, peaks[row])
        a, b = self.kind.member(safe, spreads[row])
        weights, dilutions = weights / weights.sum(), (self.rows.spreads / spreads)[row] ** 2
        return Nodes(a, b, weights, dilutions, centres, log_densities, kept, starts, middles)
