import numpy as np
import pytest

from estimation import (
    Beta,
    Binomial,
    Categorical,
    Exponential,
    InputError,
    NormalMean,
    NormalMeanVariance,
    Poisson,
    Updating,
    fit,
    simulate,
)

TRUTHS = [  # with the mean and variance of one observation
    (Binomial(0, 0), 0.3, 0.3, 0.21),
    (Categorical([0, 0, 0]), [0.1, 0.1, 0.2], 1.25, 0.6875),
    (Poisson(0, 0), 4, 4, 4),
    (Exponential(0, 0), 4, 0.25, 0.0625),
    (NormalMean(0, 0, sigma=2), 5, 5, 4),
    (NormalMeanVariance(0, 0), [5, 9], 5, 9),
]


@pytest.mark.parametrize(("like", "truth", "mean", "variance"), TRUTHS, ids=str)
def test_draws_follow_the_truth_and_repeat(like, truth, mean, variance):
    values = simulate(like, truth, 100_000, seed=3).values
    assert [values.mean(), values.var()] == pytest.approx([mean, variance], rel=0.03)
    assert simulate(like, truth, 10, seed=3).values.tolist() == values[:10].tolist()


def test_each_step_sees_the_observations_so_far():
    result = fit(Binomial.from_values([1, 0, 1]), Beta(2, 2))
    updating = Updating(result, Binomial.from_values([1]))
    peaks = [updating.after(step).map for step in updating.steps()]
    assert peaks == pytest.approx([1 / 2, 2 / 3, 2 / 4, 3 / 5, 4 / 6])


def test_a_summary_counts_as_seen_from_the_start():
    values = 2.0**30 + np.array([1, 4, 2, 7, 3]) / 1024
    summary = NormalMeanVariance(2, values[:2].mean(), values[:2].std(ddof=1))
    updating = Updating(fit(summary), NormalMeanVariance.from_values(values[2:]))
    assert updating.after(2).mle == pytest.approx((values[:4].mean(), values[:4].var()), rel=1e-12)


def test_a_long_sequence_is_thinned():
    steps = Updating(fit(simulate(Poisson(0, 0), 1, 100_000))).steps(50)
    assert (steps[:3], steps[-1]) == ([0, 1, 2], 100_000)
    assert len(steps) <= 51


def test_refusals():
    with pytest.raises(InputError, match="greater than 0"):
        simulate(Exponential(0, 0), 0, 5)
    with pytest.raises(InputError, match="one true value for each"):
        simulate(NormalMeanVariance(0, 0), 1, 5)
    with pytest.raises(InputError, match="single observations"):
        Updating(fit(Binomial(1, 2)), Binomial(1, 2))
