import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, ClassVar, Self

import numpy as np

from estimation import fields
from estimation.distributions.base import Family, Joint
from estimation.distributions.inverse_gamma import InverseGamma
from estimation.distributions.student_t import StudentT
from estimation.numerics import Array, Numbers

_SCALE = replace(
    fields.positive("Scale", "With the shape, sets the variance you expect: about scale / shape."),
    low=fields.SMALLEST**2,
    high=fields.LARGEST**2,
)


@dataclass(frozen=True)
class NormalInverseGamma(Family, Joint):
    """σ² ~ InverseGamma(shape, scale), and μ given σ² ~ Normal(mean, variance σ² / kappa).

    `mean` is your guess at μ, worth `kappa` observations. The variance that you expect is about
    `scale` / `shape`, worth twice `shape` observations.

    >>> NormalInverseGamma(mean=10, kappa=1, shape=3, scale=8).marginals[1].mean
    4.0
    """

    mean: Annotated[float, fields.location("Mean", "Your best guess at the mean.")]
    kappa: Annotated[float, fields.shape("κ", "How many observations that guess is worth.")]
    shape: Annotated[
        float, fields.shape("Shape", "Half the observations that your variance is worth.")
    ]
    scale: Annotated[float, _SCALE]

    family = "normal_inverse_gamma"
    title = "Normal-inverse-gamma"
    _internal: ClassVar[Sequence[str]] = ("remainder",)
    remainder: ClassVar[float] = 0.0  # what rounding `mean` to a double left over

    @cached_property
    def marginals(self) -> tuple[StudentT, InverseGamma]:
        spread = math.sqrt(self.scale / self.shape / self.kappa)
        mean = StudentT.unchecked(
            df=2 * self.shape, location=self.mean, scale=spread, remainder=self.remainder
        )
        return mean, InverseGamma(self.shape, self.scale)

    @property
    def mode(self) -> tuple[float, float]:
        return self.mean, self.scale / (self.shape + 1.5)

    def raised(self, power: float) -> Self:
        shape = power * (self.shape + 1.5) - 1.5
        return self.unchecked(
            mean=self.mean, kappa=power * self.kappa, shape=shape, scale=power * self.scale
        )

    def logpdf(self, mean: Numbers, variance: Numbers) -> Numbers:
        """The logarithm of the density at each `mean` and `variance`."""
        mean, variance = np.asarray(mean), np.asarray(variance)
        spread = np.where(variance > 0, variance, 1) / self.kappa
        given_variance = -0.5 * ((mean - self.mean) ** 2 / spread + np.log(math.tau * spread))
        return given_variance + self.marginals[1].logpdf(variance)

    def pdf(self, mean: Numbers, variance: Numbers) -> Numbers:
        """The density at each `mean` and `variance`."""
        return np.exp(self.logpdf(mean, variance))

    def draw(self, random: np.random.Generator, size: int) -> Array:
        variances = self.marginals[1].draw(random, size)
        return np.column_stack(
            [random.normal(self.mean, np.sqrt(variances / self.kappa)), variances]
        )
