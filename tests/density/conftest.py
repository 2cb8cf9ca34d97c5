import numpy as np
import plotly.data
import pytest


@pytest.fixture(params=["gaussian", "mixture", "kde"])
def method(request):
    return request.param


@pytest.fixture
def random():
    return np.random.default_rng(7)


@pytest.fixture
def iris():
    return plotly.data.iris().iloc[:, :4].to_numpy(copy=True)


@pytest.fixture
def species():
    return plotly.data.iris()["species"].to_numpy()


@pytest.fixture
def clusters(random):
    """300 rows about (0, 0) and then 150 about (12, 20), correlated in opposite ways."""
    first = random.multivariate_normal([0, 0], [[1, 1.4], [1.4, 4]], 300)
    second = random.multivariate_normal([12, 20], [[4, -1], [-1, 1]], 150)
    return np.vstack([first, second])
