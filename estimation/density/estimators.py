"""The three methods. Each does its work on the data once, and then follows the settings cheaply."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TypeAlias

import numpy as np

from estimation.density import checks
from estimation.density.binned import BinnedKernels
from estimation.density.gaussians import Gaussians, one_gaussian
from estimation.density.kernels import Kernels
from estimation.density.mixture import fit_mixture
from estimation.density.progress import Progress
from estimation.density.sample import Sample
from estimation.density.shape import Shape
from estimation.density.strays import heavy, trimmed
from estimation.errors import InputError, quoted
from estimation.formatting import counted
from estimation.numerics import Array

MOST_KERNEL_ROWS = 20_000
_EXACT_ROWS = 1000
_FEW_SCORED = 100  # rows, whose distances to every center are worth keeping


@dataclass(frozen=True)
class Settings:
    bandwidth: float
    prior_strength: float

    def __post_init__(self) -> None:
        checks.within("The bandwidth", self.bandwidth, 0.001, 1000)
        checks.within("The prior strength", self.prior_strength, 0, 1e12)

    def changed(self, bandwidth: float | None, prior_strength: float | None) -> "Settings":
        return Settings(
            self.bandwidth if bandwidth is None else bandwidth,
            self.prior_strength if prior_strength is None else prior_strength,
        )


Scorer: TypeAlias = Callable[[Settings], Array]  # the log density of some fixed rows


class Estimator(ABC):
    def __init__(self, sample: Sample, progress: Progress) -> None:
        self.sample = sample

    @classmethod
    def review(cls, sample: Sample) -> list[str]:
        """Refuse a table that this method cannot fit, or say what the user should know."""
        return []

    def refit(self, sample: Sample, progress: Progress) -> "Estimator":
        """The same model, fitted afresh to other rows."""
        return type(self)(sample, progress)

    def cores(self) -> list[Gaussians]:
        """Where most of the rows are, judged in ways that a far-off clump cannot sway."""
        return [trimmed(self.sample)]

    @abstractmethod
    def shape(self, settings: Settings) -> Shape: ...

    def scorer(self, rows: Array) -> Scorer:
        """For rows that are scored again at each step of a slider."""
        return partial(self._logpdf, rows)

    def _logpdf(self, rows: Array, settings: Settings) -> Array:
        return self.shape(settings).logpdf(rows)


class GaussianEstimator(Estimator):
    def shape(self, settings: Settings) -> Gaussians:
        """The MAP under a normal-inverse-Wishart prior worth `prior_strength` rows."""
        mle, strength = self.sample.gaussian, settings.prior_strength
        if strength == 0:
            return mle
        medians, variances = self.sample.bulk
        total = mle.counts[0] + strength
        share, gap = strength / total, medians - mle.means[0]
        scatter = mle.covariances[0] + share * np.outer(gap, gap)
        covariance = (1 - share) * scatter + share * np.diag(variances)
        return one_gaussian(total, mle.means[0] + share * gap, covariance)


class MixtureEstimator(Estimator):
    def __init__(self, sample: Sample, progress: Progress, size: int | None = None) -> None:
        super().__init__(sample, progress)
        self._fit = fit_mixture(sample, progress, size)

    def refit(self, sample: Sample, progress: Progress) -> Estimator:
        return MixtureEstimator(sample, progress, len(self._fit.counts))

    def cores(self) -> list[Gaussians]:
        return [*super().cores(), heavy(self._fit)]

    def shape(self, settings: Settings) -> Gaussians:
        return self._fit


class KernelEstimator(Estimator):
    @classmethod
    def review(cls, sample: Sample) -> list[str]:
        count, complete = len(sample.rows), len(sample.complete)
        if sample.width > 1 and count > MOST_KERNEL_ROWS:
            raise InputError(
                f"A kernel estimate in several columns takes at most {MOST_KERNEL_ROWS:,} rows. "
                "Use a mixture, or one column."
            )
        if complete < 2:
            raise InputError(
                "A kernel estimate needs at least two rows with no missing value. "
                "Use a Gaussian or a mixture."
            )
        if complete == count:
            return []
        return [f"No kernel stands on {counted(count - complete, 'row')} with missing values."]

    @cached_property
    def _ordered(self) -> Array:
        return np.sort(self.sample.rows[:, 0])

    def covariance(self, settings: Settings) -> Array:
        """Scott's rule, times the bandwidth."""
        count = max(len(self.sample.complete), 2)
        factor = settings.bandwidth * count ** (-1 / (self.sample.width + 4))
        return np.asarray(factor**2 * count / (count - 1) * self.sample.gaussian.covariances[0])

    def shape(self, settings: Settings) -> Shape:
        centers, covariance = self.sample.complete, self.covariance(settings)
        if self.sample.width == 1 and len(centers) > _EXACT_ROWS:
            return BinnedKernels(self._ordered, float(np.sqrt(covariance[0, 0])))
        # A class or a fold may have no complete row to put a kernel on.
        spread = self.sample.gaussian
        return Kernels(centers, covariance, spread) if len(centers) else spread

    def scorer(self, rows: Array) -> Scorer:
        shape = self.shape(Settings(1, 0))
        if len(rows) > _FEW_SCORED or np.isnan(rows).any() or not isinstance(shape, Kernels):
            return super().scorer(rows)
        return partial(_by_bandwidth, shape.at_any_width(rows))


def _by_bandwidth(logpdf: Callable[[float], Array], settings: Settings) -> Array:
    return logpdf(settings.bandwidth)


_METHODS: dict[str, type[Estimator]] = {
    "gaussian": GaussianEstimator,
    "mixture": MixtureEstimator,
    "kde": KernelEstimator,
}


def estimator_for(method: str) -> type[Estimator]:
    if not isinstance(method, str) or method not in _METHODS:
        raise InputError(f"Unknown method {quoted(method)}. Choose from {', '.join(_METHODS)}.")
    return _METHODS[method]


def notes_on(
    sample: Sample, usable: int, empty: int, estimator: type[Estimator]
) -> tuple[str, ...]:
    notes = estimator.review(sample)
    if len(sample.rows) < usable:
        notes.append(f"The fit learns from a random {len(sample.rows):,} of the {usable:,} rows.")
    if empty:
        notes.append(f"The fit leaves out {counted(empty, 'empty row')}.")
    if sample.collinear:
        notes.append(
            "The columns are collinear: one follows from the others. The density is a "
            "thin sheet whose height means little, so leave one out before comparing fits."
        )
    return tuple(notes)
