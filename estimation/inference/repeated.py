"""How estimates and intervals fare when a binomial experiment is repeated without end.

An experiment has few outcomes, so every figure is an exact sum over them.
"""

from functools import cached_property, lru_cache

import numpy as np
from scipy.special import betainc, betaln, xlog1py, xlogy

from estimation.distributions import Beta
from estimation.distributions.base import LEVEL
from estimation.errors import InputError
from estimation.fields import Number
from estimation.models import Binomial
from estimation.numerics import Array, Numbers

_TRIALS = Number("Trials", low=1, high=1000, whole=True)


class Repeated:
    """Each array of estimates or intervals has one row for each number of successes.

    A `truth` is a probability of success, or an array of them.
    """

    def __init__(self, trials: int, prior: Beta, level: float = 0.95) -> None:
        self.trials, self.prior, self.level = int(_TRIALS.check(trials)), prior, LEVEL.check(level)
        self.successes = np.arange(self.trials + 1)
        self._failures = self.trials - self.successes
        self._log_ways = -np.log1p(self.trials) - betaln(self.successes + 1, self._failures + 1)

    @cached_property
    def _posteriors(self) -> list[Beta]:
        return [data.update(self.prior) for data in _outcomes(self.trials)]

    @property
    def mle(self) -> Array:
        return self.successes / self.trials

    @cached_property
    def map(self) -> Array:
        return np.array([posterior.mode for posterior in self._posteriors], dtype=float)

    @property
    def confidence(self) -> Array:
        return np.array(_confidence(self.trials, self.level))

    @cached_property
    def credible(self) -> Array:
        """Equal-tailed."""
        return np.array([posterior.equal_tailed(self.level) for posterior in self._posteriors])

    def chances(self, truth: Numbers) -> Array:
        """The probability of each outcome, along the last axis."""
        truth = _column(truth)
        logs = self._log_ways + xlogy(self.successes, truth) + xlog1py(self._failures, -truth)
        return np.asarray(np.exp(logs))

    def error(self, estimates: Array, truth: Numbers) -> Numbers:
        """The root-mean-square error."""
        return np.sqrt((self.chances(truth) * (estimates - _column(truth)) ** 2).sum(axis=-1))

    def coverage(self, intervals: Array, truth: Numbers) -> Numbers:
        return np.minimum((self.chances(truth) * holds(intervals, truth)).sum(axis=-1), 1)

    def average_coverage(self, intervals: Array, truths: Beta) -> float:
        """The coverage when every experiment draws its own truth from `truths`."""
        low, high = betainc(*self._shapes(truths), intervals.T)
        return float(self._average_chances(truths) @ (high - low))

    def average_width(self, intervals: Array, truths: Beta) -> float:
        return float(self._average_chances(truths) @ (intervals[:, 1] - intervals[:, 0]))

    def _shapes(self, truths: Beta) -> tuple[Numbers, Numbers]:
        return truths.alpha + self.successes, truths.beta + self._failures

    def _average_chances(self, truths: Beta) -> Numbers:
        logs = betaln(*self._shapes(truths)) - betaln(truths.alpha, truths.beta)
        return np.exp(self._log_ways + logs)


def holds(intervals: Array, truth: Numbers) -> Numbers:
    """Whether each interval holds the truth, along the last axis."""
    return (intervals[:, 0] <= _column(truth)) & (_column(truth) <= intervals[:, 1])


def _column(truth: Numbers) -> Array:
    column = np.asarray(truth, dtype=float)[..., None]
    if not np.all((column >= 0) & (column <= 1)):
        raise InputError("The true probability must be from 0 to 1.")
    return column


def _outcomes(trials: int) -> list[Binomial]:
    return [Binomial.unchecked(successes=count, trials=trials) for count in range(trials + 1)]


@lru_cache(maxsize=16)
def _confidence(trials: int, level: float) -> tuple[object, ...]:
    return tuple(data.confidence(level) for data in _outcomes(trials))
