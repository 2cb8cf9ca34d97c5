"""The normal model: q(μ, σ²) = q(μ) q(σ²), each factor in turn made the best for the other."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

from scipy import special

from estimation.distributions import Improper, InverseGamma, Normal, NormalInverseGamma
from estimation.errors import InputError
from estimation.inference.variational.base import Approximation, Iteration
from estimation.inference.variational.laplace import joint_laplace
from estimation.models import NormalMeanVariance
from estimation.numerics.special import HALF_LOG_TAU, log_rising

_MOST_ROUNDS = 2000


@dataclass(frozen=True)
class Factors:
    mean: Normal
    variance: InverseGamma

    def __post_init__(self) -> None:
        if not (isinstance(self.mean, Normal) and isinstance(self.variance, InverseGamma)):
            raise InputError("The factors are a Normal for the mean, then an InverseGamma.")
        if not (0 < self.variance.shape < math.inf and 0 < self.variance.scale < math.inf):
            raise InputError("The variance's shape and scale must be greater than 0.")

    @property
    def precision(self) -> float:
        """E[1/σ²]."""
        return self.variance.shape / self.variance.scale

    @property
    def log_variance(self) -> float:
        """E[log σ²]."""
        return math.log(self.variance.scale) - float(special.digamma(self.variance.shape))

    def squared_distance(self, center: float, remainder: float) -> float:
        """E[(μ − center − remainder)²]."""
        return (self.mean.mean_from(center) - remainder) ** 2 + self.mean.sd**2


class MeanFieldApproximation(Approximation[Factors]):
    family = Factors

    @property
    def _posterior(self) -> NormalInverseGamma:
        return cast(NormalInverseGamma, self.result.posterior)

    @property
    def _data(self) -> NormalMeanVariance:
        return cast(NormalMeanVariance, self.result.data)

    @cached_property
    def laplace(self) -> tuple[Normal, Normal]:
        return joint_laplace(self._posterior)

    def _search(self) -> list[Iteration[Factors]]:
        # With a conjugate prior, the terms of the log joint add up to the posterior's four numbers.
        total = self._posterior
        q = self.start or Factors(self.laplace[0], InverseGamma(1.0, total.mode[1]))
        path = [q]
        for _ in range(_MOST_ROUNDS):
            sd = 1 / math.sqrt(total.kappa * q.precision)
            q = replace(q, mean=Normal.unchecked(mean=total.mean, sd=sd, remainder=total.remainder))
            scale = total.scale + total.kappa * sd**2 / 2
            path += [q, replace(q, variance=InverseGamma(total.shape + 0.5, scale))]
            if math.isclose(q.precision, path[-1].precision, rel_tol=1e-12):
                return [Iteration(each, self._elbo(each)) for each in path]
            q = path[-1]
        raise InputError("The posterior's tails are too heavy for coordinate ascent to settle.")

    def _elbo(self, q: Factors) -> float:
        data, prior = self._data, self.result.prior
        squares = data.squares + data.n * q.squared_distance(data.mean, data.remainder)
        joint = -data.n * (HALF_LOG_TAU + q.log_variance / 2) - squares * q.precision / 2
        if isinstance(prior, Improper):
            return joint + prior.power * q.log_variance + _entropy(q)
        return joint - _divergence(q, cast(NormalInverseGamma, prior))

    def _kl(self, q: Factors) -> float:
        return _divergence(q, self._posterior)

    def _log_area(self) -> float:
        mean, variance = self._posterior.mode
        joint = self._data.log_likelihood(mean, variance)
        joint += cast(Improper, self.result.prior).power * math.log(variance)
        return float(joint - self._posterior.logpdf(mean, variance))


def _entropy(q: Factors) -> float:
    shape, scale = q.variance.shape, q.variance.scale
    of_variance = shape + math.lgamma(shape) + math.log(scale)
    of_variance -= (1 + shape) * float(special.digamma(shape))
    return of_variance + math.log(q.mean.sd) + HALF_LOG_TAU + 0.5


def _divergence(q: Factors, target: NormalInverseGamma) -> float:
    """KL(q ‖ target), arranged so that the large terms of a large shape never meet."""
    shape, scale = q.variance.shape, q.variance.scale
    extra, gap = shape - target.shape, (scale - target.scale) / scale
    log_gammas = float(log_rising(min(shape, target.shape), abs(extra))) * (1 if extra > 0 else -1)
    log_ratio = -math.log1p(-gap) if gap < 0.5 else math.log(scale / target.scale)
    of_variance = extra * float(special.digamma(shape)) - log_gammas
    of_variance += target.shape * log_ratio - shape * gap
    spread = target.kappa * q.precision * q.squared_distance(target.mean, target.remainder)
    of_mean = (spread + q.log_variance - math.log(target.kappa) - 1) / 2 - math.log(q.mean.sd)
    return of_variance + of_mean
