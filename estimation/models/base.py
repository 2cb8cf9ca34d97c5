"""What a model is: a small summary of the data, with the likelihood that goes with it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np

from estimation.distributions import Continuous, Family, Flat, Improper
from estimation.errors import InputError, inside
from estimation.fields import Number, Validated, as_list, count, fields_of
from estimation.numerics import Array, Interval, Numbers

# What one cell of data can hold.
OUTCOME = Number("An outcome", "0 or 1, yes or no", 0, 1, whole=True)
LABEL = Number("A category", "its place among the labels, from 0", 0, 999, whole=True)
COUNT = count("A count", "a whole number")
AMOUNT = Number("An amount", "a number that is not negative", low=0)
MEASUREMENT = Number("A measurement", "any number")


class DerivationLine(NamedTuple):
    """One line of a derivation. In `formula`, ^{…} is raised, _{…} lowered, {…}/{…} a fraction."""

    title: str
    formula: str


class Model(Validated, ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    kind: ClassVar[Literal["number", "simplex", "location_scale"]]
    conjugate: ClassVar[type[Family]]
    default_prior: ClassVar[Family] = Flat()
    settings: ClassVar[tuple[str, ...]] = ()  # the fields that all groups of a scenario share
    # The sets of columns that can hold this model's data, simplest first. "value" is always one.
    layouts: ClassVar[tuple[Mapping[str, Number], ...]]
    confidence_method: ClassVar[str]
    unit: ClassVar[tuple[str, str]] = ("observation", "observations")  # what more data come in
    unit_is_whole: ClassVar[bool] = True

    # The single observations in their order, where they are known and say all there is.
    values: Any = None

    @classmethod
    def from_values(cls, values: Any, **others: Any) -> Self:
        """Summarise observations. `others` are the settings, and a layout's further columns."""
        settings = {name: others.pop(name) for name in cls.settings if name in others}
        columns = {"value": values, **others}
        layout = next((each for each in cls.layouts if each.keys() == columns.keys()), None)
        if layout is None:
            raise InputError(f"The {cls.name} model takes no {' or '.join(others)}.")
        for role, cell in layout.items():
            with inside("values" if role == "value" else role):
                columns[role] = _checked(columns[role], cell)
                if len(columns[role]) != len(columns["value"]):
                    raise InputError("There must be one for each value.")
        model = cls.from_dict(cls._tally(**columns, **settings) | settings)
        if not others:
            model.__dict__["values"] = columns["value"]
        return model

    def with_fields(self, **fields: Any) -> Self:
        """The same observations under other settings."""
        model = self.from_dict(self.to_dict() | fields)
        model.__dict__["values"] = self.values
        return model

    def of_values(self, values: Array) -> Self:
        """Other observations, known to be valid, under the same settings."""
        settings = {name: getattr(self, name) for name in self.settings}
        if self.kind == "simplex":
            settings["labels"] = self.parameters
        model = self.from_dict(self._tally(values, **settings) | settings)
        model.__dict__["values"] = values
        return model

    def plus(self, other: Self) -> Self:
        """Both sets of data together."""
        if self.values is not None and other.values is not None:
            return self.of_values(np.concatenate([self.values, other.values]))
        return self.from_dict(self.to_dict() | self._pooled(other))

    def _pooled(self, other: Self) -> dict[str, Any]:
        names = (name for name in fields_of(type(self)) if name not in self.settings)
        return {name: np.add(getattr(self, name), getattr(other, name)).tolist() for name in names}

    @classmethod
    @abstractmethod
    def _tally(cls, value: Array, *columns: Any, **settings: Any) -> dict[str, Any]:
        """The fields that checked columns add up to."""

    @property
    @abstractmethod
    def parameters(self) -> tuple[str, ...]: ...

    @property
    @abstractmethod
    def size(self) -> float:
        """How much was observed: trials, exposure or measurements."""

    @property
    @abstractmethod
    def estimates(self) -> tuple[float | None, ...]:
        """The maximum-likelihood estimate of each parameter."""

    @abstractmethod
    def confidence(self, level: float, index: int = 0) -> Interval | None:
        """The classical interval for one parameter."""

    @property
    @abstractmethod
    def flat(self) -> Family | Improper: ...

    @property
    @abstractmethod
    def jeffreys(self) -> Family | Improper: ...

    @abstractmethod
    def update(self, prior: Any) -> Any:
        """The posterior from a prior of the conjugate family; None if it is improper."""

    @abstractmethod
    def log_evidence(self, prior: Any, posterior: Any) -> float | None:
        """The log probability of the data under a proper prior of the conjugate family."""

    @abstractmethod
    def suggested_prior(self) -> Family:
        """A mild conjugate prior on the scale of these data, for a user to start adjusting."""

    @abstractmethod
    def worth(self, prior: Any) -> float:
        """How much data, in `unit`s, would tell as much as this conjugate prior."""

    @abstractmethod
    def prior_worth(self, average: Any, worth: float) -> Family:
        """The conjugate prior with this mean that is worth this much data."""

    @abstractmethod
    def simulate(self, truth: Sequence[float], size: int, random: np.random.Generator) -> Array:
        """Observations drawn at true values of the parameters."""

    @abstractmethod
    def likelihood_steps(self) -> list[DerivationLine]: ...

    @abstractmethod
    def update_steps(self, prior: Any, posterior: Any) -> list[DerivationLine]:
        """The conjugate update, with the numbers in it."""

    @abstractmethod
    def __str__(self) -> str:
        """The data in a few words."""

    def needs(self, prior: Improper) -> str:
        """What data would make the posterior proper."""
        return "some data"

    def caveats(self) -> list[str]:
        """What about these data a reader should know, such as why an estimate is missing."""
        return []


