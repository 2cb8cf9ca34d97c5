"""A stand-in for a density that is dear to evaluate, and will be evaluated many times."""

import numpy as np

from estimation.distributions.continuous import Continuous
from estimation.numerics import Array, Numbers
from estimation.numerics.edges import points
from estimation.numerics.mesh import Antiderivative, Mesh, resolve


class Tabulated:
    """Polynomials that match a density and its CDF, to about 10^-10 of the mass."""

    def __init__(self, exact: Continuous) -> None:
        mesh, masses = resolve(exact.edges, exact.masses, tails=True)
        self.edges, self.lumps = mesh.edges, exact.lumps
        self._integral = Antiderivative(mesh, masses, 0, masses.sum())

    def pdf(self, x: Numbers, origin: Numbers = 0.0) -> Numbers:
        return np.maximum(self._integral.slope(x, origin), 0)

    def masses(self, mesh: Mesh) -> Array:
        masses: Array = self.pdf(mesh.offsets, mesh.origins) * mesh.weights
        return masses

    def cdf(self, x: Numbers, origin: Numbers = 0.0) -> Numbers:
        below = self._integral(x, origin)
        where = points(origin, x).reshape(np.shape(below))
        for place, mass, side, _ in self.lumps:
            below = below + mass * (where > place if side > 0 else where >= place)
        return below
