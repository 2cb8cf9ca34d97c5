import numpy as np
import pytest
from scipy import stats

from estimation import (
    Binomial,
    Exponential,
    Gamma,
    InputError,
    NormalMean,
    NormalMeanVariance,
    Poisson,
    analyze,
    fit,
)

BELL = stats.norm.ppf(np.linspace(0.01, 0.99, 64), 28, 5).round()


def test_the_histogram_is_the_posterior_predictive():
    check = fit(Poisson.from_values([0, 1, 1, 2, 3, 0, 1, 4]), Gamma(2, 1)).check
    predictive = stats.nbinom(14, 9 / 10)
    assert check.passed
    assert check.histogram.observed.tolist() == [2, 3, 1, 1, 1]
    expected = [*predictive.pmf(range(4)), predictive.sf(3)]
    assert check.histogram.expected / 8 == pytest.approx(expected, abs=1e-6)


def test_rows_with_their_own_trials_are_binned_by_their_rate():
    successes, trials = [1, 4, 2, 9, 3, 0], np.array([4, 10, 10, 20, 10, 4])
    edges, observed, expected = fit(Binomial.from_values(successes, trials=trials)).check.histogram
    below = [stats.betabinom.cdf(np.floor(edge * trials), trials, 20, 40).sum() for edge in edges]
    assert observed.sum() == 6
    assert np.cumsum(expected)[:-1] == pytest.approx(below[1:-1], abs=1e-4)


def test_two_wild_measurements_fail_and_are_named_by_their_lines():
    result = fit(NormalMeanVariance.from_values([-44, *BELL, -2], lines=range(2, 68)))
    check = result.check
    assert not check.passed
    assert [(row.line, row.value) for row in check.deciding] == [(2, -44), (67, -2)]
    assert check.without.mle == pytest.approx(BELL.mean())
    assert check.cap == (BELL.min(), None)
    assert fit(result.data.capped(*check.cap)).check.passed
    assert "row 2 (−44)" in repr(result)
    assert result.to_dict()["check"]["deciding"][0]["line"] == 2


def test_a_deciding_row_with_its_own_exposure():
    exposure = np.tile([1, 2, 5, 10], 10)
    events = 3 * exposure
    events[6] = 400
    result = fit(Poisson.from_values(events, exposure=exposure))
    assert result.check.deciding == ((7, 400, 5),)
    assert result.check.without.mle == 3
    assert result.data.capped(*result.check.cap).events == 3 * exposure.sum()


def test_the_verdict_is_also_given_without_the_deciding_row():
    groups = [{"values": [*BELL, 900]}, {"values": BELL + 5}]
    comparison = analyze({"model": "normal", "groups": groups}).to_dict()["comparison"]
    assert (comparison["winner"], comparison["without_deciding_rows"]["winner"]) == (None, "B")


def test_a_long_tail_has_no_deciding_rows():
    values = stats.nbinom.ppf(np.linspace(0.001, 0.999, 500), 0.3, 0.03)
    check = fit(Poisson.from_values(values)).check
    assert (check.passed, check.deciding) == (False, ())


def test_two_humps_have_another_shape():
    assert (
        "have the shape" in fit(NormalMeanVariance.from_values([*BELL, *BELL + 40])).check.sentence
    )


def test_a_contradicted_sigma_fails_and_names_no_winner():
    groups = [{"values": BELL}, {"values": BELL + 1}]
    analysis = analyze({"model": "normal_mean", "sigma": 0.5, "groups": groups})
    assert not analysis.groups[0].check.passed
    assert analysis.comparison.winner is None


def test_rows_from_the_model_seldom_fail():
    random = np.random.default_rng(1)

    def draws():
        sizes = random.integers(1, 9, 60)
        waits, limits = random.exponential(2, (2, 60))
        yield Poisson.from_values(random.poisson(2 * sizes), exposure=sizes)
        yield Binomial.from_values(random.binomial(sizes, 0.3), trials=sizes)
        yield Exponential.from_values(np.minimum(waits, limits), event=waits < limits)
        yield NormalMean.from_values(random.normal(0, 2, 60).round(), sigma=2)

    assert sum(not fit(data).check.passed for _ in range(40) for data in draws()) <= 5


@pytest.mark.parametrize("data", [Poisson(3, 2), Binomial.from_values([1, 0, 1])])
def test_totals_and_single_outcomes_have_no_check(data):
    assert fit(data).check is None


def test_a_cap_needs_rows():
    with pytest.raises(InputError, match="single rows"):
        Poisson(3, 2).capped(high=1)


def test_a_wait_among_instant_ones_is_no_error():
    assert fit(Exponential.from_values([0, 0, 0, 0, 0, 9])).check.deciding == ()
