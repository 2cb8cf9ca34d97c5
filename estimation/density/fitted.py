"""A fitted density and its uses, in the user's own units."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from estimation.density import checks
from estimation.density.columns import Columns, read_table
from estimation.density.estimators import (
    Estimator,
    KernelEstimator,
    Settings,
    estimator_for,
    notes_on,
)
from estimation.density.folds import HeldOut
from estimation.density.gaussians import Gaussians
from estimation.density.holes import nonempty
from estimation.density.imputation import Imputation, fill
from estimation.density.kernels import Kernels
from estimation.density.progress import Progress, silent, stage
from estimation.density.quantization import MOST_CENTERS, Quantization, quantize
from estimation.density.sample import Sample
from estimation.density.shape import Shape
from estimation.errors import InputError
from estimation.numerics import Array, Interval

_DRAWS = 1500


class Curve(NamedTuple):
    x: Array
    density: Array


class Grid(NamedTuple):
    x: Array
    y: Array
    density: Array  # indexed [y, x], as contour plots expect


class Component(NamedTuple):
    weight: float
    mean: Array
    sd: Array
    correlation: Array


@dataclass(frozen=True, eq=False)
class Density:
    method: str
    settings: Settings
    notes: tuple[str, ...]
    _columns: Columns = field(repr=False)
    _rows: Array = field(repr=False)
    _flat: bool = field(repr=False)
    _estimator: Estimator = field(repr=False)
    _held_out: HeldOut = field(repr=False)

    @cached_property
    def _shape(self) -> Shape:
        return self._estimator.shape(self.settings)

    def tuned(
        self, *, bandwidth: float | None = None, prior_strength: float | None = None
    ) -> "Density":
        """The density under other settings, sharing all the work done on the data."""
        return replace(self, settings=self.settings.changed(bandwidth, prior_strength))

    @property
    def components(self) -> list[Component]:
        """The Gaussians, heaviest first. A kernel estimate lists none."""
        if not isinstance(fit := self._shape, Gaussians):
            return []
        sds = np.sqrt(fit.covariances.diagonal(axis1=1, axis2=2))
        correlations = fit.covariances / (sds[:, :, None] * sds[:, None, :])
        parts = fit.weights.tolist(), self._columns.restore(fit.means), sds * self._columns.scale
        return sorted(map(Component, *parts, correlations), key=lambda part: -part.weight)

    @property
    def kernel_sd(self) -> Array | None:
        """A kernel's standard deviation along each column, for a kernel estimate."""
        if not isinstance(self._estimator, KernelEstimator):
            return None
        variances = self._estimator.covariance(self.settings).diagonal()
        return np.asarray(np.sqrt(variances) * self._columns.scale)

    def logpdf(self, points: ArrayLike) -> Array:
        """The log density of the values that each row has; NaN for an empty row."""
        rows = self._columns.standardise(self._columns.rows(points))
        log_units = ~np.isnan(rows) @ np.log(self._columns.scale)
        return np.where(nonempty(rows), self._shape.logpdf(rows) - log_units, np.nan)

    def curve(self, column: int = 0, *, size: int = 400, span: Interval | None = None) -> Curve:
        """One column's marginal density, over `span` or a little more than the data."""
        (x,), density = self._marginal([column], size, [span] if span else None)
        return Curve(x, density)

    def grid(
        self,
        columns: Sequence[int] = (0, 1),
        *,
        size: int = 64,
        spans: Sequence[Interval] | None = None,
    ) -> Grid:
        """A pair of columns' marginal density, over `spans` or a little more than the data."""
        if len(columns) != 2 or len(self._columns) < 2:
            raise InputError("A grid needs two columns.")
        (x, y), density = self._marginal(columns, size, spans)
        return Grid(x, y, density.reshape(size, size))

    def contour_heights(self, columns: Sequence[int], shares: Sequence[float]) -> Array:
        """The heights of a pair's marginal whose contours hold these shares of it, to about 1%."""
        scale = self._columns.choose(columns).scale
        marginal = self._shape.marginal(list(columns))
        if not isinstance(marginal, Gaussians | Kernels) or len(scale) != 2:
            raise InputError("Contours need two columns.")
        heights = marginal.logpdf(marginal.draw(_DRAWS, np.random.default_rng(0)))
        tails = [1 - checks.within("A share", share, 0, 1) for share in shares]
        return np.asarray(np.exp(np.quantile(heights, tails) - np.log(scale).sum()))

    def held_out(self, *, progress: Progress = silent) -> float | None:
        """The mean log-likelihood of rows left out of the fit, in standard units.

        Higher is better. None with fewer than five rows.
        """
        score = self._held_out.score(self.settings, progress)
        progress(1)
        return score

    def outlier_scores(self, *, progress: Progress = silent) -> Array:
        """Minus the log density of each fitted row without itself, in standard units."""
        scores = -self._shape.left_out(self._estimator.sample.rows, progress)
        result = np.full(len(self._rows), scores.min())  # nothing in an empty row is strange
        result[nonempty(self._rows)] = scores
        progress(1)
        return result

    def impute(self, points: ArrayLike, *, progress: Progress = silent) -> Array:
        """A copy of the points, with each NaN at its mean given the rest of its row."""
        return self._filled(checks.numbers(points), None, progress)[0]

    def imputation(
        self, points: ArrayLike, level: float = 0.95, *, progress: Progress = silent
    ) -> Imputation:
        """What `impute` gives, with an equal-tailed interval and a mark for each filled value."""
        given, level = checks.numbers(points), checks.within("The level", level, 0.01, 0.999999)
        values, low, high = self._filled(given, level, progress)
        return Imputation(values, low, high, np.isnan(given), level)

    def quantize(self, k: int, *, progress: Progress = silent) -> Quantization:
        """The `k` points that stand in for the fitted rows with the least squared error."""
        k = checks.whole("The number of centers", k, 1, MOST_CENTERS)
        (filled,) = fill(self._shape, self._rows, None, stage(progress, 0, 0.3))
        result = quantize(self._rows, filled, k, self._columns)
        progress(1)
        return replace(result, centers=result.centers[:, 0]) if self._flat else result

    def _marginal(
        self, columns: Sequence[int], size: int, spans: Sequence[Interval] | None
    ) -> tuple[list[Array], Array]:
        chosen = self._columns.choose(columns)
        axes, crossings = chosen.lattice(size, spans)
        logpdf = self._shape.marginal(list(columns)).logpdf(crossings)
        return axes, np.exp(logpdf - np.log(chosen.scale).sum())

    def _filled(self, given: Array, level: float | None, progress: Progress) -> list[Array]:
        rows = self._columns.standardise(self._columns.rows(given))
        copies = self._columns.restore(fill(self._shape, rows, level, progress))
        return [np.where(np.isnan(given), copy.reshape(given.shape), given) for copy in copies]


def fit_density(
    points: ArrayLike,
    method: str = "kde",
    *,
    bandwidth: float = 1.0,
    prior_strength: float = 0.0,
    names: Sequence[str] | None = None,
    progress: Progress = silent,
) -> Density:
    """Fit a "gaussian", a "mixture" or a "kde" to points of shape (n,) or (n, d). NaN is missing.

    `bandwidth` multiplies Scott's rule, for "kde". `prior_strength` is the prior's worth in rows,
    for "gaussian": 0 gives the MLE, more gives a MAP. `names` are the columns', for messages.
    """
    kind, settings = estimator_for(method), Settings(bandwidth, prior_strength)
    given = checks.numbers(points)
    columns, rows = read_table(given, names)
    used = nonempty(rows)
    sample = Sample(rows if used.all() else rows[used])
    notes = notes_on(sample, len(rows) - len(sample.rows), kind)
    estimator = kind(sample, progress)
    progress(1)
    flat = given.ndim == 1
    return Density(method, settings, notes, columns, rows, flat, estimator, HeldOut(estimator))
