"""Training error, held-out error and the evidence, against the degree and the prior's width."""

import math
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from estimation.fields import LARGEST, SMALLEST
from estimation.numerics import Array
from estimation.regression.data import DEGREE, Rows
from estimation.regression.fit import LinearFit
from estimation.regression.penalties import Penalty
from estimation.regression.summary import Summary

_FOLDS = 5
_MOST_LEFT_OUT_SINGLY = 12


class Fold(NamedTuple):
    """The summary of the rows that train, and the triangle of the others in the same basis."""

    training: Summary
    held_out: Array


@dataclass(frozen=True, eq=False)
class Scores:
    """Root mean squared errors of the MAP, and the log evidence; NaN where there is none."""

    settings: Array
    training: Array
    held_out: Array
    log_evidence: Array

    @property
    def best_held_out(self) -> float | None:
        return self._best(-np.log(self.held_out + 1e-9 * np.fmax.reduce(self.training) + 1e-300))

    @property
    def best_evidence(self) -> float | None:
        return self._best(self.log_evidence)

    def _best(self, merits: Array) -> float | None:
        """Of settings that tie, the simplest."""
        if np.isnan(merits).all():
            return None
        return float(self.settings[np.argmax(merits >= np.nanmax(merits) - 1e-4)])


def fold_count(rows: Rows) -> int:
    return len(rows) if len(rows) <= _MOST_LEFT_OUT_SINGLY else _FOLDS


def folds(rows: Rows, degree: int) -> list[Fold]:
    """Each row is held out once. The rows are dealt at random, the same way every time."""

    def deal() -> list[Fold]:
        hands = np.random.default_rng(0).permutation(len(rows)) % fold_count(rows)
        basis = rows.summary(degree).basis
        masks = [hands == hand for hand in range(fold_count(rows))]
        return [
            Fold(
                Summary(basis, basis.triangle(rows.x[~out], rows.y[~out]), int((~out).sum())),
                basis.triangle(rows.x[out], rows.y[out]),
            )
            for out in masks
        ]

    return rows.remembered(("folds", degree), deal) if len(rows) > 2 else []


def by_degree(fit: LinearFit) -> Scores:
    degrees = np.arange(DEGREE.high + 1)
    table = [_score(_varied(fit, int(degree), fit.penalty)) for degree in degrees]
    return Scores(degrees, *np.array(table, float).T)


def by_width(fit: LinearFit, penalty: Penalty) -> Scores:
    """Over all widths that matter, and more closely around the best."""

    @cache
    def score(width: float) -> list[float | None]:
        return _score(_varied(fit, fit.degree, replace(penalty, width=width)))

    def scores(widths: Array) -> Scores:
        return Scores(widths, *np.array([score(each) for each in widths.tolist()], float).T)

    rough = scores(_widths(fit, 19))
    step = rough.settings[-1] / rough.settings[-2]
    bests = [each for each in (rough.best_held_out, rough.best_evidence) if each]
    near = np.outer(bests, step ** np.linspace(-0.75, 0.75, 7)).ravel()
    return scores(np.union1d(rough.settings, _rounded(near)))


class Paths(NamedTuple):
    """The standard coefficients of the MAP, a row for each width."""

    widths: Array
    standard: Array


def paths(fit: LinearFit, penalty: Penalty) -> Paths:
    widths = _widths(fit, 70)
    penalties = (replace(penalty, width=width) for width in widths.tolist())
    peaks = (each.peaks(fit.summary, fit.sigma)[0] for each in penalties)
    return Paths(widths, np.array([peak.standard for peak in peaks]))


def _widths(fit: LinearFit, count: int) -> Array:
    """From a prior that flattens the curve to one that hardly touches it."""
    spread = fit.rows.spread
    low = min(spread, (fit.sigma or spread) ** 2 / spread) / len(fit.rows) / 3
    high = min(10 * max(spread, np.abs(fit.summary.standard_mle).max(initial=0)), 1e9 * spread)
    return _rounded(np.geomspace(low, high, count))


def _rounded(widths: Array) -> Array:
    return np.unique([float(f"{width:.2g}") for width in np.clip(widths, SMALLEST, LARGEST)])


def _varied(fit: LinearFit, degree: int, penalty: Penalty | None) -> LinearFit | None:
    if not fit.rows.allows(degree):
        return None
    return LinearFit(fit.rows, degree, penalty, fit.sigma, fit.level, draft=True)


def _score(fit: LinearFit | None) -> list[float | None]:
    return [fit.training_errors[1], held_out_error(fit), fit.log_evidence] if fit else [None] * 3


def held_out_error(fit: LinearFit) -> float | None:
    """None if some fold has no single best curve."""
    errors = []
    for training, held_out in folds(fit.rows, fit.degree):
        if fit.penalty:
            curve = training.standard.basis @ fit.penalty.peaks(training, fit.sigma)[0].standard
        elif training.unique:
            curve = training.least_squares.basis @ training.target
        else:
            return None
        start = training.mean - training.basis.origin - training.basis_means @ curve
        errors.append(np.square(held_out @ np.concatenate([[start], curve, [-1]])).sum())
    return math.sqrt(sum(errors) / len(fit.rows)) if errors else None
