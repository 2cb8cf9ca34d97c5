import math

import pytest

from estimation import Binomial, Discrete, InputError, fit


def test_quantile_is_the_smallest_value_whose_cdf_reaches_it():
    tenths = Discrete(range(10, 0, -1), [0.1] * 10)
    assert [tenths.quantile(p) for p in (0.1, 0.3, 0.31, 0.8)] == [1, 3, 4, 8]
    assert tenths.median == 5


def test_hdi_is_the_smallest_set_and_shows_its_real_mass():
    prior = Discrete([0.1, 0.5, 0.9], [5, 1, 4])
    estimate = fit(Binomial(0, 0), prior, level=0.8).estimate()
    assert estimate.hdi == [(0.1, 0.1), (0.9, 0.9)]
    assert estimate.hdi_mass == pytest.approx(0.9)


def test_tie_leaves_no_single_map_or_hdi():
    result = fit(Binomial(5, 10), Discrete([0.3, 0.7], [1, 1]), level=0.4)
    assert (result.map, result.estimate().hdi) == (None, None)
    assert "no single MAP" in result.notes[0]
    assert "no single HDI" in result.notes[1]


def test_mle_is_unrestricted_and_weights_keep_their_order():
    result = fit(Binomial(1, 1), Discrete([0.6, 7, 0.2], [1, 5, 1]))
    assert (result.mle, result.map) == (1, 0.6)
    assert result.weights == pytest.approx([0.75, 0, 0.25])
    assert math.exp(result.log_evidence) == pytest.approx(0.4)


def test_values_on_the_boundary_count():
    assert fit(Binomial(0, 2), Discrete([0, 0.5, 1], [1, 1, 1])).weights == pytest.approx(
        [0.8, 0.2, 0]
    )


def test_impossible_data_leave_no_posterior():
    result = fit(Binomial(1, 2), Discrete([0, 1], [1, 1]))
    assert (result.posterior, result.weights, result.log_evidence) == (None, None, None)
    assert "impossible" in result.notes[0]


@pytest.mark.parametrize(
    ("values", "weights", "cause"),
    [([1, 1], [1, 1], "twice"), ([1, 2], [1], "one weight"), ([1], [0], "greater than 0")],
)
def test_bad_lists_are_refused(values, weights, cause):
    with pytest.raises(InputError, match=cause):
        Discrete(values, weights)
