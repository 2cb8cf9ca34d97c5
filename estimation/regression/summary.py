"""All that a regression needs of its rows: the triangle of a QR decomposition.

Three sets of coefficients describe one curve. Those of the *basis* are the ones that arithmetic
can be trusted with. Those of the *terms*, the user's columns or powers, are reported. The
*standard* ones, of the terms scaled to unit standard deviation, carry the prior.
"""

import math
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.polynomial import chebyshev

from estimation.fields import SMALLEST
from estimation.numerics import Array, Numbers

BLOCK = 4096  # rows at a time, which stay in the processor's cache
_EPSILON = float(np.finfo(float).eps)
_LEAST_NOISE = 0.1  # of y's standard deviation, where the data cannot show the noise


@dataclass(frozen=True, eq=False)
class Basis:
    """Shifted columns; for a polynomial, Chebyshev polynomials over the range of x."""

    degree: int
    center: Array
    reach: float
    origin: float  # of y

    @classmethod
    def around(cls, x: Array, y: Array, degree: int) -> Self:
        if degree == 1:
            return cls(1, x[0], 1.0, float(y[0]))
        low, high = float(x.min()), float(x.max())
        reach = (high - low) / 2 or abs(high) or 1.0
        return cls(degree, np.array([(low + high) / 2]), reach, float(y[0]))

    @property
    def size(self) -> int:
        return len(self.center) * self.degree

    def __call__(self, x: Array) -> Array:
        if self.degree == 1:
            return np.asarray(x - self.center, float)
        terms = chebyshev.chebvander((x[:, 0] - self.center) / self.reach, self.degree)
        return np.asarray(terms[:, 1:], float)

    def triangle(self, x: Array, y: Array) -> Array:
        """R in the QR decomposition of the columns 1, the basis and y."""
        from scipy.linalg.lapack import dgeqrf  # here, to keep `import estimation` quick

        width = self.size + 2
        triangle = np.zeros((width, width))
        for start in range(0, len(y), BLOCK):
            rows = slice(start, start + BLOCK)
            block = np.empty((width + len(y[rows]), width), order="F")
            block[:width] = triangle
            block[width:, 0] = 1
            block[width:, 1:-1] = self(x[rows])
            block[width:, -1] = y[rows] - self.origin
            # Below the diagonal the zeros stay, as no reflection has a part there.
            triangle = dgeqrf(block, overwrite_a=True)[0][:width].copy()
        return triangle

    def terms(self) -> tuple[Array, Array, Array]:
        """Each term as a constant and a column of weights on the basis, and the unit it is in."""
        if self.degree == 1:
            return self.center, *_unchanged(self.size)
        unit = abs(self.center[0]) + self.reach
        weights = np.zeros((self.size + 1, self.size))
        power = np.ones(1)
        for column in range(self.size):
            power = chebyshev.chebmul(power, [self.center[0] / unit, self.reach / unit])
            weights[: len(power), column] = power
        return weights[0], weights[1:], unit ** np.arange(1.0, self.size + 1)


@cache
def _unchanged(size: int) -> tuple[Array, Array]:
    return np.eye(size), np.ones(size)


class Axes(NamedTuple):
    """What a step in each of some coordinates adds to the coefficients."""

    basis: Array
    terms: Array


class Spectrum(NamedTuple):
    """The singular value decomposition of the standard design, with zeros for what it lacks."""

    values: Array
    target: Array
    directions: Array


