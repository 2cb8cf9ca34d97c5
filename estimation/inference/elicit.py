"""Priors from statements in plain words."""

import math
from collections.abc import Callable
from typing import Any

from estimation.distributions import (
    Beta,
    Gamma,
    Laplace,
    LogNormal,
    Normal,
    StudentT,
    Uniform,
)


def _beta(mean: float, sd: float) -> dict[str, float]:
    total = max(mean * (1 - mean) / sd**2 - 1, 0.1)
    return {"alpha": mean * total, "beta": (1 - mean) * total}


def _lognormal(mean: float, sd: float) -> dict[str, float]:
    variance = math.log1p((sd / mean) ** 2)
    return {"mu": math.log(mean) - variance / 2, "sigma": math.sqrt(variance)}


MATCHING: dict[Any, Callable[[float, float], dict[str, float]]] = {
    Beta: _beta,
    Gamma: lambda mean, sd: {"shape": (mean / sd) ** 2, "rate": mean / sd**2},
    Normal: lambda mean, sd: {"mean": mean, "sd": sd},
    Laplace: lambda mean, sd: {"location": mean, "scale": sd / math.sqrt(2)},
    StudentT: lambda mean, sd: {"df": 4, "location": mean, "scale": sd / math.sqrt(2)},
    LogNormal: _lognormal,
    Uniform: lambda mean, sd: {"low": mean - sd * math.sqrt(3), "high": mean + sd * math.sqrt(3)},
}
