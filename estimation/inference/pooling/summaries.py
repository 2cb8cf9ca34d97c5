"""The population in brief: its centre, its spread, and a small mixture for a new group."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial import legendre
from scipy import special

from estimation.distributions import Mixture
from estimation.inference.pooling.blend import Blend
from estimation.inference.pooling.grid import ORDER, ROOT_WEIGHTS, ROOTS, Grid
from estimation.inference.pooling.kind import Kind
from estimation.numerics import Array, Interval

_PARTS = 200
_TO_PARTS = legendre.legvander((np.arange(_PARTS) + 0.5) * 2 / _PARTS - 1, ORDER - 1) @ (
    np.linalg.inv(legendre.legvander(ROOTS, ORDER - 1)) / ROOT_WEIGHTS
)
_MOST_COMPONENTS = 4
_CLOSE_ENOUGH = 0.003  # in any probability
_SHARES = special.ndtr(np.linspace(-2.6, 2.6, 31))


class Curve(NamedTuple):
    """A posterior, as the probability `below` each of many `values`."""

    values: Array
    below: Array

    @classmethod
    def of_cells(cls, edges: Array, masses: Array) -> "Curve":
        return cls(edges, np.append(0, masses.cumsum()) / masses.sum())

    @property
    def span(self) -> Interval:
        return float(self.values[0]), float(self.values[-1])

    def quantile(self, probability: float) -> float:
        return float(np.interp(probability, self.below, self.values))

    @property
    def median(self) -> float:
        return self.quantile(0.5)

    def equal_tailed(self, level: float = 0.95) -> Interval:
        return self.quantile((1 - level) / 2), self.quantile((1 + level) / 2)

    def sketch(self, x: Array) -> Array:
        """The density at evenly spaced points, near enough to draw."""
        low, high = np.clip(x + np.outer([-1, 1], x[1] - x[0]), *self.span)
        masses = np.interp(high, self.values, self.below) - np.interp(low, self.values, self.below)
        return np.asarray(masses / np.maximum(high - low, 1e-300))

    def to_dict(self, level: float) -> dict[str, Any]:
        return {"median": self.median, "equal_tailed": list(self.equal_tailed(level))}


def curve_of(blend: Blend, kind: Kind) -> Curve:
    return Curve(kind.origin + kind.value(blend.table.x), blend.table.below)


def spread_curve(grid: Grid) -> Curve:
    if grid.edges is None:
        return Curve(np.repeat(grid.rows.spreads, 2), np.array([0.0, 1.0]))
    nodes, masses = grid.coarse, np.zeros(len(grid.rows.spreads))
    masses[nodes.rows] = np.add.reduceat(nodes.weights, nodes.starts)
    parts = np.maximum(masses.reshape(-1, ORDER) @ _TO_PARTS.T, 0)
    u = np.interp(np.arange(parts.size + 1) / _PARTS, np.arange(len(grid.edges)), grid.edges)
    return Curve.of_cells(grid.spread_at(u), parts.ravel())


def centre_curve(grid: Grid) -> Curve:
    nodes, kind, rows = grid.with_step(0.3), grid.kind, grid.rows
    shares = np.add.reduceat(nodes.weights, nodes.starts)
    main = nodes.rows[(shares / rows.widths[nodes.rows]).argmax()]
    middle, width = rows.peaks[main], rows.widths[main]
    ends = np.clip([nodes.centres.min(), nodes.centres.max()], *kind.span)
    low, high = np.arcsinh((ends - middle) / width)
    edges = middle + width * np.sinh(np.linspace(low, high, 601))
    x, peaks = (edges[1:] + edges[:-1]) / 2, np.maximum.reduceat(nodes.log_densities, nodes.starts)
    logs = [
        np.interp(x, nodes.centres[start:end], nodes.log_densities[start:end], -np.inf, -np.inf)
        for start, end in pairwise([*nodes.starts.tolist(), None])
    ]
    heights, gaps = np.exp(logs - peaks[:, None]), np.diff(edges)
    masses = (shares / np.maximum(heights @ gaps, 1e-300)) @ heights * gaps
    return Curve.of_cells(kind.origin + kind.value(edges), masses)


def small_mixture(kind: Kind, target: Blend) -> Mixture:
    """The fewest conjugate components whose CDF is close to that of `target`."""
    from scipy.optimize import least_squares  # slow to import

    x = np.clip(kind.link(target.quantile(_SHARES)), *kind.span)
    shares = np.interp(x, target.table.x, target.table.below)
    middle = float(
        np.clip(
            kind.link(target.mean) if kind.support[1] == 1 else np.median(x),
            -100 * kind.smooth,
            100 * kind.smooth,
        )
    )
    scale = min(float(x[21] - x[9]) / 2, 2 * kind.smooth) or 1.0
    # The spread at which a member is as wide as the target.
    usual = scale / float(kind.width(*kind.member(middle, 1.0)))

    def unpack(guess: Array) -> tuple[Array, Array, Array]:
        places, widths, weights = guess.reshape(3, -1)
        return middle + scale * places, usual * np.exp(widths), special.softmax(weights)

    def misses(guess: Array) -> Array:
        centres, spreads, weights = unpack(guess)
        return np.asarray(kind.below(*kind.member(centres, spreads), x[:, None]) @ weights - shares)

    def weighted_misses(guess: Array) -> Array:
        return np.asarray(misses(guess) / np.sqrt(_SHARES * (1 - _SHARES)))

    for count in range(1, _MOST_COMPONENTS + 1):
        start = np.r_[
            np.zeros(count), np.linspace(-1, 1, count + 2)[1:-1] * count / 1.5, np.zeros(count)
        ]
        found = least_squares(
            weighted_misses,
            start,
            bounds=(-6, 6),
            max_nfev=40,
            ftol=1e-3,
        ).x
        if abs(misses(found)).max() < _CLOSE_ENOUGH:
            break
    centres, widths, weights = unpack(found)
    order = np.argsort(-weights)
    parts = tuple(kind.family(centres[index], widths[index]) for index in order)
    return Mixture(parts, tuple(np.round(weights[order], 4).tolist()))
