"""A fitted density and its uses, in the user's own units."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from estimation.density import checks
from estimation.density.columns import Column, Columns, Units, described
from estimation.density.estimators import (
    Estimator,
    KernelEstimator,
    Settings,
    estimator_for,
    notes_on,
)
from estimation.density.folds import HeldOut, drawn
from estimation.density.frames import Points
from estimation.density.gaussians import Gaussians
from estimation.density.holes import nonempty
from estimation.density.imputation import fill
from estimation.density.kernels import Kernels, on_lattice
from estimation.density.outliers import Strangeness
from estimation.density.progress import Progress, silent, stage
from estimation.density.quantization import MOST_CENTERS, centers_of, quantize
from estimation.density.results import Component, Curve, Imputation, Quantization, Surface
from estimation.density.sample import Sample
from estimation.density.shape import Mask, Shape, batches
from estimation.errors import InputError
from estimation.numerics import Array, Interval

_DRAWS = 1500
_EVEN_DRAWS = 600  # which place a contour at least as well


@dataclass(frozen=True, eq=False)
class Density:
    """A density as `fit_density` returns it, with its `method`, `settings` and `notes`.

    After a fit to a DataFrame, columns are matched by name and can be asked for by name.

    >>> density = fit_density([[1, 2.1], [2, 3.9], [3, 6.1], [4, 7.9]], "gaussian")
    >>> density.impute([2.5, float("nan")]).round(2).tolist()
    [2.5, 5.0]
    """

    method: str
    settings: Settings
    notes: tuple[str, ...]
    _columns: Columns = field(repr=False)
    _points: Array = field(repr=False)
    _fitted: Mask = field(repr=False)
    _flat: bool = field(repr=False)
    _estimator: Estimator = field(repr=False)
    _held_out: HeldOut = field(repr=False)
    _strangeness: Strangeness = field(repr=False)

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

    def bandwidth_for(self, sd: float, column: Column = 0) -> float:
        """The `bandwidth` at which a kernel has the standard deviation `sd` along `column`."""
        if (present := self.kernel_sd) is None:
            raise InputError("Only a kernel estimate has a bandwidth.")
        (place,) = self._columns.places([column])
        return float(self.settings.bandwidth * sd / present[place])

    def logpdf(self, points: Points) -> Array:
        """The log density of the values that each row has; NaN for an empty row."""
        rows = self._columns.standardise(self._columns.rows(points))
        log_units = ~np.isnan(rows) @ np.log(self._columns.scale)
        return np.where(nonempty(rows), self._shape.logpdf(rows) - log_units, np.nan)

    def curve(self, column: Column = 0, *, size: int = 400, span: Interval | None = None) -> Curve:
        """One column's marginal density, over `span` or a little more than the data."""
        (x,), density = self._marginal([column], size, [span] if span else None)
        return Curve(x, density)

    def grid(
        self,
        columns: Sequence[Column] = (0, 1),
        *,
        size: int = 64,
        spans: Sequence[Interval] | None = None,
    ) -> Surface:
        """A pair of columns' marginal density, over `spans` or a little more than the data."""
        if len(columns) != 2 or len(self._columns) < 2:
            raise InputError("A grid needs two columns.")
        (x, y), density = self._marginal(columns, size, spans)
        return Surface(x, y, density.reshape(size, size))

    def contour_heights(self, columns: Sequence[Column], shares: Sequence[float]) -> Array:
        """The heights of a pair's marginal whose contours hold these shares of it, to about 1%."""
        scale = self._columns.choose(columns).scale
        marginal = self._shape.marginal(self._columns.places(columns))
        if not isinstance(marginal, Gaussians | Kernels) or len(scale) != 2:
            raise InputError("Contours need two columns.")
        heights = marginal.logpdf(
            marginal.spread_evenly(_EVEN_DRAWS)
            if isinstance(marginal, Kernels)
            else marginal.draw(_DRAWS, np.random.default_rng(0))
        )
        tails = [1 - checks.within("A share", share, 0, 1) for share in shares]
        return np.asarray(
            np.exp(
                np.interp(tails, np.linspace(0, 1, len(heights)), np.sort(heights))
                - np.log(scale).sum()
            )
        )

    def held_out(self, *, units: Units = "standard", progress: Progress = silent) -> float | None:
        """The mean log-likelihood of rows left out of the fit, or None with fewer than five.

        Higher is better. With `units="data"` it is on the scale of `logpdf` and `curve`.
        """
        score = self._held_out.score(self.settings, self._columns.log_units(units), progress)
        progress(1)
        return score

    def outlier_scores(self, *, units: Units = "standard", progress: Progress = silent) -> Array:
        """Minus the log density of each fitted row, under a fit without it or its far-off clump.

        With `units="data"` it is on the scale of `logpdf` and `curve`.
        """
        shift = self._columns.log_units(units).sum()
        own, score = self._strangeness.scores(self.settings, progress)
        # Nothing in an empty row is strange.
        result = np.full(len(self._points), own.min())
        result[self._fitted] = own
        others = np.flatnonzero(nonempty(self._points) & ~self._fitted)
        for batch in batches(len(others), 1):
            result[others[batch]] = score(self._columns.standardise(self._points[others[batch]]))
        result += shift
        progress(1)
        return result

    def impute(self, points: Points, *, progress: Progress = silent) -> Points:
        """A copy of the points, with each NaN at its mean given the rest of its row."""
        return self._imputation(points, None, progress).values

    def imputation(
        self, points: Points, level: float = 0.95, *, progress: Progress = silent
    ) -> Imputation:
        """What `impute` gives, with intervals at `level` that include the fit's own uncertainty."""
        return self._imputation(points, checks.level(level), progress)

    def quantize(self, k: int, *, progress: Progress = silent) -> Quantization:
        """The `k` points that stand in for the fitted rows with the least squared error."""
        k = checks.whole("The number of centers", k, 1, MOST_CENTERS)
        sample = self._estimator.sample

        def filled(rows: Array, progress: Progress = silent) -> Array:
            return np.asarray(fill(self._shape, sample, rows, None, progress)[0])

        centers = centers_of(filled(sample.rows, stage(progress, 0, 0.3)), k)
        result = quantize(self._points, centers, self._columns, filled)
        progress(1)
        return replace(result, centers=result.centers[:, 0]) if self._flat else result

    def _marginal(
        self, columns: Sequence[Column], size: int, spans: Sequence[Interval] | None
    ) -> tuple[list[Array], Array]:
        chosen = self._columns.choose(columns)
        axes, crossings = chosen.lattice(size, spans)
        logpdf = on_lattice(self._shape.marginal(self._columns.places(columns)), crossings)
        return axes, np.exp(logpdf - np.log(chosen.scale).sum())

    def _imputation(self, points: Points, level: float | None, progress: Progress) -> Imputation:
        sample = self._estimator.sample
        return self._columns.imputation(
            points, level, lambda rows: fill(self._shape, sample, rows, level, progress)
        )


