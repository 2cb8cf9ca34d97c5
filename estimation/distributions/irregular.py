"""Densities with no formula for their modes: several peaks, kinks and jumps are all possible."""

from functools import cached_property

import numpy as np

from estimation.distributions.continuous import Continuous
from estimation.numerics import Array, edges
from estimation.numerics.edges import SLIVER
from estimation.numerics.mesh import Mesh
from estimation.numerics.peaks import turning_points

_TIE = 1e-9  # log densities this close are taken as equal


class Irregular(Continuous):
    @cached_property
    def _turning_points(self) -> tuple[list[complex], list[complex]]:
        mesh = Mesh(self.edges)
        probes = edges.points(mesh.origins, mesh.offsets[:, ::2]).ravel()
        return turning_points(self.slope, probes, self.support, self.bends)

    @cached_property
    def modes(self) -> tuple[float, ...]:
        if self.lumps:
            return tuple(sorted({lump.place for lump in self.lumps}))
        # A jump can be the highest point without the slope changing its sign.
        sides = [complex(bend, side * SLIVER) for bend in self.bends for side in (-1, 1)]
        ends = [complex(self.support[0], SLIVER), complex(self.support[1], -SLIVER)]
        with np.errstate(all="ignore"):
            sides = [
                side
                for side in sides + [end for end in ends if np.isfinite(end)]
                if self.slope(np.float64(side.imag), side.real) * side.imag <= 0
            ]
        candidates = np.array([*self._turning_points[0], *sides])
        heights = self.logpdf(candidates.imag, candidates.real)
        best = np.unique(candidates[heights >= heights.max() - _TIE].real)
        between = self.logpdf((best[:-1] + best[1:]) / 2)
        return () if (between >= heights.max() - _TIE).any() else tuple(best.tolist())

    @cached_property
    def grid(self) -> Array:
        peaks, dips = self._turning_points
        x = edges.subdivide(self.edges.real, 8)
        beside = [np.nextafter(self.bends, way) for way in (-np.inf, np.inf)]
        features = np.concatenate([np.real([*peaks, *dips]), *beside])
        # The density at a jump itself is a convention; what counts is on either side of it.
        inner = np.union1d(x, features[(features > x[0]) & (features < x[-1])])
        return np.setdiff1d(inner, self.bends)
