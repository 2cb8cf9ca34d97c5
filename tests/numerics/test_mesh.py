import numpy as np
import pytest

from estimation.numerics.edges import distance, ladder, points
from estimation.numerics.mesh import Antiderivative, resolve, running


def lorentzian(mesh):
    return mesh.weights * 1e-3 / (1e-6 + mesh.measured_from(0.3) ** 2)


def integral_up_to(x):
    return np.arctan((x - 0.3) / 1e-3) + np.arctan(300)


def test_panels_are_halved_until_a_narrow_peak_is_resolved():
    mesh, masses = resolve(points(np.array([0.0, 1.0])), lorentzian)
    assert masses.sum() == pytest.approx(integral_up_to(1), rel=1e-13)
    assert running(masses) == pytest.approx(integral_up_to(mesh.measured_from(0)), abs=1e-10)
    x = np.array([0, 0.2999, 0.31, 1])
    antiderivative = Antiderivative(mesh, masses, 0, integral_up_to(1))
    assert antiderivative(x, 0.0) == pytest.approx(integral_up_to(x), abs=1e-10)


def test_points_keep_what_a_double_would_lose():
    assert distance(points(1e9), points(1e9, 1e-20)) == [1e-20]
    rungs = ladder(1e9, 1e-20, rungs=5)
    assert (distance(rungs[:-1], rungs[1:]) > 0).all()


@pytest.mark.parametrize("x", [1e-4, 0.2999, 0.3, 0.31, 0.999])
def test_the_running_integral_is_inverted(x):
    mesh, masses = resolve(points(np.array([0.0, 1.0])), lorentzian)
    antiderivative = Antiderivative(mesh, masses, 0, integral_up_to(1))
    assert antiderivative(x, 0.0) == pytest.approx(integral_up_to(x), abs=1e-10)
    place, height = antiderivative.reach(integral_up_to(x))
    assert place == pytest.approx(x, abs=1e-8)
    assert height == pytest.approx(1e-3 / (1e-6 + (x - 0.3) ** 2), rel=1e-5)