class Summary:
    """With basis coefficients c, the squared error is `residual` + |`factor` c − `target`|².

    `factor` has a row for each direction that the data determine, and `blind` a column for each
    of the others.
    """

    def __init__(self, basis: Basis, triangle: Array, size: int) -> None:
        from scipy.linalg.lapack import dtrtri

        self.basis, self.size = basis, size
        means = triangle[0, 1:] / triangle[0, 0]
        self.basis_means, self.mean = means[:-1], basis.origin + float(means[-1])
        self.factor, self.target = triangle[1:-1, 1:-1], triangle[1:-1, -1]
        self.residual = float(triangle[-1, -1]) ** 2
        self.total = self.residual + float(self.target @ self.target)

        constants, self._weights, self.units = basis.terms()
        self.term_means = constants + self.basis_means.dot(self._weights)
        terms = self.factor.dot(self._weights)
        self._spreads = np.sqrt(np.vecdot(terms.T, terms.T) / size)
        blur = 4 * _EPSILON * abs(self.term_means)
        self.varies = self._spreads > blur

        # How far rounding, of the data and of the arithmetic, can have moved each column.
        if basis.degree == 1:
            rounding = blur + 50 * _EPSILON * self._spreads + ~self.varies
        else:
            rounding = np.full(basis.size, 50 * _EPSILON)
        self._rounding = rounding * math.sqrt(size * basis.size)
        inverse, singular = dtrtri(self.factor) if basis.size else (self.factor, 0)
        self.blind = np.empty((basis.size, 0))
        if singular or not sum(self._rounding.dot(abs(inverse)).tolist()) < 1:
            inverse = self._drop_blind_directions()
        self.least_squares = Axes(inverse, self.as_terms(inverse))
        self.freedom = size - 1 - len(self.target)

    def _drop_blind_directions(self) -> Array:
        left, values, right = np.linalg.svd(self.factor / self._rounding)
        rank = min(int((values > 1).sum()), self.size - 1)
        target = left.T @ self.target
        self.factor, self.target = left[:, :rank].T @ self.factor, target[:rank]
        self.residual += float(target[rank:] @ target[rank:])
        directions: Array = (right / self._rounding).T
        self.blind = directions[:, rank:]
        return np.asarray(directions[:, :rank] / values[:rank])

    def as_terms(self, coefficients: Array) -> Array:
        """Columns of basis coefficients, as coefficients of the terms."""
        if self.basis.degree == 1:
            return coefficients
        return np.linalg.solve(self._weights, coefficients).astype(float)

    @cached_property
    def spreads(self) -> Array:
        """Each term's standard deviation; infinite for a constant one, to hold it at zero."""
        return np.where(self.varies, self._spreads, np.inf)

    @property
    def unique(self) -> bool:
        """Whether one curve alone has the least squared error."""
        return not self.blind.size

    @property
    def determined(self) -> list[bool]:
        """For the intercept and each term, whether all least-squares fits agree on it."""
        if self.unique:
            return [True] * (self.basis.size + 1)
        steps = self.as_terms(np.diag(1 / self._rounding))
        whole, blind = (
            np.abs(self.with_intercept(each)).max(axis=1)
            for each in (steps, self.as_terms(self.blind))
        )
        return list(blind <= 1e-10 * whole)

    def with_intercept(self, terms: Array) -> Array:
        """Changes to the terms' coefficients, below the change that they make to the intercept."""
        return np.concatenate([-self.term_means[None].dot(terms), terms])

    @cached_property
    def standard(self) -> Axes:
        return Axes(self._weights / self.spreads, np.diag(1 / self.spreads))

    @cached_property
    def design(self) -> Array:
        """`factor`, for standard coefficients."""
        return self.factor @ self.standard.basis

    @cached_property
    def spectrum(self) -> Spectrum:
        left, values, right = np.linalg.svd(self.design)
        lacking = np.zeros(self.basis.size - len(values))
        return Spectrum(np.append(values, lacking), np.append(self.target @ left, lacking), right.T)

    @property
    def exact(self) -> bool:
        """Whether a curve passes through every point, as far as rounding lets one tell."""
        return self.freedom == 0 or self.residual <= self._rounding_error

    @property
    def _rounding_error(self) -> float:
        squares = self.size * self.mean**2 + 400 * self.total
        return max(_EPSILON**2 * squares, SMALLEST**2 * (self.total == 0))

    @property
    def least_noise(self) -> float:
        """With no row to spare, the size below which the noise is taken to be unlikely."""
        return _LEAST_NOISE * math.sqrt(self.total / self.size)

    @cached_property
    def unexplained(self) -> float:
        """`residual`, kept from zero, where an unknown noise would have no proper posterior."""
        floor = 0.0 if self.freedom else self.least_noise**2
        return max(self.residual, floor, self._rounding_error)

    @cached_property
    def standard_mle(self) -> Array:
        """Where there are many, one of them."""
        return np.asarray(self.least_squares.terms @ self.target * self._spreads)

    def excess(self, standard: Array) -> Numbers:
        """How far the squared error of standard coefficients exceeds the least."""
        return np.square(standard @ self.design.T - self.target).sum(axis=-1)
