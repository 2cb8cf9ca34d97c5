"""A contest among Betas or among Gammas, all at once, in log odds or log rate.

There no density has a pole or an end, and each one's logarithm is a sum of the same two terms.
"""

from bisect import bisect_left

import numpy as np

from estimation.inference.comparison.rivals import log_of_none, product_of_others
from estimation.inference.pooling.kind import Members
from estimation.numerics import Array
from estimation.numerics.edges import Edges
from estimation.numerics.mesh import Mesh, resolve, running

WIDEST = 2.2  # of a member; the tail of a wider one runs on further than doubles can follow
# Falls in the log density, between which it is of one scale. The last leaves out 10^-18.
_DEPTHS = np.array([0.9, 1.9, 3, 4.3, 5.8, 7.4, 9.1])[:, None] ** 2 / 2


class UnboundedContest:
    """Laid out from the worst value to the best, and measured from the highest lower end."""

    def __init__(self, members: Members, sign: int) -> None:
        kind, a, b = members
        down, up = kind.reach(a, b, _DEPTHS)[::sign]
        ladders = sign * kind.peak(a, b) + np.concatenate([-down[::-1], 0 * up[:1], up])
        floor = ladders[0].max()
        self.contenders: list[int] = np.flatnonzero(ladders[-1] >= floor).tolist()
        self._kind, self._sign, self._start = kind, sign, sign * floor
        self._shapes = np.transpose([a, b])[self.contenders]
        self._mesh, wins = resolve(_edges(ladders[:, self.contenders] - floor), self._integrands)
        self.chances: Array = wins[: len(self.contenders)].sum(axis=(1, 2))

    def _integrands(self, mesh: Mesh) -> Array:
        """The mass with which each density wins at each node, then the densities themselves."""
        self._steps = self._sign * mesh.measured_from(0)
        logs = self._shapes @ self._kind.terms(self._start, self._steps.ravel())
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
        weights = self._mesh.weights * np.exp(self._kind.log_stretch(self._start + self._steps))
        return max(
            0.0, -float((self._worse[chosen] * np.expm1(log_of_none(better)) * weights).sum())
        )


def _edges(ladders: Array) -> Edges:
    """As few as leave no panel with more than one whole step of any column."""
    order = ladders[:-1].argsort(axis=None)
    starts = ladders[:-1].ravel()[order].tolist()
    soonest_ends = np.minimum.accumulate(ladders[1:].ravel()[order[::-1]])[::-1].tolist()
    edges, last = starts[:1], float(ladders.max())
    while (place := bisect_left(starts, edges[-1])) < len(starts):
        edges.append(soonest_ends[place])
    return np.array(edges + [last] * (last > edges[-1]), complex)
