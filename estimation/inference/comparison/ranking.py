"""The probability that each group is best, and the expected loss of choosing it."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from estimation.distributions import Continuous, Distribution
from estimation.inference.comparison.rivals import log_of_none, product_of_others
from estimation.inference.comparison.unbounded import TooIntricateError, UnboundedContest, field_of
from estimation.numerics import Array
from estimation.numerics.edges import SLIVER, merged
from estimation.numerics.mesh import Mesh, resolve, running

_MOST_NUMBERS = 16_000_000  # densities times nodes, over all passes; a third of it in one
_CHUNK = 1_000_000


class Ranking(NamedTuple):
    chances: list[float]
    losses: list[float] | None  # None if a mean is not finite


def rank(posteriors: Sequence[Distribution], sign: int) -> Ranking | None:
    """Rank by the greatest `sign` · θ. None if the integral cannot be taken to full accuracy."""
    try:
        contenders, contest = _hold_contest(posteriors, sign)
    except TooIntricateError:
        return None
    # Measured from the best of them, close means keep the digits in which they differ.
    origin = sign * max(sign * posterior.mean for posterior in posteriors)
    means = [sign * posterior.mean_from(origin) for posterior in posteriors]
    leader = max(contenders, key=means.__getitem__)
    shares, loss = {leader: 1.0}, 0.0
    if contest and len(contenders) > 1:
        shares = dict(zip(contenders, contest.chances.tolist(), strict=True))
        loss = contest.loss(contenders.index(leader))
    if not abs((total := sum(shares.values())) - 1) < 1e-7:
        return None
    chances = [max(shares.get(index, 0), 0) / total for index in range(len(posteriors))]
    # Every loss is the leader's plus a gap between means: two terms that cannot cancel.
    losses = [loss + max(means[leader] - mean, 0) for mean in means]
    finite = all(map(math.isfinite, means))
    return Ranking(chances, losses if finite else None)


def _hold_contest(
    posteriors: Sequence[Distribution], sign: int
) -> tuple[list[int], "UnboundedContest | _Contest | None"]:
    """The positions of those that could be best, and the contest among them."""
    if field := field_of(posteriors):
        with suppress(TooIntricateError):
            contest = UnboundedContest(field, sign)
            return contest.contenders, contest
    spans = [_span(posterior, sign) for posterior in posteriors]
    floor = max(low for low, _ in spans)
    contenders = [index for index, (_, high) in enumerate(spans) if high >= floor]
    rivals = [posteriors[index] for index in contenders]
    return contenders, _Contest(rivals, sign) if len(rivals) > 1 else None


def _span(posterior: Distribution, sign: int) -> tuple[float, float]:
    if isinstance(posterior, Continuous):
        low, high = float(posterior.edges[0].real), float(posterior.edges[-1].real)
    else:
        low, high = posterior.support
    return (low, high) if sign > 0 else (-high, -low)


class _Contest:
    """All the distributions on one mesh, laid out from the worst value to the best.

    Mass sits in slots that alternate: an edge (a discrete value), then the panel after it.
    """

    def __init__(self, posteriors: Sequence[Distribution], sign: int) -> None:
        self._posteriors, self._order = posteriors, slice(None, None, sign)
        self._budget = _MOST_NUMBERS
        self._smooth = np.array([isinstance(each, Continuous) for each in posteriors])
        self._densities = [each for each in posteriors if isinstance(each, Continuous)]
        self._lumps = np.array(
            [(i, *lump) for i, each in enumerate(posteriors) for lump in each.lumps]
        )
        corners = [x for each in self._densities for x in (*each.bends, *each.support)]
        edges: Any = merged([each.edges for each in self._densities], corners) if corners else []
        if len(self._lumps):
            _, places, _, sides, _ = self._lumps.T
            edges = np.unique(np.concatenate([edges, places + 0j, places + sides * SLIVER * 1j]))
        self._mesh, wins = resolve(np.asarray(edges), self._integrands)
        self.chances: Array = np.zeros(len(posteriors))
        self.chances[self._smooth] = wins[: len(self._densities)].sum(axis=(1, 2))
        if len(self._lumps):
            self.chances += self._wins_in_lumps(sign)

    def _integrands(self, mesh: Mesh) -> Array:
        """The mass with which each density wins at each node, then the densities themselves."""
        order = self._order
        size = len(self._densities) * mesh.offsets.size + len(self._posteriors) * len(mesh.edges)
        self._budget -= size
        if self._budget < 0 or size > _MOST_NUMBERS / 3:
            raise TooIntricateError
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
        wins = self._masses * others * product_of_others(self._worse)
        # The densities count only through their integrals, which need less of a fit.
        return np.concatenate([wins[:, order, order], masses * 1e-3])

    def _slots(self, mesh: Mesh) -> tuple[Any, Any]:
        owners, places, _, sides, _ = self._lumps.T
        return owners.astype(int), 2 * np.searchsorted(mesh.edges, places) + sides.astype(int)

    def _wins_in_lumps(self, sign: int) -> Array:
        """Lumps in one slot are told apart by how deep into a pole's sliver a draw falls.

        That depth is exponential, with the pole's power as its rate. Discrete values all have the
        power 1, which splits their ties equally.
        """
        _, _, masses, sides, powers = self._lumps.T
        rates = np.zeros_like(self._lumped)
        deeper_wins = np.zeros(rates.shape[1], dtype=bool)
        owners, slots = self._slots(self._mesh)
        np.add.at(rates, (owners, slots), masses * powers)
        deeper_wins[slots] = sides * sign < 0
        lumped, deeper_wins = self._lumped, deeper_wins[self._order]
        rates = rates[:, self._order] / np.maximum(lumped, 1e-300)
        every = lumped.copy()
        every[self._smooth, 1::2] += self._masses.sum(axis=2)
        reached = np.cumsum(every, axis=1)
        worse = np.maximum(reached - every, 0)
        stakes, tied = lumped * product_of_others(reached), (lumped > 0).sum(axis=0) > 1
        wins: Array = stakes[:, ~tied].sum(axis=1)
        at_stake = np.flatnonzero(tied & (stakes.max(axis=0) > 1e-18))
        shallow, deep = 4 / (len(lumped) * powers.max()), 40 / powers.min()
        steps = math.ceil(math.log(deep / shallow, 4)) + 1
        depths = Mesh(np.append(0, np.geomspace(shallow, deep, steps)) + 0j)
        chunks = max(1, len(at_stake) * len(lumped) * depths.offsets.size // _CHUNK)
        for chosen in np.array_split(at_stake, chunks):
            rate = rates[:, chosen, None]
            deeper = lumped[:, chosen, None] * np.exp(-rate * depths.measured_from(0).ravel())
            beaten = np.where(deeper_wins[chosen, None], lumped[:, chosen, None] - deeper, deeper)
            others = product_of_others(worse[:, chosen, None] + beaten)
            wins += (rate * deeper * others).sum(axis=1) @ depths.weights.ravel()
        return wins

    def loss(self, chosen: int) -> float:
        """The integral of P(the chosen one is worse than x, and another is better)."""
        rivals = np.arange(len(self._posteriors)) != chosen
        better = running(self._masses[rivals[self._smooth], ::-1, ::-1])[:, ::-1, ::-1]
        parts = [better]
        if len(self._lumps):
            to_come = np.cumsum(self._lumped[:, ::-1], axis=1)[:, -2::-2, None]
            parts = [better + to_come[rivals & self._smooth], to_come[rivals & ~self._smooth]]
        # Summed from the far end and in logs, so that a long tail keeps its small probabilities.
        none_better = sum(map(log_of_none, parts))
        if self._smooth[chosen]:
            worse = self._worse[np.count_nonzero(self._smooth[:chosen])]
        else:
            worse = np.cumsum(self._lumped[chosen])[1::2, None]
        total = -float((worse * np.expm1(none_better) * self._mesh.weights[self._order]).sum())
        worst, best = self._mesh.edges.real[[0, -1]][self._order].tolist()
        for index, each in enumerate(self._posteriors):
            if isinstance(each, Continuous):
                edge = worst if index == chosen else best
                total += abs(each.beyond(edge, edge - each.bulk[0], 1))
        return max(0.0, total)
