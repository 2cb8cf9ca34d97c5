import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, ClassVar

import numpy as np

from estimation.distributions.base import Family, Lump
from estimation.distributions.continuous import Continuous
from estimation.distributions.discrete import WEIGHT, check_weights
from estimation.distributions.irregular import Irregular
from estimation.distributions.reading import Part
from estimation.distributions.tabulated import Tabulated
from estimation.distributions.updated import NO_MIXTURE, SIMPLE, Updated
from estimation.fields import Several
from estimation.numerics import Array, Interval, Numbers, edges
from estimation.numerics.edges import Edges

MAX_COMPONENTS = 50


_COMPONENT = Part("Component", families=(*SIMPLE, Updated), refusals=(NO_MIXTURE,))


@dataclass(frozen=True)
class Mixture(Family, Irregular):
    """A weighted sum of densities.

    `components` are priors with a density. Their `weights` need not sum to 1.

    >>> Mixture([Beta(1, 3), Beta(3, 1)], [3, 1]).mean
    0.375
    """

    components: Annotated[
        tuple[Any, ...], Several("Components", entry=_COMPONENT, most=MAX_COMPONENTS)
    ]
    weights: Annotated[tuple[float, ...], Several("Weights", entry=WEIGHT, most=MAX_COMPONENTS)]

    family: ClassVar[str] = "mixture"
    title: ClassVar[str] = "Mixture"
    _internal: ClassVar[Sequence[str]] = ("parts",)

    def _check_together(self) -> None:
        check_weights(self.weights, len(self.components), "component")

    def __str__(self) -> str:
        if len(self.parts) > 3:
            return f"Mixture of {len(self.parts)}"
        return " + ".join(f"{weight:.3g} × {part}" for part, weight in self.parts)

    @cached_property
    def probabilities(self) -> Array:
        """The weights scaled to sum to 1."""
        return np.asarray(np.divide(self.weights, math.fsum(self.weights)))

    @cached_property
    def parts(self) -> list[tuple[Continuous, float]]:
        """The components that have any weight, with their probabilities."""
        pairs = zip(self.components, self.probabilities.tolist(), strict=True)
        return [(part, weight) for part, weight in pairs if weight > 0]

    @cached_property
    def support(self) -> Interval:
        lows, highs = zip(*(part.support for part, _ in self.parts), strict=True)
        return min(lows), max(highs)

    @property
    def bulk(self) -> tuple[float, float]:
        return max(self.parts, key=lambda pair: pair[1])[0].bulk

    @cached_property
    def bends(self) -> tuple[float, ...]:
        low, high = self.support
        corners = {x for part, _ in self.parts for x in (*part.bends, *part.support)}
        return tuple(sorted(x for x in corners if low < x < high))

    @property
    def end_powers(self) -> tuple[float, float]:
        low, high = (
            min(part.end_powers[side] for part, _ in self.parts if part.support[side] == end)
            for side, end in enumerate(self.support)
        )
        return low, high

    @property
    def lumps(self) -> tuple[Lump, ...]:
        return tuple(
            lump._replace(mass=weight * lump.mass)
            for part, weight in self.parts
            for lump in part.lumps
        )

    @property
    def mean(self) -> float:
        return self.bulk[0] + self.mean_from(self.bulk[0])

    def mean_from(self, origin: float) -> float:
        return sum(weight * part.mean_from(origin) for part, weight in self.parts)

    @property
    def sd(self) -> float:
        if not all(math.isfinite(part.sd) for part, _ in self.parts):
            return math.inf
        origin = self.bulk[0]
        shift = self.mean_from(origin)
        spreads = [
            math.sqrt(weight) * math.hypot(part.sd, part.mean_from(origin) - shift)
            for part, weight in self.parts
        ]
        return math.hypot(*spreads)

    def _log_terms(self, x: Numbers, origin: Numbers) -> Array:
        return np.array([math.log(weight) + part.logpdf(x, origin) for part, weight in self.parts])

    def _log_density(self, x: Numbers, origin: Numbers) -> Numbers:
        return np.logaddexp.reduce(self._log_terms(x, origin))

    def _rise(self, x: Numbers, origin: Numbers, base: complex) -> Numbers:
        # Near `base` it is built from the components' own rises, to survive a power of 10^12.
        x, start = np.asarray(x, dtype=float), self._log_terms(base.imag, base.real)
        height = np.logaddexp.reduce(start)
        terms, shares = self._log_terms(x, origin) - height, np.exp(start - height)
        change = 0.0
        with np.errstate(all="ignore"):
            for (part, _), term, share in zip(self.parts, terms, shares, strict=True):
                gain = np.exp(term) - share
                if share:
                    gain = np.where(
                        abs(gain) < share / 2, share * np.expm1(part._rise(x, origin, base)), gain
                    )
                change = change + gain
            return np.where(abs(change) < 0.5, np.log1p(change), np.logaddexp.reduce(terms))

    @cached_property
    def quick(self) -> Continuous | Tabulated:
        return Tabulated(self) if len(self.parts) > 4 else self

    def _relief(self, x: Array) -> Array:
        # A flat component under all the others changes no order, but would drown their tails.
        uneven = [part.support != self.support or bool(part.modes) for part, _ in self.parts]
        terms = self._log_terms(x, 0.0)
        heights: Array = np.logaddexp.reduce(terms[uneven] if any(uneven) else terms)
        return heights

    def slope(self, x: Numbers, origin: Numbers = 0.0) -> Numbers:
        x = np.asarray(x, dtype=float)
        terms = self._log_terms(x, origin)
        with np.errstate(all="ignore"):
            shares = np.exp(terms - np.logaddexp.reduce(terms))
            slopes = np.array([part.slope(x, origin) for part, _ in self.parts])
            return np.where(shares > 0, shares * slopes, 0).sum(axis=0)

    def _cdf(self, x: Numbers, origin: Numbers) -> Numbers:
        return sum(weight * part.cdf(x, origin) for part, weight in self.parts)

    def landmarks(self) -> list[Edges]:
        corners = edges.points(np.array(self.bends))
        return [corners, *(marks for part, _ in self.parts for marks in part.landmarks())]

    @cached_property
    def edges(self) -> Edges:
        densities = [weight / part.bulk[1] for part, weight in self.parts]
        pairs = zip(self.parts, densities, strict=True)
        ones_that_count = [
            part.edges
            for (part, weight), density in pairs
            if weight > 1e-30 or density == max(densities)
        ]
        return edges.distinct(ones_that_count)

    def draw(self, random: np.random.Generator, size: int) -> Array:
        counts = random.multinomial(size, [weight for _, weight in self.parts])
        pairs = zip(self.parts, counts.tolist(), strict=True)
        draws = [part.draw(random, count) for (part, _), count in pairs]
        return random.permutation(np.concatenate(draws))
