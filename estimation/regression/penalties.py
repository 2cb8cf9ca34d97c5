"""A prior as a penalty on the standard coefficients, and the MAP that it leads to."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from estimation.distributions import Family, Flat, Laplace, Normal, read_prior
from estimation.errors import InputError, inside
from estimation.numerics import Array, Numbers
from estimation.numerics.roots import solve
from estimation.regression.summary import Summary


class Peak(NamedTuple):
    """A local maximum of the posterior, with the noise variance at which it is the penalty's."""

    standard: Array
    variance: float


@dataclass(frozen=True)
class Penalty(ABC):
    width: float

    family: ClassVar[type[Normal | Laplace]]
    width_field: ClassVar[str]
    power: ClassVar[int]  # of the coefficients in the penalty
    estimator: ClassVar[str]  # scikit-learn's class

    @property
    def prior(self) -> Family:
        return self.family(0, self.width)

    def cost(self, standard: Array) -> Numbers:
        """Minus the log prior density, less its value at zero."""
        return (np.abs(standard / self.width) ** self.power).sum(axis=-1) / self.power

    @abstractmethod
    def error_weight(self, size: int) -> float:
        """What scikit-learn multiplies the squared error by."""

    def strength(self, variance: float, size: int) -> float:
        """λ, which scikit-learn calls alpha."""
        return 2 * self.error_weight(size) * variance / (self.power * self.width**self.power)

    @abstractmethod
    def minimise(self, summary: Summary, variances: Array) -> Array:
        """The MAP for each known noise variance, a row each."""

    def is_unique(self, summary: Summary, peak: Peak) -> bool:
        return True

    def peaks(self, summary: Summary, sigma: float | None) -> list[Peak]:
        """The highest first.

        With the noise integrated out, the posterior is the prior times the squared error to the
        power −n/2. It peaks where the MAP for a known variance has that mean squared error.
        """

        def at(variance: float) -> Peak:
            return Peak(self.minimise(summary, np.array([variance]))[0], variance)

        def error(standard: Array) -> Numbers:
            return (summary.unexplained + summary.excess(standard)) / summary.size

        def gap(logs: Numbers) -> Numbers:
            return np.log(error(self.minimise(summary, np.exp(np.atleast_1d(logs))))) - logs

        def depth(peak: Peak) -> float:
            return float(summary.size / 2 * np.log(error(peak.standard)) + self.cost(peak.standard))

        if sigma is not None:
            return [at(sigma**2)]
        ends = np.log([summary.unexplained / summary.size, error(np.zeros(summary.basis.size))])
        for _ in range(2):  # the error rises with the variance, so these steps pass no peak
            ends += gap(ends)
        logs = np.linspace(ends[0] - 1e-3, ends[1] + 1e-3, 3 + min(int(4 * np.ptp(ends)), 40))
        rising = np.concatenate([[True], gap(logs[1:-1]) > 0, [False]])
        roots = [
            solve(lambda log: gap(log)[0], logs[place], logs[place + 1], 1e-11)
            for place in np.flatnonzero(rising[:-1] & ~rising[1:])
        ]
        return sorted((at(math.exp(root)) for root in roots), key=depth)


class Ridge(Penalty):
    family, width_field, power, estimator = Normal, "sd", 2, "Ridge"

    def error_weight(self, size: int) -> float:
        return 1

    def minimise(self, summary: Summary, variances: Array) -> Array:
        values, target, directions = summary.spectrum
        shrunk = values * target / (values**2 + variances[:, None] / self.width**2)
        return np.asarray(shrunk @ directions.T * summary.varies)


class Lasso(Penalty):
    family, width_field, power, estimator = Laplace, "scale", 1, "Lasso"

    def error_weight(self, size: int) -> float:
        return 1 / (2 * size)

    def minimise(self, summary: Summary, variances: Array) -> Array:
        return np.array([_lasso(summary, variance / self.width) for variance in variances])

    def is_unique(self, summary: Summary, peak: Peak) -> bool:
        """Weight can move between collinear columns that the data pull on equally hard."""
        if summary.unique or not peak.standard.any():
            return True
        pull = np.abs((summary.target - summary.design @ peak.standard) @ summary.design)
        tied = summary.design[:, pull > (1 - 1e-9) * pull.max()]
        return bool(np.linalg.matrix_rank(tied, rtol=1e-12) == tied.shape[1])


PENALTIES: dict[str, type[Penalty]] = {each.family.family: each for each in (Ridge, Lasso)}


def read_penalty(given: Any) -> Penalty | None:
    """The penalty that a prior stands for; None for a flat one."""
    if given is None:
        return None
    with inside("prior"):
        prior = read_prior(given)
    if isinstance(prior, Flat):
        return None
    if not isinstance(prior, Normal | Laplace) or prior.mean != 0:
        raise InputError(
            f"A regression takes Normal(0, sd), Laplace(0, scale) or a flat prior, not {prior}.",
            "prior",
        )
    penalty = PENALTIES[prior.family]
    return penalty(getattr(prior, penalty.width_field))


def _lasso(summary: Summary, threshold: float) -> Array:
    """The minimum of half the squared error plus `threshold` times the sum of absolute values.

    Its dual is a least-distance problem, which non-negative least squares solves in a finite
    number of steps (Lawson and Hanson, Solving Least Squares Problems, chapter 23). Coordinate
    descent, on powers of x, can stop far from the minimum.
    """
    from scipy.optimize import nnls  # here, to keep `import estimation` quick

    design, target = summary.design, summary.target
    pull = target @ design
    if threshold >= np.abs(pull).max(initial=0):
        return np.zeros(len(pull))
    if summary.unique and summary.varies.all():  # a light penalty changes no sign
        root = summary.least_squares.terms * summary.spreads[:, None]
        signs = np.sign(root @ target)
        standard: Array = root @ (target - threshold * (signs @ root))
        if (np.sign(standard) == signs).all():
            return standard
    length, root_size = math.sqrt(target @ target), math.sqrt(summary.size)
    slack = (np.concatenate([pull, -pull]) - threshold) / length
    system = np.vstack([np.hstack([design, -design]), slack]) / root_size
    weights, distance = nnls(system, np.eye(len(system))[-1], maxiter=100 * len(slack))
    positive, negative = weights.reshape(2, -1)
    return np.asarray((positive - negative) * (length / root_size / distance**2))
