"""What every prior, and every one-dimensional distribution, can do."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np

from estimation.fields import Curated, Number, Validated, fields_of
from estimation.numerics import Array, Interval, Numbers, elementwise

LEVEL = Number("Level", "The probability that an interval holds.", 0.01, 0.999999999)
PROBABILITY = Number("Probability", low=0, high=1)
_END = Number("An end of the range", low=-math.inf, high=math.inf)
_SIZE = Number("The number of draws", low=0, high=1e8, whole=True)
_SEED = Number("The seed", low=0, high=2**128, whole=True)


class Family(Validated):
    """A prior that a scenario can name."""

    family: ClassVar[str]
    title: ClassVar[str]
    _internal: ClassVar[Sequence[str]] = ("matching", "raised")

    @classmethod
    def matching(cls, mean: float, sd: float) -> Self:
        """The member with this mean and standard deviation, in a family where they decide one."""
        raise NotImplementedError

    def raised(self, power: float) -> Self:
        """The density to a power, in a family that holds it. It may have no finite area."""
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """The prior as a scenario holds it."""
        return {"family": self.family, **super().to_dict()}

    def __str__(self) -> str:
        fields = (getattr(self, name) for name in fields_of(type(self)))
        values = [value for each in fields for value in (each if np.iterable(each) else [each])]
        shown = [f"{value:.12g}" if value > 1e5 else f"{value:.6g}" for value in values[:8]]
        more = ", …" if len(values) > 8 else ""
        return f"{self.title}({', '.join(shown)}{more})" if shown else self.title


class Lump(NamedTuple):
    """Mass at one double: a discrete value, or what lies in the sliver beside a pole."""

    place: float
    mass: float
    side: int = 0  # 1 if it lies just above `place`, -1 if just below
    power: float = 1.0  # the share within a distance d of the pole goes as d ** power


class Sampled(Curated):
    """Something to draw at random from."""

    _internal: ClassVar[Sequence[str]] = ("draw",)

    @abstractmethod
    def draw(self, random: np.random.Generator, size: int) -> Array: ...

    def sample(self, size: int = 1, seed: int | np.random.Generator | None = None) -> Array:
        """`size` independent draws, a row each. The same `seed` gives the same draws."""
        if seed is not None and not isinstance(seed, np.random.Generator):
            seed = int(_SEED.check(seed))
        return self.draw(np.random.default_rng(seed), int(_SIZE.check(size)))


class Univariate(Sampled):
    """A distribution of one number. Its functions take a number, or an array of any shape."""

    _internal: ClassVar[Sequence[str]] = ("split",)

    @property
    @abstractmethod
    def support(self) -> Interval:
        """The least and the greatest possible value."""

    @abstractmethod
    def cdf(self, x: Numbers) -> Numbers:
        """The probability of at most `x`."""

    @abstractmethod
    def _quantile(self, probability: float) -> float: ...

    def _quantiles(self, probabilities: Array) -> Array:
        return np.asarray(elementwise(self._quantile, probabilities))

    def draw(self, random: np.random.Generator, size: int) -> Array:
        return np.asarray(self.quantile(random.random(size)))

    @property
    def median(self) -> float:
        """The value with half the probability on each side."""
        return self._quantile(0.5)

    def quantile(self, probability: Numbers) -> Numbers:
        """The least value whose CDF reaches `probability`."""
        share = PROBABILITY.check_each(probability)
        if type(share) is float:
            return self._quantile(share) if 0 < share < 1 else self.support[share > 0]
        values, inner = np.where(share > 0, *map(float, self.support[::-1])), share % 1 > 0
        values[inner] = self._quantiles(share[inner])
        return values

    def equal_tailed(self, level: float = 0.95) -> Interval:
        """The interval that holds `level`, and leaves the same probability out on each side."""
        tail = (1 - LEVEL.check(level)) / 2
        return self._quantile(tail), self._quantile(1 - tail)

    def probability(self, low: Numbers = -math.inf, high: Numbers = math.inf) -> Numbers:
        """The probability of lying from `low` to `high`, both included."""
        mass = np.maximum(self._between(*(_END.check_each(end) for end in (low, high))), 0)
        return mass if mass.ndim else float(mass)

    def _between(self, low: Numbers, high: Numbers) -> Numbers:
        return self.cdf(high) - self.cdf(low)

    def split(self, low: float, high: float) -> tuple[float, float, float]:
        """The probabilities of lying below, between and above two values."""
        below = self.probability(high=math.nextafter(low, -math.inf))
        return below, self.probability(low, high), self.probability(math.nextafter(high, math.inf))


class Distribution(Univariate):
    """A prior or posterior of one number. An infinite moment is inf, an undefined one NaN."""

    _internal: ClassVar[Sequence[str]] = ("credible", "lumps", "mean_from", "remainder")
    remainder: float = 0.0  # what rounding `mean` to a double left over

    if TYPE_CHECKING:  # some families have these as fields, which a real property would shadow

        @property
        def mean(self) -> float: ...
        @property
        def sd(self) -> float: ...

    @property
    @abstractmethod
    def modes(self) -> tuple[float, ...]:
        """The points of greatest density; none if a whole stretch shares it."""

    @property
    @abstractmethod
    def lumps(self) -> tuple[Lump, ...]: ...

    @abstractmethod
    def cdf(self, x: Numbers, origin: Numbers = 0.0) -> Numbers:
        """The probability of at most `x`, measured from `origin`."""

    @abstractmethod
    def _hdi(self, level: float) -> list[Interval] | None: ...

    @property
    def mode(self) -> float | None:
        """The point of greatest density, or None if it is not unique."""
        modes = self.modes
        return modes[0] if len(modes) == 1 else None

    def mean_from(self, origin: float) -> float:
        """The mean less `origin`, with the digits that rounding the mean would lose."""
        return (self.mean - origin) + self.remainder

    def hdi(self, level: float = 0.95) -> list[Interval] | None:
        """The pieces of the highest-density region that holds `level`; None if it is not unique."""
        return self._hdi(LEVEL.check(level))

    def credible(self, level: float, kind: str) -> list[Interval]:
        """The pieces of the HDI if `kind` is "hdi" and there is one; else the equal-tailed one."""
        return (kind == "hdi" and self.hdi(level)) or [self.equal_tailed(level)]


class Joint(Sampled):
    """A distribution of several parameters at once."""

    @property
    @abstractmethod
    def marginals(self) -> tuple[Distribution, ...]:
        """The distribution of each parameter alone."""

    @property
    @abstractmethod
    def mode(self) -> tuple[float, ...] | None:
        """The joint mode, or None if it is not unique."""

    def quantile(self, probability: Numbers) -> Array:
        """Each marginal's quantile at `probability`, with the parameters on the last axis."""
        return np.stack([each.quantile(probability) for each in self.marginals], axis=-1)
