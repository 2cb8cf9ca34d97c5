"""Corners that random scenarios seldom reach, against mpmath."""

import pytest

from estimation import (
    Beta,
    Binomial,
    Categorical,
    Dirichlet,
    Discrete,
    Exponential,
    Flat,
    Gamma,
    Jeffreys,
    Laplace,
    LogNormal,
    Mixture,
    Normal,
    NormalMean,
    NormalMeanVariance,
    Poisson,
    StudentT,
    Uniform,
    analyze,
)
from tests.sweep.oracle import Audit

NO_TRIALS, NO_EXPOSURE = Binomial(0, 0), Poisson(0, 0)


def measured(mean, sigma=1, n=1):
    return NormalMean(n, mean, 1, sigma=sigma)


def even(*components):
    return Mixture(components, [1] * len(components))


CASES = {
    "all but flat peak": (NO_TRIALS, Beta(1 + 1e-12, 1 + 3e-12), 0.3),
    "all but flat U": (NO_TRIALS, Beta(1 - 1e-12, 1 - 3e-12), 0.95),
    "very vague normal": (NO_TRIALS, Normal(0.4, 1e6), 0.3),
    "very vague data": (measured(0.3, 1e7), Uniform(0, 1), 0.3),
    "region within a last digit of 1": (Binomial(4, 4), Beta(1, 1.02), 0.95),
    "region within 1e-100 of 0": (NO_EXPOSURE, Gamma(1.001, 1), 0.95),
    "variance barely finite": (NO_EXPOSURE, StudentT(2.001, -1, 1), 0.95),
    "mean barely finite": (NO_EXPOSURE, StudentT(1.001, 5, 1), 0.95),
    "slopes cancel into a plateau": (Poisson(0, 1), Laplace(1, 1), 0.95),
    "peak just off a kink": (measured(1 + 1e-6), Laplace(0, 1), 0.95),
    "tails under a flat component": (NO_TRIALS, even(Flat(), Beta(30, 30)), 0.95),
    "median in a deep valley": (Binomial(1, 2), even(Beta(200, 800), Beta(800, 200)), 0.95),
    "spike finer than a double": (
        Binomial(70, 100),
        Mixture([Normal(0.65, 1e-20), Flat()], [0.01, 1]),
        0.3,
    ),
    "data in a gap": (Binomial(5, 10), even(Uniform(0, 0.3), Uniform(0.7, 1)), 0.95),
    "pole meets zero": (Exponential(2, 3), even(Beta(0.3, 2), Uniform(0, 9)), 0.95),
    "peak beside an end": (Exponential(2, 3), Beta(1, 1), 0.8),
    "few landmarks": (Binomial(1, 2), Normal(0.5, 0.2362), 0.8),
    "posterior finer than a double": (measured(3467.475, 2e-14), Laplace(3467.475, 2e-8), 0.8),
    "pole under a steep slope": (measured(-20, 89, 10**12), Gamma(6e-8, 3e-9), 0.01),
    "prior far outside the range": (Binomial(5, 10), Normal(-1e10, 1e-10), 0.95),
    "prior far from the data": (Poisson(5, 1), Normal(1e12, 1e-6), 0.95),
    "widest lognormal": (Poisson(0, 1e-50), LogNormal(100, 10), 0.95),
    "highest level": (Exponential(1, 2), Normal(-1.5, 0.33), 0.999999999),
    "lowest tail": (Poisson(1, 2), LogNormal(0.0014, 0.22), 0.999999999),
    "mass crowded at a pole": (Exponential(10**12, 0.023), Beta(3, 1e-4), 0.95),
    "peak 1e-50 from 1": (Binomial(0, 5), Normal(1e50, 1), 0.9),
    "spike on its own kink": (
        Binomial(70, 100),
        Mixture([Laplace(0.65, 1e-20), Flat()], [0.01, 1]),
        0.3,
    ),
    "quantile in a spike": (measured(0, 1e31), even(Laplace(0, 1e50), Laplace(1, 1e-50)), 0.9),
    "smallest variance": (NormalMeanVariance(2, 0, 1e-50), Jeffreys(), 0.9),
    "mirrored far tails": (measured(0, n=0), StudentT(3, 0, 1), 0.999999999),
    "huge equal shapes": (Categorical([5 * 10**11] * 2), Flat(), 0.999999),
    "tiny joint mode": (Categorical([5 * 10**11, 8]), Dirichlet([0.5, 1]), 0.95),
    "rare successes": (Binomial(30, 10**9), Flat(), 0.999999),
    "close values, far data": (measured(1e3, 1, 10**6), Discrete([0, 1e-9], [1, 1]), 0.95),
    "tie after 10^12": (Binomial(5 * 10**11, 10**12), Discrete([0.25, 0.75], [1, 1]), 0.3),
}


@pytest.mark.parametrize(("data", "prior", "level"), CASES.values(), ids=CASES)
def test_hard_case_agrees_with_mpmath(data, prior, level):
    group = data.to_dict()
    settings = {name: group.pop(name) for name in data.settings if name in group}
    given = {"model": data.name, **settings, "level": level, "prior": prior.to_dict()}
    given["groups"] = [group]
    assert Audit(given, analyze(given).to_dict()).faults == []
