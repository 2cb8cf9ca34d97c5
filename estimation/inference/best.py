"""The probability that each group is best, and the expected loss of choosing it."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from estimation.distributions import Continuous, Distribution
from estimation.numerics import Array
from estimation.numerics.edges import SLIVER
from estimation.numerics.mesh import Mesh, resolve, running

_MOST_NUMBERS = 20_000_000  # in one array over the mesh
_CHUNK = 1_000_000


class Ranking(NamedTuple):
    chances: list[float]
    losses: list[float] | None  # None if a mean is not finite


def rank(posteriors: Sequence[Distribution], sign: int) -> Ranking | None:
    """Rank by the greatest `sign` · θ. None if the integral cannot be taken to full accuracy."""
    spans = [_span(posterior, sign) for posterior in posteriors]
    floor = max(low for low, _ in spans)
    contenders = [index for index, (_, high) in enumerate(spans) if high >= floor]
    means = [sign * posterior.mean_from(sign * floor) for posterior in posteriors]
    leader = max(contenders, key=means.__getitem__)
    chances, loss = np.zeros(len(posteriors)), 0.0
    if len(contenders) == 1:
        chances[leader] = 1
    else:
        try:
            contest = _Contest([posteriors[index] for index in contenders], sign)
        except MemoryError:
            return None
        chances[contenders], loss = contest.chances, contest.loss(contenders.index(leader))
    if not abs(chances.sum() - 1) < 1e-7:
        return None
    # Every loss is the leader's plus a gap between means: two terms that cannot cancel.
    losses = [loss + max(means[leader] - mean, 0) for mean in means]
    finite = all(map(math.isfinite, means))
    return Ranking((np.maximum(chances, 0) / chances.sum()).tolist(), losses if finite else None)


def _span(posterior: Distribution, sign: int) -> tuple[float, float]:
    low, high = (
        posterior.edges.real[[0, -1]] if isinstance(posterior, Continuous) else posterior.support
    )
    return (float(low), float(high)) if sign > 0 else (-float(high), -float(low))


class _Contest:
    """All the distributions on one mesh, laid out from the worst value to the best.

    Mass sits in slots that alternate: an edge (a discrete value), then the panel after it.
    """

    def __init__(self, posteriors: Sequence[Distribution], sign: int) -> None:
        self._posteriors, self._order = posteriors, slice(None, None, sign)
        self._smooth = np.array([isinstance(each, Continuous) for each in posteriors])
        self._densities = [each for each in posteriors if isinstance(each, Continuous)]
        self._lumps = np.array(
            [(i, *lump) for i, each in enumerate(posteriors) for lump in each.lumps]
        )
        edges = [each.edges for each in self._densities]
        if len(self._lumps):
            _, places, _, sides, _ = self._lumps.T
            edges += [places + 0j, places + sides * SLIVER * 1j]
        self._mesh, wins = resolve(np.unique(np.concatenate(edges)), self._integrands)
        self.chances: Array = np.zeros(len(posteriors))
        self.chances[self._smooth] = wins[: len(self._densities)].sum(axis=(1, 2))
        if len(self._lumps):
            self.chances += self._wins_in_lumps(sign)

    def _integrands(self, mesh: Mesh) -> Array:
        """The mass with which each density wins at each node, then the densities themselves."""
        order = self._order
        if len(self._densities) * mesh.offsets.size > _MOST_NUMBERS:
            raise MemoryError
        masses = np.reshape(
            [each.masses(mesh) for each in self._densities],
            (len(self._densities), *mesh.offsets.shape),
        )
        self._masses = masses[:, order, order]
        self._worse = running(self._masses)
        self._lumped = np.zeros((len(self._posteriors), 2 * len(mesh.edges) - 1))
        others = 1.0
        if len(self._lumps):
            np.add.at(self._lumped, self._slots(mesh), self._lumps[:, 2])
            self._lumped = self._lumped[:, order]
            passed = np.cumsum(self._lumped, axis=1)[:, 1::2, None]
            self._worse += passed[self._smooth]
            others = passed[~self._smooth].prod(axis=0)
        wins = self._masses * others * _product_of_others(self._worse)
        return np.concatenate([wins[:, order, order], masses])

    def _slots(self, mesh: Mesh) -> tuple[Any, Any]:
        owners, places, _, sides, _ = self._lumps.T
        return owners.astype(int), 2 * np.searchsorted(mesh.edges, places) + sides.astype(int)

    def _wins_in_lumps(self, sign: int) -> Array:
        """Lumps in one slot are told apart by how deep into a pole's sliver a draw falls.

        That depth is exponential, with the pole's power as its rate. Discrete values all have the
        power 1, which splits their ties equally.
        """
        _, _, masses, sides, powers = self._lumps.T
        rates, deeper_wins = (
            np.zeros_like(self._lumped),
            np.zeros(self._lumped.shape[1], dtype=bool),
        )
        owners, slots = self._slots(self._mesh)
        np.add.at(rates, (owners, slots), masses * powers)
        deeper_wins[slots] = sides * sign < 0
        lumped, deeper_wins = self._lumped, deeper_wins[self._order]
        rates = rates[:, self._order] / np.maximum(lumped, 1e-300)
        every = lumped.copy()
        every[self._smooth, 1::2] += self._masses.sum(axis=2)
        reached = np.cumsum(every, axis=1)
        worse = np.maximum(reached - every, 0)
        at_stake = np.flatnonzero((lumped * _product_of_others(reached)).max(axis=0) > 1e-18)
        shallow, deep = 4 / (len(lumped) * powers.max()), 40 / powers.min()
        steps = math.ceil(math.log(deep / shallow, 4)) + 1
        depths = Mesh(np.append(0, np.geomspace(shallow, deep, steps)) + 0j)
        wins = np.zeros(len(lumped))
        chunks = max(1, len(at_stake) * len(lumped) * depths.offsets.size // _CHUNK)
        for chosen in np.array_split(at_stake, chunks):
            rate = rates[:, chosen, None]
            deeper = lumped[:, chosen, None] * np.exp(-rate * depths.measured_from(0).ravel())
            beaten = np.where(deeper_wins[chosen, None], lumped[:, chosen, None] - deeper, deeper)
            others = _product_of_others(worse[:, chosen, None] + beaten)
            wins += (rate * deeper * others).sum(axis=1) @ depths.weights.ravel()
        return wins

    def loss(self, chosen: int) -> float:
        """The integral of P(the chosen one is worse than x, and another is better)."""
        better = running(self._masses[:, ::-1, ::-1])[:, ::-1, ::-1]
        to_come = np.zeros((len(self._posteriors), 1, 1))
        if len(self._lumps):
            to_come = np.cumsum(self._lumped[:, ::-1], axis=1)[:, -2::-2, None]
        others = np.arange(len(self._posteriors)) != chosen
        parts = [
            (better + to_come[self._smooth])[others[self._smooth]],
            to_come[others & ~self._smooth],
        ]
        # Summed from the far end and in logs, so that a long tail keeps its small probabilities.
        none_better = sum(np.log1p(-np.minimum(part, 1 - 1e-16)).sum(axis=0) for part in parts)
        if self._smooth[chosen]:
            worse = self._worse[self._smooth[:chosen].sum()]
        else:
            worse = np.cumsum(self._lumped[chosen])[1::2, None]
        weights = self._mesh.weights[self._order]
        return max(float((worse * -np.expm1(none_better) * weights).sum()), 0)


def _product_of_others(factors: Array) -> Array:
    """For each row, the product of all the other rows."""
    if len(factors) == 2:
        return factors[::-1]
    products = np.ones_like(factors)
    np.cumprod(factors[:-1], axis=0, out=products[1:])
    products[:-1] *= np.cumprod(factors[:0:-1], axis=0)[::-1]
    return products