def fit_density(
    points: Points,
    method: str = "kde",
    *,
    bandwidth: float = 1.0,
    prior_strength: float = 0.0,
    names: Sequence[str] | None = None,
    most_rows: int | None = None,
    progress: Progress = silent,
) -> Density:
    """Fit a "gaussian", a "mixture" or a "kde", as `method` says.

    `points` is an array of shape (n,) or (n, d), or a DataFrame. NaN is missing. `bandwidth`
    multiplies Scott's rule, for "kde". `prior_strength` is the prior's worth in rows, for
    "gaussian": 0 gives the MLE, more gives a MAP. `names` are the columns', for messages.
    Of a table longer than `most_rows`, a random part is fitted, which saves time and memory.
    `progress` is called with the share done.

    >>> int(fit_density([4.8, 5.1, 5.0, 9.7, 5.3, 4.9]).outlier_scores().argmax())
    3
    """
    kind, settings = estimator_for(method), Settings(bandwidth, prior_strength)
    columns, rows = described(points, names)
    used = nonempty(rows)
    fitted = drawn(used, most_rows)
    sample = Sample(columns.standardise(rows[fitted]))
    notes = notes_on(sample, int(used.sum()), int((~used).sum()), kind)
    estimator = kind(sample, progress)
    progress(1)
    flat, uses = np.ndim(points) == 1, (HeldOut(estimator), Strangeness(estimator))
    kept = rows.copy() if rows.flags.writeable else rows
    return Density(method, settings, notes, columns, kept, fitted, flat, estimator, *uses)
