"""How strange each fitted row is."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from estimation.density.estimators import Estimator, Settings
from estimation.density.imputation import fill
from estimation.density.progress import Progress, silent
from estimation.density.sample import Subsample
from estimation.density.shape import Mask
from estimation.density.strays import strays
from estimation.numerics import Array


class Strangeness:
    """Minus each row's log density under a fit without it.

    Far-off rows can vouch for each other, so that ordinary ones rank above them. When they do,
    they are all left out of the fit together.
    """

    def __init__(self, estimator: Estimator) -> None:
        self._estimator = estimator

    @cached_property
    def _far(self) -> Mask:
        sample = self._estimator.sample
        return np.asarray(np.any([strays(sample, core) for core in self._estimator.cores()], 0))

    @cached_property
    def _without_far(self) -> Estimator:
        whole = self._estimator.sample
        rest = Subsample(whole.rows[~self._far], whole, np.diag(whole.bulk[1]))
        return type(self._estimator)(rest, silent)

    def scores(
        self, settings: Settings, progress: Progress
    ) -> tuple[Array, Callable[[Array], Array]]:
        """Those of the fitted rows, and what scores other rows against the same fit."""
        rows, far, fit = self._estimator.sample.rows, self._far, self._estimator
        shape = fit.shape(settings)
        scores = -shape.left_out(rows, progress)

        def unseen(others: Array) -> Array:
            (filled,) = fill(shape, fit.sample, others, None, silent)
            # A typical value for a hole lies half a unit below the likeliest one.
            return np.asarray(np.isnan(others).sum(axis=1) / 2 - shape.logpdf(filled))

        if far.sum() > 1 and scores[far].min() <= scores[~far].max():
            fit = self._without_far
            shape = fit.shape(settings)
            scores[~far], scores[far] = -shape.left_out(rows[~far], silent), unseen(rows[far])
        return scores, unseen
