"""Other ways to write a parameter. A point is `origin + x`, which keeps its digits just below 1."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import special

from estimation.numerics import Interval, Numbers


class Scale(ABC):
    """A smooth function that only rises or only falls."""

    rising: ClassVar[bool] = True
    logarithmic: ClassVar[bool] = False  # at a finite end, it goes as the log of the distance

    @abstractmethod
    def _forward(self, value: Numbers, rest: Numbers) -> Numbers:
        """`rest` is 1 − `value`."""

    @abstractmethod
    def back(self, y: Numbers) -> tuple[Numbers, Numbers]:
        """The offset and the origin of the parameter."""

    @abstractmethod
    def _stretch(self, value: Numbers, rest: Numbers) -> tuple[Numbers, Numbers]: ...

    def forward(self, x: Numbers, origin: Numbers = 0.0) -> Numbers:
        with np.errstate(all="ignore"):
            return self._forward(np.add(origin, x), np.subtract(1 - origin, x))

    def stretch(self, x: Numbers, origin: Numbers) -> tuple[Numbers, Numbers]:
        """The logarithm of the size of the derivative, and the derivative of that."""
        with np.errstate(all="ignore"):
            return self._stretch(np.add(origin, x), np.subtract(1 - origin, x))

    def span(self, interval: Interval) -> Interval:
        low, high = sorted(self.forward(interval).tolist())
        return low, high

    def parameter(self, y: Numbers) -> Numbers:
        with np.errstate(all="ignore"):
            return np.add(*self.back(np.asarray(y, dtype=float)))


class Odds(Scale):
    def _forward(self, value: Numbers, rest: Numbers) -> Numbers:
        return value / rest

    def back(self, y: Numbers) -> tuple[Numbers, Numbers]:
        return np.where(y > 1, -1, y) / (1 + y), 1.0 * (y > 1)

    def _stretch(self, value: Numbers, rest: Numbers) -> tuple[Numbers, Numbers]:
        return -2 * np.log(rest), 2 / rest


class Efficacy(Odds):
    """1 less the odds that a case is in the treated arm, when the arms had equal exposure."""

    rising = False

    def _forward(self, value: Numbers, rest: Numbers) -> Numbers:
        return 1 - value / rest

    def back(self, y: Numbers) -> tuple[Numbers, Numbers]:
        return super().back(1 - y)


class LogOdds(Scale):
    logarithmic = True

    def _forward(self, value: Numbers, rest: Numbers) -> Numbers:
        return np.log(value) - np.log(rest)

    def back(self, y: Numbers) -> tuple[Numbers, Numbers]:
        return np.where(y > 0, -1, 1) * special.expit(-abs(y)), 1.0 * (y > 0)

    def _stretch(self, value: Numbers, rest: Numbers) -> tuple[Numbers, Numbers]:
        return -np.log(value) - np.log(rest), 1 / rest - 1 / value


class Log(Scale):
    logarithmic = True

    def _forward(self, value: Numbers, rest: Numbers) -> Numbers:
        return np.log(value)

    def back(self, y: Numbers) -> tuple[Numbers, Numbers]:
        return np.exp(y), 0.0

    def _stretch(self, value: Numbers, rest: Numbers) -> tuple[Numbers, Numbers]:
        return -np.log(value), -1 / value


@dataclass(frozen=True)
class Power(Scale):
    power: ClassVar[float]

    def _forward(self, value: Numbers, rest: Numbers) -> Numbers:
        return value**self.power

    def back(self, y: Numbers) -> tuple[Numbers, Numbers]:
        return np.power(y, 1 / self.power), 0.0

    def _stretch(self, value: Numbers, rest: Numbers) -> tuple[Numbers, Numbers]:
        excess = self.power - 1
        return math.log(abs(self.power)) + excess * np.log(value), excess / value


class Reciprocal(Power):
    power, rising = -1.0, False


class SquareRoot(Power):
    power = 0.5


@dataclass(frozen=True)
class Survival(Scale):
    """The probability that nothing happens for `time`, at a constant rate."""

    time: float
    rising = False

    def _forward(self, value: Numbers, rest: Numbers) -> Numbers:
        return np.exp(-self.time * value)

    def back(self, y: Numbers) -> tuple[Numbers, Numbers]:
        return abs(np.log(y)) / self.time, 0.0

    def _stretch(self, value: Numbers, rest: Numbers) -> tuple[Numbers, Numbers]:
        return math.log(self.time) - self.time * value, -self.time
