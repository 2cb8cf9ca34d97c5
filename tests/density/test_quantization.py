from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from estimation import InputError
from estimation.density import fit_density


def test_one_column_gets_the_best_of_all_splits(random):
    values = np.sort(random.gamma(2, size=30))
    splits = (np.split(values, cuts) for cuts in combinations(range(1, 30), 2))
    best = min(splits, key=lambda parts: sum(len(part) * part.var() for part in parts))
    result = fit_density(values).quantize(3)
    assert_allclose(result.centers, [part.mean() for part in best])
    assert_array_equal(result.labels, np.repeat(range(3), [len(part) for part in best]))
    squares = np.mean((values - result.centers[result.labels]) ** 2)
    assert result.error == pytest.approx(squares / values.var())
    assert_allclose(result.column_errors, [np.sqrt(squares)])


def test_normal_values_get_the_known_two_level_quantiser(random):
    result = fit_density(random.normal(size=50_000)).quantize(2)
    assert_allclose(result.centers, np.sqrt(2 / np.pi) * np.array([-1, 1]), atol=0.02)
    assert result.error == pytest.approx(1 - 2 / np.pi, abs=0.01)


def test_rows_with_holes_join_their_cluster(clusters, method):
    clusters[::6, 0] = np.nan
    result = fit_density(clusters, method).quantize(2)
    assert_array_equal(result.labels, np.arange(450) >= 300)
    assert_allclose(result.centers, [[0, 0], [12, 20]], atol=0.5)


def test_tied_values_limit_the_centers():
    density = fit_density([1, 1, 4, 4, 9, 9])
    assert_allclose(density.quantize(3).centers, [1, 4, 9])
    with pytest.raises(InputError, match="only 3 different rows"):
        density.quantize(4)
