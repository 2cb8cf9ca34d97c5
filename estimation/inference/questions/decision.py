"""The single number to report, given what an error costs."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from estimation.distributions import Continuous, Discrete
from estimation.distributions.indirect import Indirect
from estimation.errors import InputError
from estimation.fields import Choice, Number
from estimation.inference.questions.quantity import Quantity, Source, quantity_of
from estimation.numerics import Array, Numbers
from estimation.numerics.mesh import Mesh
from estimation.wording import questions as words
from estimation.wording.sheet import Sheet, Tabular

LOSS = Choice("The loss", options=tuple(words.LOSSES))
COST = Number(
    "Cost of guessing low",
    "How many times worse it is to guess too low than too high by the same amount.",
    1e-6,
    1e6,
    scale="logarithmic",
    span=(0.05, 20),
)
_HIT = 0.02  # of the middle half of the posterior: how near an all-or-nothing guess must be


class Decision(Tabular):
    """The result of `decide`."""

    _internal: ClassVar[Sequence[str]] = ("sheets", "quantity")

    def __init__(self, quantity: Quantity, loss: str, cost: float) -> None:
        if quantity.posterior is None:
            raise InputError(quantity.source.notes[0])
        self.quantity, self.loss, self._posterior = quantity, loss, quantity.posterior
        self.cost = cost if loss == "lopsided" else 1.0

    @cached_property
    def best(self) -> float | None:
        """The guess with the least expected loss; None if there is no such one."""
        if self.loss == "all_or_nothing":
            return self._posterior.mode
        share = self.cost / (1 + self.cost)
        best = self._posterior.mean if self.loss == "squared" else self._posterior.quantile(share)
        return best if math.isfinite(best) else None

    @cached_property
    def _width(self) -> float:
        return float(np.ptp(self._posterior.equal_tailed(0.5)))

    @property
    def tolerance(self) -> float:
        """How near an all-or-nothing guess must be. Under a density, none is exactly right."""
        return 0.0 if isinstance(self._posterior, Discrete) else float(f"{_HIT * self._width:.1g}")

    def expected_loss(self, guess: Numbers) -> Numbers:
        """The loss of each `guess`, averaged over the posterior."""
        guess, posterior = np.asarray(guess, dtype=float), self._posterior
        if self.loss == "all_or_nothing" and isinstance(posterior, Indirect):  # its CDF is dear
            heights = posterior.sketch(guess.ravel()).reshape(guess.shape)
            return np.maximum(1 - 2 * self.tolerance * heights, 0)
        if self.loss == "all_or_nothing":
            return 1 - posterior.probability(guess - self.tolerance, guess + self.tolerance)
        if not math.isfinite(posterior.mean):
            return (guess + math.inf)[()]
        if self.loss == "squared":
            return posterior.sd**2 + (guess - posterior.mean) ** 2
        over = self._overshoot(guess.ravel()).reshape(guess.shape)
        return over + self.cost * np.maximum(over + (posterior.mean - guess), 0)

    def _overshoot(self, guesses: Array) -> Array:
        """The average amount by which each guess is too high, which is the integral of the CDF."""
        posterior = self._posterior
        if isinstance(posterior, Discrete):
            values, probabilities = posterior.possible
            return np.maximum(guesses[:, None] - values, 0) @ probabilities
        if isinstance(posterior, Indirect):  # its CDF is dear, so a sketch is summed
            reach = posterior.mean + posterior.sd * np.array([-12, -6, -4, -2, 0, 2, 4, 6, 12])
            cuts = np.union1d(np.clip(reach, -1, 1), [-1, 0, 1])
            mesh = Mesh(np.union1d(cuts, np.clip(guesses, -1, 1)) + 0j)
            places = mesh.measured_from(0).ravel()
            masses = posterior.sketch(places) * mesh.weights.ravel()
            return np.asarray(np.maximum(guesses[:, None] - places, 0) @ masses / masses.sum())
        assert isinstance(posterior, Continuous)
        mesh = Mesh(np.union1d(posterior.edges, guesses))
        areas = (posterior.cdf(mesh.offsets, mesh.origins) * mesh.weights).sum(axis=1)
        first = float(mesh.edges[0].real)
        start = abs(posterior.beyond(first, first - posterior.bulk[0], 1))
        return np.append(start, areas).cumsum()[np.searchsorted(mesh.edges, guesses)]

    @cached_property
    def least_loss(self) -> float | None:
        """The expected loss of the best guess; None if it is infinite."""
        least = math.inf if self.best is None else float(self.expected_loss(self.best))
        return least if math.isfinite(least) else None

    @property
    def sentence(self) -> str:
        """Which guess is best, and why."""
        return words.decision(
            self.loss,
            self.quantity.subject,
            self.best,
            self.least_loss,
            width=self._width,
            cost=self.cost,
            tolerance=self.tolerance,
        )

    def to_dict(self) -> dict[str, Any]:
        """The result as strict JSON."""
        found = {"loss": self.loss, "cost": self.cost, "best": self.best}
        return found | {"expected_loss": self.least_loss, "notes": [self.sentence]}

    def sheets(self) -> list[Sheet]:
        return [words.told(self.quantity.source.name, "decision", [self.sentence])]


def decide(
    result: Source | Quantity, loss: str = "squared", index: int | str = 0, *, cost: float = 3
) -> Decision:
    """The best single guess at a parameter, and the expected loss of any other.

    `result` comes from `fit` or `derived`, and `index` picks its parameter. `loss` is "squared",
    "absolute", "all_or_nothing" or "lopsided", under which too low a guess is `cost` times as bad
    as too high a one.

    >>> result = fit(Binomial(1, 6))
    >>> decide(result, "squared").best, round(decide(result, "all_or_nothing").best, 4)
    (0.25, 0.1667)
    """
    return Decision(quantity_of(result, index), LOSS.check(loss), COST.check(cost))
