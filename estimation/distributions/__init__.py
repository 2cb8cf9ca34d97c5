"""Priors and posteriors: one file a family."""

from estimation.distributions.base import Distribution, Family, Joint
from estimation.distributions.beta import Beta
from estimation.distributions.continuous import Continuous
from estimation.distributions.default import Flat, Improper, Jeffreys
from estimation.distributions.dirichlet import Dirichlet
from estimation.distributions.discrete import Discrete
from estimation.distributions.gamma import Gamma
from estimation.distributions.inverse_gamma import InverseGamma
from estimation.distributions.laplace import Laplace
from estimation.distributions.lognormal import LogNormal
from estimation.distributions.mixture import Mixture
from estimation.distributions.normal import Normal
from estimation.distributions.normal_inverse_gamma import NormalInverseGamma
from estimation.distributions.perks import Perks
from estimation.distributions.product import Product
from estimation.distributions.registry import FAMILIES, read_prior
from estimation.distributions.student_t import StudentT
from estimation.distributions.uniform import Uniform
from estimation.distributions.updated import Updated

__all__ = [
    "FAMILIES",
    "Beta",
    "Continuous",
    "Dirichlet",
    "Discrete",
    "Distribution",
    "Family",
    "Flat",
    "Gamma",
    "Improper",
    "InverseGamma",
    "Jeffreys",
    "Joint",
    "Laplace",
    "LogNormal",
    "Mixture",
    "Normal",
    "NormalInverseGamma",
    "Perks",
    "Product",
    "StudentT",
    "Uniform",
    "Updated",
    "read_prior",
]
