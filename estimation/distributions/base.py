"""What every prior, and every one-dimensional distribution, can do."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np

from estimation.fields import Number, Validated, fields_of
from estimation.numerics import Interval, Numbers

LEVEL = Number("Level", "The probability that an interval holds.", 0.01, 0.999999999)
PROBABILITY = Number("Probability", low=0, high=1)


class Family(Validated):
    """A prior that a scenario can name."""

    family: ClassVar[str]
    title: ClassVar[str]

    @classmethod
    def matching(cls, mean: float, sd: float) -> Self:
        """The member with this mean and standard deviation, in a family where they decide one."""
        raise NotImplementedError

    def raised(self, power: float) -> Self:
        """The density to a power, in a family that holds it. It may have no finite area."""
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        return {"family": self.family, **super().to_dict()}

    def __str__(self) -> str:
        values = np.hstack([getattr(self, name) for name in fields_of(type(self))] or [[]])
        shown = [f"{value:.12g}" if value > 1e5 else f"{value:.6g}" for value in values[:8]]
        more = ", …" if len(values) > 8 else ""
        return f"{self.title}({', '.join(shown)}{more})" if shown else self.title


class Lump(NamedTuple):
    """Mass at one double: a discrete value, or what lies in the sliver beside a pole."""

    place: float
    mass: float
    side: int = 0  # 1 if it lies just above `place`, -1 if just below
    power: float = 1.0  # the share within a distance d of the pole goes as d ** power


class Distribution(ABC):
    """A distribution of one number. An infinite moment is inf, an undefined one NaN."""

    remainder: float = 0.0  # what rounding `mean` to a double left over

    if TYPE_CHECKING:  # some families have these as fields, which a real property would shadow

        @property
        def mean(self) -> float: ...
        @property
        def sd(self) -> float: ...

    @property
    @abstractmethod
    def support(self) -> Interval: ...

    @property
    @abstractmethod
    def modes(self) -> tuple[float, ...]:
        """The points of greatest density; none if a whole stretch shares it."""

    @property
    @abstractmethod
    def lumps(self) -> tuple[Lump, ...]: ...

    @abstractmethod
    def cdf(self, x: Numbers, origin: Numbers = 0.0) -> Numbers:
        """The probability of at most `origin + x`."""

    @abstractmethod
    def _quantile(self, probability: float) -> float: ...

    @abstractmethod
    def _hdi(self, level: float) -> list[Interval] | None: ...

    @property
    def mode(self) -> float | None:
        modes = self.modes
        return modes[0] if len(modes) == 1 else None

    @property
    def median(self) -> float:
        return self._quantile(0.5)

    def mean_from(self, origin: float) -> float:
        """The mean less `origin`, with the digits that rounding the mean would lose."""
        return (self.mean - origin) + self.remainder

    def quantile(self, probability: float) -> float:
        probability = PROBABILITY.check(probability)
        return self._quantile(probability) if 0 < probability < 1 else self.support[probability > 0]

    def equal_tailed(self, level: float = 0.95) -> Interval:
        """The interval that leaves the same probability out on each side."""
        tail = (1 - LEVEL.check(level)) / 2
        return self._quantile(tail), self._quantile(1 - tail)

    def hdi(self, level: float = 0.95) -> list[Interval] | None:
        """The pieces of the highest-density region, or None if it is not unique."""
        return self._hdi(LEVEL.check(level))

    def credible(self, level: float, kind: str) -> list[Interval]:
        """The pieces of the HDI if `kind` is "hdi" and there is one; else the equal-tailed one."""
        return (kind == "hdi" and self.hdi(level)) or [self.equal_tailed(level)]

    def probability(self, low: float = -math.inf, high: float = math.inf) -> float:
        """The probability of lying from `low` to `high`, both included."""
        return max(0.0, float(self.cdf(high) - self.cdf(low)))

    def split(self, low: float, high: float) -> tuple[float, float, float]:
        """The probabilities of lying below, between and above two values."""
        below = self.probability(high=math.nextafter(low, -math.inf))
        return below, self.probability(low, high), self.probability(math.nextafter(high, math.inf))


class Joint(ABC):
    """A distribution of several parameters at once."""

    @property
    @abstractmethod
    def marginals(self) -> tuple[Distribution, ...]: ...

    @property
    @abstractmethod
    def mode(self) -> tuple[float, ...] | None:
        """The joint mode, or None if it is not unique."""
