"""Likelihoods: one file a model."""

from estimation.models.base import Model, OneParameter
from estimation.models.binomial import Binomial
from estimation.models.categorical import Categorical
from estimation.models.exponential import Exponential
from estimation.models.normal import NormalMeanVariance
from estimation.models.normal_mean import NormalMean
from estimation.models.poisson import Poisson
from estimation.models.rows import Rows

_ALL: tuple[type[Model], ...] = (
    Binomial,
    Categorical,
    Poisson,
    Exponential,
    NormalMean,
    NormalMeanVariance,
)
MODELS = {model.name: model for model in _ALL}

__all__ = [
    "MODELS",
    "Binomial",
    "Categorical",
    "Exponential",
    "Model",
    "NormalMean",
    "NormalMeanVariance",
    "OneParameter",
    "Poisson",
    "Rows",
]
