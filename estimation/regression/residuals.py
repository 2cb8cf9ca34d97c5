"""Ways in which the residuals can contradict the model."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from scipy import special

from estimation.numerics import Array
from estimation.regression.fit import LinearFit
from estimation.regression.summary import BLOCK, Summary

# Each check cries wolf at most this often, so all of them together about once in a hundred fits.
_FALSE_ALARMS = 0.002
_LEAST_CORRELATION = 0.1  # a weaker pattern, however certain, changes no conclusion
_FEWEST_SPARE = 4
_MOST_ROWS = 50_000


class Finding(NamedTuple):
    kind: Literal["bend", "spread", "outlier", "order", "noise", "prior"]
    size: float = 0.0
    row: int = 0


def findings(fit: LinearFit) -> list[Finding]:
    """The model is judged by its least-squares residuals, and the prior by what it adds to them."""
    found = [*_against_noise(fit), *_against_prior(fit)]
    if not can_be_checked(fit):
        return found
    patterns = fit.rows.remembered(("patterns", fit.degree), lambda: list(_patterns(fit)))
    return patterns + found


def can_be_checked(fit: LinearFit) -> bool:
    return fit.summary.freedom >= _FEWEST_SPARE and not fit.summary.exact


def _against_noise(fit: LinearFit) -> Iterator[Finding]:
    summary = fit.summary
    if fit.sigma is not None and summary.freedom:
        above = special.chdtrc(summary.freedom, summary.residual / fit.sigma**2)
        seen = math.sqrt(summary.residual / summary.freedom)
        if min(above, 1 - above) < _FALSE_ALARMS / 2 and not 0.9 < seen / fit.sigma < 1.1:
            yield Finding("noise", seen)


def _against_prior(fit: LinearFit) -> Iterator[Finding]:
    summary, rank = fit.summary, len(fit.summary.target)
    if fit.peaks and rank and fit.least_squares and not (summary.exact and fit.sigma is None):
        excess = summary.excess(fit.peaks[0].standard)
        ratio = excess / rank / fit.least_squares.noise**2
        chance = special.fdtrc(rank, min(fit.least_squares.freedom, 1e7), ratio)
        if chance < _FALSE_ALARMS and excess > _LEAST_CORRELATION**2 * summary.residual:
            yield Finding("prior")


def _patterns(fit: LinearFit) -> Iterator[Finding]:
    summary, rows = fit.summary, fit.rows

    def whitened(some: slice) -> Array:
        centred = summary.basis(rows.x[some]) - summary.basis_means
        return np.asarray(centred @ summary.least_squares.basis)

    fitted, leverage = np.empty((2, summary.size))
    for start in range(0, summary.size, BLOCK):
        block = whitened(some := slice(start, start + BLOCK))
        fitted[some] = block @ summary.target
        leverage[some] = np.einsum("ij,ij->i", block, block) + 1 / summary.size
    residuals = (rows.y - summary.mean) - fitted
    scaled = residuals / np.sqrt(np.maximum(1 - leverage, 1e-9))

    worst = int(np.argmax(np.abs(scaled)))
    others = max(summary.residual - scaled[worst] ** 2, 1e-12 * summary.residual)
    distance = abs(scaled[worst]) / math.sqrt(others / (summary.freedom - 1))
    if 2 * summary.size * special.stdtr(summary.freedom - 1, -distance) < _FALSE_ALARMS:
        yield Finding("outlier", distance, worst)

    some = slice(None, None, 1 + summary.size // _MOST_ROWS)
    along = rows.x[some, 0] if len(rows.columns) == 1 else fitted[some]
    bends = np.ptp(along) > 0 and _bends(summary, whitened(some), along, residuals[some])
    if bends:
        yield Finding("bend")
    if _related(_ranks(along), _ranks(np.abs(scaled[some]))):
        yield Finding("spread")
    # Sorted rows turn a bend into runs too, and a flexible curve makes neighbours alternate.
    if not bends and residuals[1:] @ residuals[:-1] > 0 and _related(residuals[1:], residuals[:-1]):
        yield Finding("order")


def _bends(summary: Summary, whitened: Array, along: Array, residuals: Array) -> bool:
    """An F test of two more powers of x, or of the fitted value (Ramsey's RESET)."""
    place = 2 * (along - along.min()) / np.ptp(along) - 1
    powers = np.polynomial.chebyshev.chebvander(place, summary.basis.degree + 2)[:, -2:]
    model = np.column_stack([np.ones(len(along)), whitened * math.sqrt(summary.size)])
    (before, rank), (after, full) = (
        _left_over(each, residuals) for each in (model, np.hstack([model, powers]))
    )
    if full == rank or before - after <= _LEAST_CORRELATION**2 * before:
        return False
    chance = special.betainc((len(along) - full) / 2, (full - rank) / 2, after / before)
    return bool(chance < _FALSE_ALARMS)


def _left_over(design: Array, target: Array) -> tuple[float, int]:
    coefficients, _, rank, _ = np.linalg.lstsq(design, target, rcond=1e-9)
    return float(np.square(target - design @ coefficients).sum()), int(rank)


def _ranks(values: Array) -> Array:
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - counts / 2)[places])


def _related(one: Array, other: Array) -> bool:
    if not (np.ptp(one) and np.ptp(other)):
        return False
    correlation = abs(float(np.corrcoef(one, other)[0, 1]))
    chance = special.betainc((len(one) - 2) / 2, 0.5, max(1 - correlation**2, 0))
    return correlation > _LEAST_CORRELATION and bool(chance < _FALSE_ALARMS)