class Statistic(NamedTuple):
    """The one number that data come down to, as a prediction sees it."""

    value: float
    observations: float  # what it was taken over, in the model's `unit`
    area: float  # its probability or density, divided by the likelihood of unit area
    # The statistic is at most `value` exactly when a draw from this exceeds the parameter (or, for
    # a statistic that falls as the parameter rises, does not). None if it cannot be greater.
    threshold: Continuous | None


class OneParameter(Model):
    """A model whose likelihood, scaled to unit area, is a distribution of its one parameter."""

    kind = "number"
    parameter: ClassVar[str]
    symbol: ClassVar[str]
    support: ClassVar[Interval]
    statistic_name: ClassVar[str]
    statistic_kind: ClassVar[Literal["count", "duration", "location"]]
    statistic_falls: ClassVar[bool] = False  # as the parameter rises, as a waiting time does

    @property
    @abstractmethod
    def likelihood(self) -> Continuous:
        """The likelihood scaled to unit area. Only for a `size` above zero."""

    @property
    @abstractmethod
    def log_area(self) -> float | None:
        """The logarithm of the area that the scaling removed; None if the summary lacks it."""

    @property
    @abstractmethod
    def statistic(self) -> Statistic: ...

    @abstractmethod
    def with_statistic(self, statistic: float, observations: float) -> Self:
        """Data with this statistic."""

    def typical(self, parameter: float, observations: float) -> float:
        """The statistic's mean at a value of the parameter."""
        return parameter * observations

    @abstractmethod
    def vague_prior(self, mean: float, sd: float) -> Family:
        """A conjugate prior much wider than one with this mean and sd."""

    @property
    def parameters(self) -> tuple[str, ...]:
        return (self.parameter,)

    def log_likelihood(self, parameter: Numbers) -> Numbers:
        """The log probability of the data; less a constant where `log_area` is unknown."""
        if not self.size:
            return np.zeros_like(parameter, dtype=float)
        return self.likelihood.logpdf(parameter) + (self.log_area or 0.0)

    def log_evidence(self, prior: Any, posterior: Any) -> float | None:
        log_area = self.log_area
        return None if log_area is None else log_area + self.log_overlap(prior, posterior)

    def log_overlap(self, prior: Any, posterior: Any) -> float:
        """The log integral of a conjugate prior times the likelihood of unit area."""
        # Bayes' rule holds at any point, and at this one no term is needlessly large.
        point = min(posterior.mean, math.nextafter(self.support[1], 0))
        heights = [each._log_density(point, 0.0) for each in (prior, self.likelihood, posterior)]
        return float(heights[0] + heights[1] - heights[2])


def _checked(values: Any, cell: Number) -> Array:
    """`values` as a read-only array. The first one that `cell` does not allow is an error."""
    values = as_list(values, "The values")
    try:
        array = np.array(values)
    except ValueError:
        array = np.array([None])
    if array.ndim == 1 and array.dtype.kind in ("fiub" if cell is OUTCOME else "fiu"):
        array = array.astype(float, copy=False)
        allowed = (array >= cell.low) & (array <= cell.high)
        suspects: Any = np.flatnonzero(~allowed | (cell.whole & (array != np.rint(array))))
    else:
        suspects = range(len(values))
    for index in suspects:
        with inside(str(index)):
            cell.check(values[index])
    array = array.astype(float, copy=False)
    array.flags.writeable = False
    return array
