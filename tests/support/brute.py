"""Posteriors by brute force: scipy.stats on a fine grid, with none of the package's numerics."""

from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from estimation import (
    Beta,
    Binomial,
    Exponential,
    Gamma,
    Laplace,
    LogNormal,
    Mixture,
    Normal,
    NormalMean,
    Poisson,
    StudentT,
    Uniform,
)


def density(prior, x):
    """Up to a constant."""
    fields = [value for key, value in prior.to_dict().items() if key != "family"]
    match prior.family:
        case "mixture":
            pairs = zip(prior.components, prior.weights, strict=True)
            return sum(weight * density(part, x) for part, weight in pairs)
        case "gamma":
            return stats.gamma.pdf(x, prior.shape, scale=1 / prior.rate)
        case "lognormal":
            return stats.lognorm.pdf(x, prior.sigma, scale=np.exp(prior.mu))
        case "uniform":
            return stats.uniform.pdf(x, prior.low, prior.high - prior.low)
        case "flat":
            return np.ones_like(x)
    named = {"beta": stats.beta, "normal": stats.norm, "laplace": stats.laplace}
    return named.get(prior.family, stats.t).pdf(x, *fields)


def sampling(data, parameter, size):
    """The distribution of the successes, events, total time or average in `size` observations."""
    match data.name:
        case "binomial":
            return stats.binom(size, parameter)
        case "poisson":
            return stats.poisson(size * parameter)
        case "exponential":
            return stats.gamma(size, scale=1 / parameter)
    return stats.norm(parameter, data.sigma / np.sqrt(size))


def height(distribution, x):
    return distribution.pmf(x) if hasattr(distribution, "pmf") else distribution.pdf(x)


def observed(data):
    """The statistic, and the number of observations."""
    match data.name:
        case "binomial":
            return data.successes, data.trials
        case "poisson":
            return data.events, data.exposure
        case "exponential":
            return data.exposure, data.events
    return data.mean, data.n


class Case(NamedTuple):
    data: Any
    other: Any  # a second group's
    prior: Any

    def __str__(self):
        return f"{self.data.name}-{self.prior.family}"

    def edges(self, cells=20_000):
        ends = {"binomial": (0, 1), "normal_mean": (-10, 10)}.get(self.data.name, (0, 20))
        return np.linspace(*ends, cells + 1)

    def grid(self, cells=20_000):
        edges = self.edges(cells)
        return (edges[1:] + edges[:-1]) / 2

    def likelihood(self, x, data=None):
        statistic, size = observed(data or self.data)
        return height(sampling(self.data, x, size), statistic)

    def masses(self, data=None, power=1, cells=20_000):
        x = self.grid(cells)
        heights = density(self.prior, x) ** power * self.likelihood(x, data)
        return heights / heights.sum()

    def quantile(self, masses, probability):
        return np.interp(probability, np.append(0, masses.cumsum()), self.edges(len(masses)))


_COINS = Binomial(7, 20), Binomial(9, 16)
_COUNTS = Poisson(12, 4), Poisson(25, 6)
_WAITS = Exponential(9, 4), Exponential(14, 5)
_MEANS = NormalMean(4, 0.5, 1, sigma=2), NormalMean(9, 1.2, 2, sigma=2)
CASES = [
    Case(*_COINS, Beta(2, 3)),
    Case(*_COINS, Normal(0.9, 0.2)),
    Case(*_COINS, Uniform(0.3, 0.6)),
    Case(*_COINS, Mixture([Beta(2 + 6 * k, 34 - 6 * k) for k in range(6)], [1, 2, 3, 1, 2, 3])),
    Case(*_COUNTS, Gamma(3, 2)),
    Case(*_COUNTS, LogNormal(0.5, 0.3)),
    Case(*_WAITS, Gamma(4, 2)),
    Case(*_WAITS, Mixture([Gamma(30, 20), Normal(3, 0.3)], [2, 1])),
    Case(*_MEANS, Normal(-1, 1)),
    Case(*_MEANS, Laplace(0, 0.4)),
    Case(*_MEANS, StudentT(30, 2, 0.5)),
]
