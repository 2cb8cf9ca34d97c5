"""A kind of population, on the scale where its parameter has no bounds.

On that scale (log odds, log rate, or the mean itself) a member's log density is a·s(x) + b·t(x)
plus a constant, and a group's data add to `a` and `b`. Every function takes arrays.
"""

import math
from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

import numpy as np

from estimation.distributions import Continuous, Family
from estimation.numerics import Array, Interval, Numbers
from estimation.numerics.edges import SLIVER
from estimation.numerics.special import HALF_LOG_TAU

Pair = tuple[Numbers, Numbers]


class Kind(ABC):
    """The data of all groups, as what each adds to `a` and to `b`."""

    support: ClassVar[Interval]
    span: ClassVar[Interval] = math.log(SLIVER), -math.log(SLIVER)  # where tables end
    centres: ClassVar[Interval] = span  # beyond these, no population has any weight
    smooth: ClassVar[float] = 1.0  # a member, however wide, can bend within this distance
    pad: ClassVar[Interval]  # added to data so that they have a peak
    a: Array
    b: Array

    @abstractmethod
    def member(self, centre: Numbers, spread: Numbers) -> Pair: ...

    @abstractmethod
    def family(self, centre: float, spread: float) -> Family: ...

    @abstractmethod
    def together(self) -> Continuous:
        """The posterior of one value that all the groups share."""

    @abstractmethod
    def peak(self, a: Numbers, b: Numbers) -> Numbers: ...

    @abstractmethod
    def width(self, a: Numbers, b: Numbers) -> Numbers:
        """The standard deviation that the curvature at the peak suggests."""

    def height(self, a: Numbers, b: Numbers) -> Numbers:
        """The log density at the peak."""
        return -np.log(self.width(a, b)) - HALF_LOG_TAU

    @abstractmethod
    def statistics(self, x: Numbers) -> Pair:
        """s and t themselves."""

    @abstractmethod
    def log_area(self, a: Numbers, b: Numbers) -> Numbers:
        """The log integral of exp(a·s + b·t), by the textbook's formula.

        That is quick, but its terms cancel. It is NaN where they would leave an error over 10⁻⁷.
        """

    @abstractmethod
    def terms(self, start: Numbers, step: Numbers) -> Pair:
        """How much s and t change over a step, without cancellation."""

    @abstractmethod
    def slopes(self, value: Numbers) -> Pair:
        """The derivatives of s and t with respect to the parameter."""

    @abstractmethod
    def reach(self, a: Numbers, b: Numbers, depth: Numbers) -> Pair:
        """How far below and above the peak the log density has fallen by at least `depth`."""

    @abstractmethod
    def below(self, a: Numbers, b: Numbers, x: Numbers) -> Numbers: ...

    @abstractmethod
    def moments(self, a: Numbers, b: Numbers) -> Pair:
        """The parameter's mean, less `origin`, and its variance."""

    @abstractmethod
    def draw(self, random: np.random.Generator, a: Array, b: Array) -> Numbers: ...

    @abstractmethod
    def value(self, x: Numbers) -> Numbers:
        """The parameter, less `origin`, at a point of the unbounded scale."""

    @abstractmethod
    def link(self, offset: Numbers, origin: Numbers = 0.0) -> Numbers:
        """The point of the unbounded scale where the parameter is `origin + offset`."""

    @abstractmethod
    def log_stretch(self, x: Numbers) -> Numbers:
        """The log derivative of `value`."""

    @abstractmethod
    def sizes(self) -> Array:
        """Each group's weight against a population: data and spread balance at size⁻¹ᐟ²."""

    @abstractmethod
    def informative(self) -> tuple[bool, bool]:
        """Whether the data fix the centre, and the spread, under their flat priors."""

    origin = 0.0

    def log_centre_prior(self, centre: Numbers) -> Numbers:
        return 0.0

    def rise(self, a: Numbers, b: Numbers, start: Numbers, step: Numbers) -> Numbers:
        first, second = self.terms(start, step)
        return a * first + b * second

    def log_density(self, a: Numbers, b: Numbers, x: Numbers) -> Numbers:
        peak = self.peak(a, b)
        return self.height(a, b) + self.rise(a, b, peak, x - peak)

    def quick_log_density(self, a: Numbers, b: Numbers, x: Numbers) -> Numbers:
        """`log_density` to within 10⁻⁷."""
        areas, (first, second) = self.log_area(a, b), self.statistics(x)
        return (
            self.log_density(a, b, x) if np.isnan(areas).any() else a * first + b * second - areas
        )


class Members(NamedTuple):
    """Several distributions of one kind."""

    kind: Kind
    a: Array
    b: Array
