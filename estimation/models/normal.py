import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from estimation.distributions import Improper, InverseGamma, Jeffreys, NormalInverseGamma, StudentT
from estimation.errors import InputError
from estimation.formatting import plain
from estimation.models.base import DerivationLine
from estimation.models.measurements import Measurements
from estimation.numerics import Array, Interval, Numbers
from estimation.numerics.special import HALF_LOG_TAU, log_rising


@dataclass(frozen=True)
class NormalMeanVariance(Measurements):
    """Normal measurements whose mean and variance are both unknown.

    `n` measurements with this `mean` and `sd` (divisor n − 1).
    `from_values` also keeps the single `rows`, and the `remainder` left by rounding the mean.

    >>> NormalMeanVariance.from_values([3, 5, 7]).to_dict()
    {'n': 3, 'mean': 5, 'sd': 2}
    """

    name = "normal"
    title = "Normal: σ unknown"
    has_unknown_variance = True
    main_chart = "joint"
    conjugate = NormalInverseGamma
    default_prior = Jeffreys()
    confidence_method = "t and χ²"

    def _check_together(self) -> None:
        super()._check_together()
        if self.sd is None and self.n > 1:
            raise InputError("The key “sd” is missing: the variance cannot do without it.", "sd")

    @property
    def parameters(self) -> tuple[str, ...]:
        return "mean", "variance"

    def limits(self, index: int = 0) -> Interval:
        return 0.0 if index else -math.inf, math.inf

    @property
    def estimates(self) -> tuple[float | None, float | None]:
        return self.mean if self.n else None, self.squares / self.n if self.squares else None

    def caveats(self) -> list[str]:
        if self.squares or not self.n:
            return []
        cause = "With one measurement" if self.n == 1 else "The measurements are all equal, so"
        return [
            f"{cause} the likelihood grows without bound as the variance shrinks to 0: "
            "there is no MLE of the variance, and no confidence interval."
        ]

    def scales(self, index: int = 0) -> tuple[str, ...]:
        return ("sd", "log") if index else ()

    def confidence(self, level: float, index: int = 0) -> Interval | None:
        if not self.squares:
            return None
        if index:
            return InverseGamma((self.n - 1) / 2, self.squares / 2).equal_tailed(level)
        error = math.sqrt(self.squares / (self.n - 1) / self.n)
        mean = StudentT.unchecked(df=self.n - 1.0, location=self.mean, scale=error)
        return mean.equal_tailed(level)

    def log_likelihood(self, mean: Numbers, variance: Numbers) -> Numbers:
        squares = self.squares + self.n * ((mean - self.mean) - self.remainder) ** 2
        return -squares / (2 * variance) - self.n * (np.log(variance) / 2 + HALF_LOG_TAU)

    @property
    def flat(self) -> Improper:
        return _power_of_variance(0)

    @property
    def jeffreys(self) -> Improper:
        return _power_of_variance(-1)

    def needs(self, prior: Improper) -> str:
        return f"at least {4 + 2 * prior.power:g} measurements that are not all equal"

    def suggested_prior(self) -> NormalInverseGamma:
        spread = self.sd or 1.0
        scale = float(f"{2 * spread**2:.1g}")
        return NormalInverseGamma.unchecked(
            mean=self._round_center(spread), kappa=1.0, shape=2.0, scale=scale
        )

    def _added_scale(self, prior: NormalInverseGamma) -> float:
        surprise = prior.kappa * self.n / (prior.kappa + self.n) * self._gap_to(prior) ** 2
        return (self.squares + surprise) / 2

    def update(self, prior: NormalInverseGamma) -> NormalInverseGamma | None:
        kappa, shape = prior.kappa + self.n, prior.shape + self.n / 2
        if shape <= 0 or not (scale := prior.scale + self._added_scale(prior)):
            return None
        mean = self._weighted_mean(prior, prior.kappa, self.n)
        return NormalInverseGamma.unchecked(**mean, kappa=kappa, shape=shape, scale=scale)

    def log_evidence(self, prior: NormalInverseGamma, posterior: NormalInverseGamma) -> float:
        return float(
            log_rising(prior.shape, self.n / 2, per=math.tau * posterior.scale)
            - prior.shape * math.log1p(self._added_scale(prior) / prior.scale)
            - math.log1p(self.n / prior.kappa) / 2
        )

    def worth(self, prior: NormalInverseGamma) -> float:
        return prior.kappa

    def prior_worth(self, average: Sequence[float], worth: float) -> NormalInverseGamma:
        mean, variance = average
        return NormalInverseGamma(mean, worth, 1 + worth / 2, variance * worth / 2)

    def row_cdf(self, value: Array, size: Array, belief: NormalInverseGamma) -> Array:
        scale = math.sqrt(belief.scale / belief.shape * (1 + 1 / belief.kappa))
        row = StudentT.unchecked(df=2 * belief.shape, location=belief.mean, scale=scale)
        return np.asarray(row.cdf(value))

    def simulate(self, truth: Sequence[float], size: int, random: np.random.Generator) -> Array:
        return random.normal(truth[0], math.sqrt(truth[1]), size)

    def likelihood_steps(self) -> list[DerivationLine]:
        n, mean, squares = plain(self.n), plain(self.mean), plain(self.squares)
        exponent = f"−{{{squares} + {n} (μ − {mean})²}}/{{2σ²}}"
        variance = f"σ² = {{{squares}}}/{{{n}}} = {plain(self.squares / self.n)}"
        return [
            DerivationLine("Likelihood", f"p(data | μ, σ²) ∝ σ^{{−{n}}} exp({exponent})"),
            DerivationLine("MLE", f"μ = {mean}" + f",  {variance}" * bool(self.squares)),
        ]

    def update_steps(
        self, prior: NormalInverseGamma, posterior: NormalInverseGamma
    ) -> list[DerivationLine]:
        n, mean, guess = plain(self.n), plain(self.mean), plain(prior.mean)
        kappa, total = plain(prior.kappa), plain(posterior.kappa)
        shape, scale = plain(posterior.shape), plain(posterior.scale)
        surprise = f"{{{kappa} × {n} × ({mean} − {guess})²}}/{{2 × {total}}}"
        scales = f"{plain(prior.scale)} + {{{plain(self.squares)}}}/{{2}} + {surprise}"
        variance = f"σ² = {{{scale}}}/{{{shape} + 1.5}} = {plain(posterior.mode[1])}"
        return [
            DerivationLine("Prior", f"μ, σ² ~ {prior}"),
            DerivationLine("κ", f"{kappa} + {n} = {total}"),
            DerivationLine(
                "Mean",
                f"{{{kappa} × {guess} + {n} × {mean}}}/{{{total}}} = {plain(posterior.mean)}",
            ),
            DerivationLine("Shape", f"{plain(prior.shape)} + {{{n}}}/{{2}} = {shape}"),
            DerivationLine("Scale", f"{scales} = {scale}"),
            DerivationLine("Posterior", f"μ, σ² ~ {posterior}"),
            DerivationLine("Joint MAP", f"μ = {plain(posterior.mean)},  {variance}"),
        ]


def _power_of_variance(power: float) -> Improper:
    limit = NormalInverseGamma.unchecked(mean=0.0, kappa=0.0, shape=-1.5 - power, scale=0.0)
    return Improper(limit, power)
