"""Densities with no formula for their modes: several peaks, kinks and jumps are all possible."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from estimation.distributions.continuous import Continuous
from estimation.numerics import Array, edges
from estimation.numerics.edges import SLIVER, Edges, LogDensity
from estimation.numerics.mesh import Mesh
from estimation.numerics.peaks import turning_points

_TIE = 1e-9  # log densities this close are taken as equal


class Irregular(Continuous):
    _known_peaks: Sequence[complex] = ()

    @cached_property
    def _turning_points(self) -> tuple[list[complex], list[complex]]:
        mesh = Mesh(self.edges)
        probes = edges.points(mesh.origins, mesh.offsets[:, ::2]).ravel()
        return turning_points(self.slope, probes, self.support, self.bends, self._known_peaks)

    @property
    def single_peak(self) -> bool:
        return len(self._turning_points[0]) < 2

    @cached_property
    def modes(self) -> tuple[float, ...]:
        if self.lumps:
            return tuple(sorted({lump.place for lump in self.lumps}))
        candidates = np.concatenate([self._turning_points[0], self._high_sides(self.logpdf)])
        heights = self.logpdf(candidates.imag, candidates.real)
        best = np.unique(candidates[heights >= heights.max() - _TIE].real)
        between = self.logpdf((best[:-1] + best[1:]) / 2)
        return () if (between >= heights.max() - _TIE).any() else tuple(best.tolist())

    def _high_sides(self, log_density: LogDensity) -> Edges:
        """The sides of ends and bends that nothing beside them tops: at a jump, no slope turns."""
        corners = [*self.bends, *filter(math.isfinite, self.support)]
        sides: Edges = np.add.outer([-SLIVER * 1j, SLIVER * 1j], corners)
        heights = log_density(sides.imag, sides.real)
        with np.errstate(all="ignore"):
            falls = self.slope(sides.imag, sides.real) * np.sign(sides.imag) <= 0
        return np.extract(falls & (falls[::-1] | (heights > heights[::-1] + _TIE)), sides)

    def _quantile(self, probability: float) -> float:
        # Across a deep valley the CDF is level to the last digit.
        found = super()._quantile(probability)
        if self._is_sparse(self.pdf(found), probability):
            for dip in self._turning_points[1]:
                if abs(self.cdf(dip.real) - probability) < 1e-14:
                    return dip.real
        return found

    def _is_sparse(self, density: float, probability: float) -> bool:
        return density * self.bulk[1] < 1e-7 * min(probability, 1 - probability)

    @cached_property
    def grid(self) -> Array:
        peaks, dips = self._turning_points
        x = self._between_edges
        left, right = (np.nextafter(self.bends, way) for way in (-np.inf, np.inf))
        features = np.concatenate([np.real([*peaks, *dips]), left, right])
        low, high = np.clip(np.nextafter(x[[0, -1]], [-np.inf, np.inf]), *self.support)
        x = np.union1d(x, features[(features >= low) & (features <= high)])
        if not self.bends:
            return x
        # At a jump itself the two sides can add up, which is no peak. A spike there rises further.
        below, at, above = self.logpdf([left, self.bends, right])
        return np.setdiff1d(x, np.extract(at <= np.maximum(below, above) + 1, self.bends))
