import math

import numpy as np
import pytest
from scipy import stats

from estimation import (
    Beta,
    Binomial,
    Categorical,
    Discrete,
    InputError,
    Mixture,
    NormalMean,
    NormalMeanVariance,
    Poisson,
    expected_width,
    fit,
    observations_needed,
)
from support.brute import CASES, height, sampling


@pytest.mark.parametrize("case", [case for case in CASES if case != CASES[3]], ids=str)
def test_against_a_grid(case):
    x, masses = case.grid(2000), case.masses(cells=2000)
    outcomes = {
        "binomial": np.arange(11),
        "poisson": np.arange(110),
        "exponential": np.arange(0.1, 30, 0.1),
        "normal_mean": np.arange(-6, 6, 0.1),
    }[case.data.name]
    joint = masses * height(sampling(case.data, x, 10), outcomes[:, None])
    widths = [np.ptp(case.quantile(row / row.sum(), [0.025, 0.975])) for row in joint]
    found = expected_width(fit(case.data, case.prior), 10, "equal_tailed")
    assert found == pytest.approx(np.average(widths, weights=joint.sum(axis=1)), rel=5e-3)


def test_two_narrow_peaks_far_apart():
    parts = [(1e4, 9e4), (5e4, 5e4)]
    result = fit(Binomial(0, 0), Mixture([Beta(*part) for part in parts], [1, 1]))
    sds = [math.sqrt(share * (1 - share) / 1.1e6) for share in (0.1, 0.5)]
    assert expected_width(result, 10**6) == pytest.approx(3.92 * np.mean(sds), rel=0.01)


@pytest.mark.parametrize(
    ("data", "shapes"), [(Binomial(3, 10), (4, 8)), (Categorical([3, 5, 2]), (4, 9))]
)
def test_the_number_needed_is_the_fewest(data, shapes):
    def width(n):
        hits = np.arange(n + 1)
        low, high = stats.beta.interval(0.95, shapes[0] + hits, shapes[1] + n - hits)
        return stats.betabinom.pmf(hits, n, *shapes) @ (high - low)

    needed = observations_needed(fit(data), 0.15, "equal_tailed")
    assert width(needed) <= 0.15 < width(needed - 1)


def test_a_known_sigma_has_a_formula():
    result = fit(NormalMean(4, 1e9, sigma=2))
    expected = math.ceil((2 * stats.norm.ppf(0.975) * 2 / 0.5) ** 2) - 4
    assert observations_needed(result, 0.5) == expected
    assert observations_needed(result, 10) == 0


def test_exposure_need_not_be_whole():
    # With many events the width is 3.92 √(rate / exposure).
    assert observations_needed(fit(Poisson(10**6, 0.01)), 196_000) == pytest.approx(0.03, rel=2e-3)


def test_an_unknown_variance_against_simulation():
    random, seen = np.random.default_rng(0), np.array([1.0, 4, 2, 7, 3, 5])
    sds = np.sqrt(5 * seen.var(ddof=1) / random.chisquare(5, (100_000, 1)))
    later = random.normal(random.normal(seen.mean(), sds / math.sqrt(6)), sds, (100_000, 10))
    pooled = np.hstack([np.broadcast_to(seen, (100_000, 6)), later]).std(axis=1, ddof=1)
    found = expected_width(fit(NormalMeanVariance.from_values(seen)), 10)
    assert found == pytest.approx(2 * stats.t.ppf(0.975, 15) * pooled.mean() / 4, rel=5e-3)


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        (fit(Binomial(3, 10)), r"10\^12"),
        (fit(Poisson(3, 10)), r"10\^12"),
        (fit(Binomial(3, 10), Discrete([0.5], [1])), "density"),
        (fit(Binomial(3, 10), CASES[3].prior), "at most 4 components"),
    ],
)
def test_refusals(result, cause):
    with pytest.raises(InputError, match=cause):
        observations_needed(result, 1e-9)
