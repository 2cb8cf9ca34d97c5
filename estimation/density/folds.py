"""Rows held out of a fit in order to test it."""

import math
from collections.abc import Iterator

import numpy as np

from estimation.density import checks
from estimation.density.estimators import Estimator, Scorer, Settings
from estimation.density.progress import Progress, step
from estimation.density.sample import Sample
from estimation.density.shape import Indices, Mask
from estimation.numerics import Array

FOLDS = 5
_MOST_SCORED = 2000


def folds(classes: Indices, most: int) -> list[Mask]:
    """Five seeded folds that share out each class evenly, or enough to test about `most` rows."""
    count = len(classes)
    shuffled = np.random.default_rng(0).permutation(count)
    dealt = np.empty(count, dtype=np.intp)
    parts = max(FOLDS, count // most)
    dealt[shuffled[np.argsort(classes[shuffled], kind="stable")]] = np.arange(count) % parts
    return [dealt == fold for fold in range(min(FOLDS, count, math.ceil(most * FOLDS / count)))]


def drawn(usable: Mask, most: int | None) -> Mask:
    """The `usable` rows, or a seeded choice of `most` of them."""
    if most is None or usable.sum() <= checks.whole("The most rows", most, 100, 10**12):
        return usable
    chosen = np.zeros_like(usable)
    chosen[np.random.default_rng(0).choice(np.flatnonzero(usable), most, replace=False)] = True
    return chosen


class HeldOut:
    """One estimator refitted without each fold. Every method gets the same folds."""

    def __init__(self, estimator: Estimator) -> None:
        self._estimator = estimator
        self._tests: list[tuple[Scorer, Mask]] = []

    def score(self, settings: Settings, log_units: Array, progress: Progress) -> float | None:
        if len(self._estimator.sample.rows) < FOLDS:
            return None
        self._tests = self._tests or list(self._refits(progress))
        scores = [scorer(settings) - present @ log_units for scorer, present in self._tests]
        return float(np.concatenate(scores).mean())

    def _refits(self, progress: Progress) -> Iterator[tuple[Scorer, Mask]]:
        sample, random = self._estimator.sample, np.random.default_rng(0)
        masks = folds(np.zeros(len(sample.rows), dtype=np.intp), _MOST_SCORED)
        for index, held in enumerate(masks):
            kept = sample.part(sample.rows[~held])
            refit = self._estimator.refit(kept, step(progress, index, len(masks)))
            rows = _unrounded(sample.rows[held], sample, random)
            yield refit.scorer(rows), ~np.isnan(rows)


def _unrounded(rows: Array, sample: Sample, random: np.random.Generator) -> Array:
    """Rows moved within their rounding, or else spikes on tied values would predict best."""
    noise = random.uniform(-0.5, 0.5, rows.shape) * sample.rounding
    # Damped across directions in which the data are thinner than their rounding.
    covariance = sample.gaussian.covariances[0]
    damping = np.linalg.solve(covariance + np.diag(sample.rounding**2 / 12), covariance)
    return np.asarray(rows + noise @ damping)
