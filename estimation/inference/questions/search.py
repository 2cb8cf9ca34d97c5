"""The searches behind a plan: which outcomes give a verdict, and how much data gives the power."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
from scipy import special

from estimation.errors import InputError
from estimation.fields import Number
from estimation.inference.prediction.forecast import Forecast
from estimation.numerics import Array, Numbers
from estimation.numerics.roots import solve
from estimation.wording import plans as words

_PRECISION = 1e-3  # of a large number needed


def score(probability: float) -> float:
    """A probability as a normal score, which is nearly a straight line in the data."""
    return float(special.ndtri(min(max(probability, 1e-15), 1 - 1e-15)))


class Outcomes:
    """What a forecast's statistic may be. The higher it is, the more it says one way."""

    def __init__(self, forecast: Forecast) -> None:
        self.forecast, self.whole = forecast, forecast.kind == "count"
        low, high = forecast.equal_tailed(0.9)
        self.middle, self.spread = (low + high) / 2, max((high - low) / 3, float(self.whole))
        if not 0 < self.spread < 1e100:
            raise InputError("What further data may be is too uncertain, or too fine, to plan for.")
        floor, ceiling = forecast.support
        self._ends = max(floor, -1e100), min(ceiling, 1e15 if self.whole else 1e100)
        if forecast.kind == "duration":
            self._ends = low * 1e-12, high * 1e12

    def crossing(self, rising: Callable[[float], float], guess: float | None = None) -> float:
        """Where a function of the statistic passes 0. Between counts it is a straight line."""
        at = cache(rising)
        tidy = (lambda x: float(round(x))) if self.whole else float
        step = self.spread if guess is None else self.spread / 20
        step = math.ceil(step) if self.whole else step
        start = tidy(np.clip(self.middle if guess is None else guess, *self._ends))
        direction = -1 if at(start) > 0 else 1
        while (at(end := tidy(np.clip(start + direction * step, *self._ends))) > 0) == (
            direction < 0
        ):
            if end == start or step > 1e12 * self.spread:
                return end + direction * 0.5 * self.whole
            start, step = end, step * 4

        def between(x: float) -> float:
            below, part = divmod(x, 1) if self.whole else (x, 0)
            return at(below) + part * (at(below + 1) - at(below)) if part else at(below)

        low, high = sorted([start, end])
        root = solve(between, low, high, 0.01 if self.whole else self.spread * 1e-9)
        if not self.whole:
            return root
        # The root is only near; which counts lie on which side must be exact.
        nearest = tidy(root)
        return min(root, nearest - 1e-3) if at(nearest) > 0 else max(root, nearest + 1e-3)

    def boundary(
        self, rising: Callable[[float, float], float], others: Array, weights: Array
    ) -> Array:
        """The `crossing` for each of another statistic's values, in order, with `weights`."""
        found = np.full(len(others), np.nan)
        tolerance = max(self.spread * 5e-4, 0.03 * self.whole)

        def settle(place: int, guess: float | None) -> None:
            found[place] = self.crossing(lambda x: rising(float(others[place]), x), guess)

        def fill(first: int, last: int) -> None:
            """A parabola that foretells two more points shows that five will do for all."""
            places = np.unique(np.linspace(first, last, 5).round().astype(int))
            x, misses = others - others[first], []
            for place in (places[len(places) // 2], *places):
                if np.isnan(found[place]):
                    known = places[~np.isnan(found[places])]
                    guess = float(_through(x[known], found[known], x[place]))
                    settle(place, guess)
                    misses.append(abs(found[place] - guess))
            if last - first < 5:
                return
            # Where little is at stake, it can be rougher.
            stake = float(weights[first : last + 1].sum())
            if max(misses[-2:], default=math.inf) * stake > tolerance:
                fill(first, places[2])
                fill(places[2], last)
                return
            rest = first + np.flatnonzero(np.isnan(found[first:last]))
            found[rest] = _through(x[places], found[places], x[rest])
            if self.whole:
                close = abs(found[rest] - found[rest].round()) < tolerance / stake
                for place in rest[close & (weights[rest] > 1e-6 * self.spread**2)]:
                    settle(place, found[place])

        settle(0, None)
        settle(-1, None)
        fill(0, len(others) - 1)
        return found


def beyond(forecast: Forecast, boundary: Numbers, direction: int) -> Numbers:
    """The probability of lying above a boundary, or if `direction` is −1 below it."""
    boundary = np.floor(boundary) if forecast.kind == "count" else boundary
    distinct, places = np.unique(boundary, return_inverse=True)
    below = forecast.cdf(distinct)[places]
    return 1 - below if direction > 0 else below


def _through(x: Array, y: Array, at: Numbers) -> Numbers:
    """The polynomial through some points."""
    return sum(
        height * math.prod((at - other) / (own - other) for other in x if other != own)
        for own, height in zip(x, y, strict=True)
    )


def least_needed(
    chance: Callable[[float], float], wanted: float, field: Number, start: float, patience: int = 0
) -> float:
    """The least amount of data at which `chance` reaches `wanted`.

    With counts the chance is a sawtooth, so less is tried until `patience` amounts in a row fail.
    """
    tried: dict[float, float] = {}

    def miss(amount: float) -> float:
        amount = min(max(math.ceil(amount) if field.whole else amount, field.low), field.high)
        if amount not in tried:
            tried[amount] = score(chance(amount)) - score(wanted)
        return tried[amount]

    low = high = start
    while miss(high) < 0:
        if high >= min(field.high, 1e9 * start):
            raise InputError("No feasible amount of data gives that power.")
        low, high = high, high * (2 if len(tried) < 2 else 8)
    while miss(low) >= 0 and low > max(field.low, 1e-6 * start):
        low, high = low / (2 if len(tried) < 2 else 8), low
    solve(lambda root: miss(root**2), low**0.5, high**0.5, _PRECISION * low**0.5 / 2)
    while True:
        best = min(amount for amount, found in tried.items() if found >= 0)
        short = max((amount for amount in tried if amount < best), default=best)
        if best - short <= max(field.whole, _PRECISION * best):
            break
        miss((best + short) / 2)
    amount = best
    while field.whole and best < 1e4 and (amount := amount - 1) >= max(best - patience, 1):
        best = amount if miss(amount) >= 0 else best
    return best


def for_power(
    needed: Callable[[float], float], wanted: float | None, unit: tuple[str, str], *, each: bool
) -> tuple[float | None, list[str]]:
    """The data for the power `wanted`, if one is, with a sentence; or else why none will do."""
    if wanted is None:
        return None, []
    try:
        amount = needed(wanted)
    except InputError as error:
        return None, [error.message]
    return amount, [words.needed(wanted, amount, unit, each=each)]
