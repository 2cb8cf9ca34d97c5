"""The numbers of a regression: MLE, MAP and posterior."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from estimation.errors import InputError, quoted
from estimation.inference.estimate import Estimate
from estimation.numerics import Array
from estimation.regression import posterior
from estimation.regression.data import Rows
from estimation.regression.lattice import DRAFT, FINE, SPARSE
from estimation.regression.penalties import Peak, Penalty, Ridge
from estimation.regression.posterior import LeastSquares, Mixed


class Loss(NamedTuple):
    error: float
    penalty: float


class LinearFit:
    """A `draft` integrates more coarsely, which is enough to draw."""

    def __init__(
        self,
        rows: Rows,
        degree: int,
        penalty: Penalty | None,
        sigma: float | None,
        level: float,
        draft: bool = False,
    ) -> None:
        self.rows, self.degree, self.penalty = rows, degree, penalty
        self.sigma, self.level, self.draft = sigma, level, draft
        self.summary = rows.summary(degree)
        self.names = ("intercept", *rows.terms(degree))
        self._units = np.concatenate([[1.0], self.summary.units])

    @cached_property
    def some_mle(self) -> Array:
        """The MLE; where there are many, one of them."""
        return self._in_units(self.summary.least_squares.terms @ self.summary.target)

    @property
    def mle(self) -> Array | None:
        return self.some_mle if self.summary.unique else None

    @cached_property
    def peaks(self) -> list[Peak]:
        return self.penalty.peaks(self.summary, self.sigma) if self.penalty else []

    @cached_property
    def map(self) -> Array | None:
        if not self.peaks:
            return self.mle
        return self._in_units(self.peaks[0].standard / self.summary.spreads)

    def _in_units(self, terms: Array) -> Array:
        coefficients = self.summary.with_intercept(terms)
        coefficients[0] += self.summary.mean
        return np.asarray(coefficients / self._units + 0.0)  # no −0

    @property
    def noise(self) -> float | None:
        """σ as given; else the MAP's root mean squared error, or the usual s under a flat prior."""
        if self.peaks:
            return math.sqrt(self.peaks[0].variance)
        return self.least_squares.noise if self.least_squares else None

    @property
    def standard_map(self) -> Array:
        """The MAP's coefficients of the standardised terms; with a flat prior, an MLE's."""
        return self.peaks[0].standard if self.peaks else self.summary.standard_mle

    @property
    def sizes(self) -> tuple[float, float]:
        """The length of the standardised coefficients: an MLE's, and the MAP's."""
        return math.hypot(*self.summary.standard_mle), math.hypot(*self.standard_map)

    @property
    def training_errors(self) -> tuple[float, float]:
        """The root mean squared residual: the MLE's, and the MAP's."""
        summary = self.summary
        least = 0.0 if summary.exact else summary.residual
        excess = summary.excess(self.standard_map) if self.peaks else 0
        return math.sqrt(least / summary.size), math.sqrt((least + excess) / summary.size)

    @property
    def losses(self) -> tuple[Loss, Loss]:
        """What scikit-learn minimises to find this MAP: at an MLE, and at the MAP."""
        size, variance = self.summary.size, (self.noise or 0) ** 2
        weight = self.penalty.error_weight(size) if self.penalty else 1
        mle, peak = (
            Loss(
                weight * size * error**2,
                2 * weight * variance * float(self.penalty.cost(standard)) if self.penalty else 0,
            )
            for error, standard in zip(
                self.training_errors, (self.summary.standard_mle, self.standard_map), strict=True
            )
        )
        return mle, peak

    @property
    def alpha(self) -> float:
        """The penalty λ at which scikit-learn, on standardised columns, finds this MAP."""
        if not self.penalty:
            return 0.0
        return self.penalty.strength(self.peaks[0].variance, self.summary.size)

    @cached_property
    def least_squares(self) -> LeastSquares | None:
        return posterior.least_squares(self.summary, self.sigma)

    @property
    def map_only(self) -> bool:
        """Whether a Laplace prior has too many coefficients for its posterior to be integrated."""
        many = len(self.names) - 1 > posterior.MOST_INTEGRATED
        return many and not isinstance(self.penalty, Ridge | None)

    @cached_property
    def posterior(self) -> LeastSquares | Mixed | None:
        if not self.penalty:
            return self.least_squares if self.summary.unique else None
        if self.map_only:
            return None
        normal = isinstance(self.penalty, Ridge) or not self.degree
        under = posterior.under_normal if normal else posterior.under_laplace
        wide = not normal and self.degree * len(self.rows.columns) > 1 and self.sigma is None
        precision = DRAFT if self.draft else SPARSE if wide else FINE
        return under(self.summary, self.penalty.width, self.sigma, self.peaks, precision)

    @property
    def log_evidence(self) -> float | None:
        infinite = self.sigma is None and self.summary.exact and self.summary.freedom > 0
        if infinite or not isinstance(self.posterior, Mixed):
            return None
        return self.posterior.log_evidence

    def _describe(self, belief: LeastSquares | Mixed) -> list[list[Any]]:
        """A list each of the coefficients' means, medians, SDs, equal-tailed intervals and HDIs."""
        first = np.zeros(len(self.names))
        first[0] = 1
        rows = self.summary.with_intercept(belief.axes.terms)
        marginals = belief.marginals(rows, first * self.summary.mean, first / self.summary.size)
        return marginals.describe(self.level, self._units)

    @cached_property
    def parameters(self) -> list[Estimate]:
        """The intercept, then the columns or powers."""
        nothing: list[Any] = [None] * len(self.names)
        alone = self._describe(self.least_squares) if self.least_squares else [nothing] * 5
        credible = [nothing] * 5
        if self.posterior:
            credible = self._describe(self.posterior) if self.penalty else alone
        peaks = nothing if self.map is None else self.map.tolist()
        estimates = list(
            map(Estimate, self.names, self.some_mle.tolist(), alone[3], peaks, *credible)
        )
        if self.summary.unique:
            return estimates
        states = zip(estimates, self.summary.determined, [True, *self.summary.varies], strict=True)
        return [
            (each if known else replace(each, mle=None, confidence=None))
            if varies
            else Estimate(each.name, None, None)
            for each, known, varies in states
        ]

    def estimate(self, index: int | str = 0) -> Estimate:
        """Every estimate of one coefficient, by index or name. The intercept has the index 0."""
        if isinstance(index, str):
            if index not in self.names:
                raise InputError(f"No coefficient is called {quoted(index)}.")
            index = self.names.index(index)
        if not -len(self.names) <= index < len(self.names):
            raise InputError(f"The index must be from 0 to {len(self.names) - 1}, not {index}.")
        return self.parameters[index]

    @property
    def basis_mle(self) -> Array:
        return self.summary.least_squares.basis @ self.summary.target

    @property
    def basis_map(self) -> Array:
        return (
            self.summary.standard.basis @ self.peaks[0].standard if self.peaks else self.basis_mle
        )
