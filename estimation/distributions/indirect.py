"""Distributions known only through an integral for each point, such as that of a difference."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
from scipy import special

from estimation.distributions.base import LEVEL, Univariate
from estimation.distributions.discrete import Discrete
from estimation.errors import InputError
from estimation.fields import Number
from estimation.numerics import Array, Interval, Numbers, elementwise
from estimation.numerics.level_sets import balance_ends, highest_region
from estimation.numerics.roots import solve

_MARGIN = Number("The margin", low=0, high=math.inf)


class Sides(NamedTuple):
    """The probabilities of lying below −margin, within ±margin, and above +margin."""

    below: float
    within: float
    above: float


class Indirect(Univariate):
    """Quantiles and intervals, found with as few of the integrals as can be."""

    _internal: ClassVar[Sequence[str]] = ("listed", "single_peak", "sketch")
    listed: Discrete | None = None  # stands in for it, where it has only a list of values

    @property
    def single_peak(self) -> bool:
        """If it is known to have one, the HDI takes a few integrals and not hundreds."""
        return False

    @abstractmethod
    def _cdf(self, value: float) -> float: ...

    @abstractmethod
    def _pdf(self, value: float) -> float: ...

    def _bracket(self, probability: float) -> Interval:
        """Two values between which this quantile lies."""
        return self.support

    def _approach(self, shares: Array) -> Iterator[tuple[float, float]]:
        """The shares whose quantiles can be found more quickly than by a search, each with it."""
        return iter(())

    def _expect(self, values: Numbers) -> None:
        """Hear of the values that will be asked about next, in case they cost less together."""

    def cdf(self, x: Numbers) -> Numbers:
        """The probability of at most `x`."""
        return self.listed.cdf(x) if self.listed else self._each(self._cdf, x)

    def pdf(self, x: Numbers) -> Numbers:
        """The density at `x`."""
        return self.listed.pdf(x) if self.listed else self._each(self._pdf, x)

    def _each(self, function: Callable[[float], float], values: Numbers) -> Numbers:
        self._expect(values)
        return elementwise(function, values)

    def sketch(self, values: Array) -> Array:
        """The density, near enough to draw."""
        return np.asarray(self.pdf(values))

    def _between(self, low: Numbers, high: Numbers) -> Numbers:
        return self.listed.probability(low, high) if self.listed else super()._between(low, high)

    def split(self, low: float, high: float) -> tuple[float, float, float]:
        if not self.listed:
            self._expect(
                [math.nextafter(low, -math.inf), low, high, math.nextafter(high, math.inf)]
            )
        return super().split(low, high)

    @cached_property
    def _found(self) -> dict[float, float]:
        return {}

    def _quantile(self, probability: float) -> float:
        if self.listed:
            return self.listed._quantile(probability)
        return float(self._quantiles(np.array([probability]))[0])

    def _quantiles(self, probabilities: Array) -> Array:
        if self.listed:
            return super()._quantiles(probabilities)
        shares, found = probabilities.tolist(), self._found
        if new := [share for share in shares if share not in found]:
            found.update(self._approach(np.array(new)))
            found.update((share, self._search(share)) for share in new if share not in found)
        return np.array([found[share] for share in shares])

    def _search(self, probability: float) -> float:
        low, high = self._bracket(probability)
        if not math.isfinite(high - low):
            raise InputError("These posteriors are too spread out to give their difference.")
        target, floor = special.ndtri(probability), self.support[0]
        # Above a floor, values can spread over many powers of ten.
        stretched = math.isfinite(floor) and high - floor > 10 * (low - floor)

        def miss(x: float) -> float:  # nearly straight, so few steps are needed
            reached = self._cdf(floor + math.exp(x) if stretched else x)
            return float(special.ndtri(min(max(reached, 1e-300), 1 - 1e-16)) - target)

        if stretched:
            low, high = (math.log(max(end - floor, 1e-200)) for end in (low, high))
        root = solve(miss, low, high, (high - low) * 1e-10 or 1e-300)
        return floor + math.exp(root) if stretched else root

    def hdi(self, level: float = 0.95) -> list[Interval] | None:
        """The pieces of the highest-density region, or None if it is not unique."""
        if self.listed:
            return self.listed.hdi(level)
        low, high = self.equal_tailed(level := LEVEL.check(level))
        if not low < high:
            return [(low, high)]
        if self.single_peak and (ends := self._one_piece((low, high), level)):
            return [ends]
        return highest_region(
            self._heights, self.cdf, self._grid((1 - level) / 1e4), level, parts=4
        )

    def _height(self, value: float) -> float:
        return math.log(min(max(self._pdf(value), 1e-300), 1e300))

    def _heights(self, values: Array) -> Array:
        return np.asarray(self._each(self._height, values))

    def _one_piece(self, tails: Interval, level: float) -> Interval | None:
        floor, ceiling = self.support
        height, width = cache(self._height), tails[1] - tails[0]

        def step(x: float) -> float:
            return max(1e-6 * min(width, x - floor, ceiling - x), math.ulp(x))

        def rise(high: float, _: float, low: complex) -> float:
            self._expect([(x, x + step(x)) for x in (low.real, high)])  # the slopes come next
            return height(high) - height(low.real)

        for side, end, share in ((0, floor, level), (1, ceiling, 1 - level)):
            if abs(tails[side] - end) < width:
                near = end + 1e-6 * (tails[side] - end)
                beside, opposite = self._heights(np.array([near, tails[1 - side]]))
                if beside > opposite - 3:
                    other = self._quantile(share)
                    if beside >= height(other):
                        return min(end, other), max(end, other)
        # A slight skew moves the region this far from the equal-tailed interval.
        shift = float((2 * self.median - sum(tails)) / special.ndtri((1 - level) / 2) ** 2)
        shift *= abs(shift) < min(tails[0] - floor, ceiling - tails[1], width / 4) / 2
        return balance_ends(
            rise,
            lambda x, _: height(x),
            lambda x, _: (height(x + step(x)) - height(x)) / step(x),
            lambda x, _: self._cdf(x),
            (tails[0] + shift, tails[1] + shift),
            self.support,
            level,
        )

    def _grid(self, tail: float) -> Array:
        """Points with little mass between any two, so that no peak hides there."""
        low, high = self._quantile(tail), self._quantile(1 - tail)
        width = max(float(np.ptp(self.equal_tailed(0.5))), (high - low) * 1e-12)
        first, last = (math.asinh((end - self.median) / width) for end in (low, high))
        angles = np.linspace(first, last, 48)
        x: Array = np.clip(self.median + width * np.sinh(angles), low, high)
        below = self.cdf(x)
        for _ in range(40):
            middles = (x[:-1] + x[1:])[np.diff(below) > 0.02] / 2
            x, order = np.unique(np.append(x, middles), return_index=True)
            below = np.append(below, self.cdf(middles))[order]
        return x

    @cached_property
    def mode(self) -> float | None:
        """The value of greatest density."""
        from scipy.optimize import minimize_scalar

        if self.listed:
            return self.listed.mode
        x = np.linspace(*self.equal_tailed(0.95), 5) if self.single_peak else self._grid(1e-6)
        floor, ceiling = self.support
        x = np.union1d(x, [end for end in (floor, ceiling) if math.isfinite(end)])
        best = int(np.argmax(self._heights(x)))
        low, high = x[max(best - 1, 0)], x[min(best + 1, len(x) - 1)]
        share = minimize_scalar(
            lambda share: -self._height(low + share * (high - low)),
            bounds=(0, 1),
            options={"xatol": 1e-8},
        ).x
        return float(low + round(share, 7) * (high - low))

    def sides(self, margin: float = 0.0) -> Sides:
        """The probabilities of lying below −`margin`, within it, and above it."""
        margin = _MARGIN.check(margin)
        return Sides(*self.split(-margin, margin))

    def to_dict(self, level: float, *, with_hdi: bool = True) -> dict[str, Any]:
        """The median and the intervals at `level`, as JSON."""
        tail = (1 - LEVEL.check(level)) / 2
        median, *ends = self._quantiles(np.array([0.5, tail, 1 - tail])).tolist()
        pieces = self.hdi(level) if with_hdi else None
        return {
            "median": median,
            "equal_tailed": ends,
            "hdi": pieces and [list(piece) for piece in pieces],
        }
