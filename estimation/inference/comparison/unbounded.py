"""A contest among posteriors of one family, all at once, on a scale with no bounds.

In log odds or log rate, no Beta or Gamma has a pole or an end. Means need no change of scale.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from estimation.distributions import Distribution
from estimation.distributions.student_t import as_bells
from estimation.inference.comparison.rivals import log_of_none, product_of_others
from estimation.inference.pooling.kinds import as_members
from estimation.numerics import Array, Numbers
from estimation.numerics.edges import Edges
from estimation.numerics.mesh import Mesh, resolve, running

# Widths from a normal peak, between which its density is of one scale. The last leaves out 10^-18.
_RUNGS = np.array([0.9, 1.9, 3, 4.3, 5.8, 7.4, 9.1])[:, None]
_DEPTHS = _RUNGS**2 / 2
_LONGER_RUNGS = np.append(_RUNGS, 13 * 2.0 ** np.arange(28))[:, None]
# Beyond these, doubles cannot follow a peak or a tail.
_WIDTHS = 1e-8, 2.2  # of a Beta or a Gamma
_LEAST_FREEDOM = 3  # of a t
_MOST_NUMBERS = 1_500_000  # densities times nodes


class TooIntricateError(Exception):
    """A contest needs a larger mesh than it is allowed."""


class Field(NamedTuple):
    """Posteriors on such a scale: their peaks, and ladders of steps `down` and `up` from each."""

    peaks: Array
    down: Array
    up: Array
    log_heights: Callable[[float, Array], Array]  # of each, at steps from a start; up to a constant
    log_stretch: Callable[[Array], Numbers]  # the log derivative of the parameter


def field_of(posteriors: Sequence[Distribution]) -> Field | None:
    if members := as_members(posteriors):
        kind, a, b = members
        widths = kind.width(a, b).tolist()
        if _WIDTHS[0] < min(widths) <= max(widths) < _WIDTHS[1]:
            shapes = np.array([a, b]).T
            return Field(
                kind.peak(a, b),
                *kind.reach(a, b, _DEPTHS),
                lambda start, steps: shapes @ kind.terms(start, steps),
                kind.log_stretch,
            )
    elif (bells := as_bells(posteriors)) and (df := np.min(bells.df)) >= _LEAST_FREEDOM:
        origin, scales = posteriors[0].mean, np.ravel(bells.scale)
        peaks = np.ravel((bells.location - origin) + bells.remainder)
        # Further apart, or less alike, one origin would not serve them all.
        if abs(peaks).max() + scales.max() < 1e5 * scales.min():
            reach = math.sqrt(df * math.expm1(82 / (df - 1)))  # of all that adds to a loss
            steps = _LONGER_RUNGS[: np.count_nonzero(reach > _LONGER_RUNGS) + 1] * scales
            return Field(
                peaks, steps, steps, lambda start, x: bells.logpdf(start + x, origin), np.zeros_like
            )
    return None


class UnboundedContest:
    """All the contenders on one mesh, laid out from the worst value to the best."""

    def __init__(self, field: Field, sign: int) -> None:
        down, up = (field.down, field.up)[::sign]
        ladders = sign * field.peaks + np.concatenate([-down[::-1], 0 * up[:1], up])
        self._chosen = (ladders[-1] >= ladders[0].max()).nonzero()[0]
        # No contender's density is far below its peak here, so none loses digits.
        start = ladders[len(down) - len(_RUNGS)].max()
        self.contenders: list[int] = self._chosen.tolist()
        self._field, self._sign, self._start = field, sign, sign * start
        self._mesh, wins = resolve(_edges(ladders[:, self._chosen] - start), self._integrands)
        self.chances: Array = wins[: len(self._chosen)].sum(axis=(1, 2))

    def _integrands(self, mesh: Mesh) -> Array:
        """The mass with which each density wins at each node, then the densities themselves."""
        if len(self._field.peaks) * mesh.offsets.size > _MOST_NUMBERS:
            raise TooIntricateError
        self._steps = self._sign * mesh.measured_from(0)
        logs = self._field.log_heights(self._start, self._steps.ravel())[self._chosen]
        logs -= logs.max(axis=1, keepdims=True)
        # An exponential that underflows is many times slower than one that does not.
        masses = np.exp(np.maximum(logs, -300)) * mesh.weights.ravel()
        self._masses = (masses / masses.sum(axis=1, keepdims=True)).reshape(-1, *self._steps.shape)
        self._worse = running(self._masses)
        return np.concatenate([self._masses * product_of_others(self._worse), self._masses * 1e-3])

    def loss(self, chosen: int) -> float:
        """The integral of P(the chosen one is worse than x, and another is better)."""
        rivals = np.arange(len(self._masses)) != chosen
        better = running(self._masses[rivals, ::-1, ::-1])[:, ::-1, ::-1]
        weights = self._mesh.weights * np.exp(self._field.log_stretch(self._start + self._steps))
        return max(
            0.0, -float((self._worse[chosen] * np.expm1(log_of_none(better)) * weights).sum())
        )


def _edges(ladders: Array) -> Edges:
    """As few as leave no panel with more than one whole step of any column."""
    starts, ends = ladders[:-1].ravel(), ladders[1:].ravel()
    order = starts.argsort()
    soonest_ends = np.minimum.accumulate(ends[order[::-1]])[::-1]
    edges, last = [float(starts[order[0]])], float(ends.max())
    for start, end in zip(starts[order].tolist(), soonest_ends.tolist(), strict=True):
        if start >= edges[-1]:
            edges.append(end)
    return np.array(edges + [last] * (last > edges[-1]), complex)
