"""The families that a scenario can name."""

from typing import Any

from estimation.distributions.base import Family
from estimation.distributions.beta import Beta
from estimation.distributions.default import Flat, Jeffreys
from estimation.distributions.dirichlet import Dirichlet
from estimation.distributions.discrete import Discrete
from estimation.distributions.gamma import Gamma
from estimation.distributions.laplace import Laplace
from estimation.distributions.lognormal import LogNormal
from estimation.distributions.mixture import Mixture
from estimation.distributions.normal import Normal
from estimation.distributions.normal_inverse_gamma import NormalInverseGamma
from estimation.distributions.perks import Perks
from estimation.distributions.reading import read_family
from estimation.distributions.student_t import StudentT
from estimation.distributions.uniform import Uniform
from estimation.distributions.updated import Updated

_ALL: tuple[type[Family], ...] = (
    Beta,
    Gamma,
    Normal,
    Dirichlet,
    NormalInverseGamma,
    Flat,
    Jeffreys,
    Perks,
    Discrete,
    Mixture,
    Laplace,
    StudentT,
    LogNormal,
    Uniform,
    Updated,
)
FAMILIES = {family.family: family for family in _ALL}


def read_prior(given: Any) -> Family:
    """A prior from SciPy's, or from JSON such as {"family": "beta", "alpha": 2, "beta": 2}."""
    return read_family(given, FAMILIES)
