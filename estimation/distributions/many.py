"""The intervals of many distributions, as along a path, for the price of a few."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import special

from estimation.distributions.base import Distribution
from estimation.distributions.beta import Beta
from estimation.distributions.gamma import Gamma
from estimation.numerics import Array
from estimation.numerics.special import LARGE_SHAPE

# At points z of a log or logit scale: x, dx/dz, the log density of x, its slope in z, and the CDF.
_Formulas = Callable[[Array], tuple[Array, Array, Array, Array, Array]]


def outer_ends(posteriors: Sequence[Distribution | None], level: float, kind: str) -> Array:
    """A row for each: its chosen interval from end to end, or NaN if there is none."""
    ends = np.full((len(posteriors), 2), math.nan)
    for family, solve in ((Beta, _of_betas), (Gamma, _of_gammas)) if kind == "hdi" else ():
        places = [
            place
            for place, each in enumerate(posteriors)
            if isinstance(each, Beta | Gamma) and type(each) is family and each.least_shape > 1
            if max(each.end_powers) < LARGE_SHAPE
        ]
        if len(places) > 4:
            ends[places] = solve([posteriors[place] for place in places], level)
    for place in np.flatnonzero(np.isnan(ends).any(axis=1)).tolist():
        if posterior := posteriors[place]:
            pieces = posterior.credible(level, kind)
            ends[place] = pieces[0][0], pieces[-1][1]
    return ends


def _of_betas(members: Sequence[Any], level: float) -> Array:
    alpha, beta = np.array([each.end_powers for each in members], dtype=float).T
    area = special.betaln(alpha, beta)

    def formulas(z: Array) -> tuple[Array, Array, Array, Array, Array]:
        x, rest = special.expit(z), special.expit(-z)
        height = (alpha - 1) * np.log(x) + (beta - 1) * np.log(rest) - area
        slope = (alpha - 1) * rest - (beta - 1) * x
        return x, x * rest, height, slope, special.betainc(alpha, beta, x)

    return _balanced(formulas, np.log((alpha - 1) / (beta - 1)), 1 / alpha + 1 / beta, level)


def _of_gammas(members: Sequence[Any], level: float) -> Array:
    shape, rate = np.array([(each.shape, each.rate) for each in members], dtype=float).T
    area = special.gammaln(shape)

    def formulas(z: Array) -> tuple[Array, Array, Array, Array, Array]:
        x = np.exp(z)
        return x, x, (shape - 1) * z - x - area, shape - 1 - x, special.gammainc(shape, x)

    return np.asarray(_balanced(formulas, np.log(shape - 1), 1 / shape, level) / rate[:, None])


def _balanced(formulas: _Formulas, peak: Array, variance: Array, level: float) -> Array:
    """Newton's method for ends of equal density around `level`; NaN where it does not settle."""
    z = peak + np.outer([1, -1], special.ndtri((1 - level) / 2) * np.sqrt(variance))
    with np.errstate(all="ignore"):
        for _ in range(12):
            x, stretch, height, slope, below = formulas(z)
            density = np.exp(height) * stretch
            tilt, excess = height[1] - height[0], below[1] - below[0] - level
            determinant = slope[0] * density[1] - slope[1] * density[0]
            step = (tilt * density[::-1] - excess * slope[::-1]) / determinant
            settled = (abs(step) * stretch < 1e-6 * (x[1] - x[0])).all(axis=0) & (abs(tilt) < 1e-4)
            if settled.all():
                break
            z += step
        return np.where(settled, x + step * stretch, math.nan).T
