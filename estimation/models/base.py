"""What a model is: a small summary of the data, with the likelihood that goes with it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from scipy import special

from estimation.distributions import Continuous, Discrete, Distribution, Family, Flat, Improper
from estimation.errors import InputError
from estimation.fields import LARGEST, Number, Validated, count, fields_of
from estimation.models.rows import Rows
from estimation.numerics import Array, Interval, Numbers

# What one cell of data can hold.
OUTCOME = Number("An outcome", "0 or 1, yes or no", 0, 1, whole=True)
LABEL = Number("A category", "its place among the labels, from 0", 0, 999, whole=True)
COUNT = count("A count", "a whole number")
AMOUNT = Number("An amount", "a number that is not negative", low=0)
MEASUREMENT = Number("A measurement", "any number")

# A belief is averaged over at these normal scores, which reach far into its tails.
_SCORES = np.linspace(-6, 6, 25)
_SCORE_WEIGHTS = special.softmax(-(_SCORES**2) / 2)


class DerivationLine(NamedTuple):
    """One line of a derivation. In `formula`, ^{…} is raised, _{…} lowered, {…}/{…} a fraction."""

    title: str
    formula: str


@dataclass(frozen=True)
class Model(Validated, ABC):
    rows: Rows | None = field(default=None, kw_only=True, compare=False, repr=False)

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
    counted: ClassVar[tuple[str, ...]] = ()  # the fields that a teacher can give other names
    ranked_as: ClassVar[Mapping[str, str]] = {}  # by goal, if not by the parameter's own name

    has_one_parameter: ClassVar[bool] = False  # then a prior of any shape will do
    has_categories: ClassVar[bool] = False  # the parameters are shares that the user names
    has_unknown_variance: ClassVar[bool] = False  # it is the second parameter
    has_real_zero: ClassVar[bool] = True  # the first parameter is never negative
    can_be_ranked: ClassVar[bool] = True  # groups are better or worse by their first parameter
    can_be_dispersed: ClassVar[bool] = False  # `dispersion` is a field
    about_waits: ClassVar[bool] = False  # a row is a waiting time
    value_limits: ClassVar[Interval] = (0.0, LARGEST)  # of a row, for one trial or unit
    main_chart: ClassVar[Literal["curves", "categories", "joint"]]

    _internal = (
        *("counted", "ranked_as"),
        *("about", "about_waits", "can_be_dispersed", "can_be_ranked", "caveats"),
        *("confidence_method", "conjugate", "contradiction", "default_prior", "default_prior_for"),
        *("draw_statistic", "effective", "flat", "has_categories", "has_one_parameter"),
        *("has_real_zero", "has_unknown_variance", "jeffreys", "kind", "layouts"),
        *("likelihood_steps", "limits", "log_area", "log_evidence", "log_overlap", "main_chart"),
        *("natural_scale", "needs", "of_values", "parameter", "plus", "prior_worth", "residuals"),
        *("row_cdf", "rows", "scaled_likelihood", "scales", "settings", "simulate", "squares"),
        *("statistic", "statistic_falls", "statistic_kind", "statistic_name", "suggested_prior"),
        *("symbol", "telling_rows", "title", "typical", "unit", "unit_is_whole", "update"),
        *("update_steps", "vague_prior", "value_limits", "with_rows", "with_statistic", "worth"),
    )

    @classmethod
    def from_values(cls, values: Any, *, lines: Any = None, **others: Any) -> Self:
        """Summarise single observations, and keep them for the model check.

        `others` are the model's settings (`sigma`, `labels`) and further columns (`trials`,
        `exposure`, `event`, or `count` for how often each row occurred). `dispersion` is worked
        out from the rows unless it is given. `lines` number the rows as their file does.

        >>> from estimation import Poisson
        >>> Poisson.from_values([3, 0], exposure=[2, 1]).estimates
        (1.0,)
        """
        others = {name: given for name, given in others.items() if given is not None}
        names = (*cls.settings, *["dispersion"] * cls.can_be_dispersed)
        fields = {name: others.pop(name) for name in names if name in others}
        roles = {"value", *others} - {"count"}
        layout = next((each for each in cls.layouts if each.keys() == roles), None)
        if layout is None:
            raise InputError(f"The {cls.name} model takes no {' or '.join(others)}.")
        cells = {**layout, "count": COUNT} if "count" in others else layout
        return cls._of_rows(Rows.checked({"value": values, **others}, cells, lines), fields)

    @classmethod
    def _of_rows(cls, rows: Rows, fields: dict[str, Any]) -> Self:
        model = replace(cls.from_dict(cls._tally(rows, fields) | fields), rows=rows)
        if (measured := model._measure_dispersion()) == rows.dispersion == 1:
            return model
        model = replace(model, rows=replace(rows, dispersion=measured))
        return model if "dispersion" in fields else model.with_fields(dispersion=measured)

    def _measure_dispersion(self) -> float:
        return 1.0

    @classmethod
    def default_prior_for(cls, groups: Sequence["Model"]) -> Family:
        """The prior for these groups' data when none is stated."""
        return cls.default_prior

    @property
    def values(self) -> Array | None:
        """The single observations in their order, where they are known and say all there is."""
        rows = self.rows
        return rows.value if rows and not rows.columns and rows.count is None else None

    @property
    def dispersion(self) -> float:
        """What the totals are divided by, because the rows vary more than the model allows."""
        return 1.0

    @property
    def measured_dispersion(self) -> float:
        """The dispersion that the rows show: 1 if they fit the model, or are not at hand."""
        return self.rows.dispersion if self.rows else 1.0

    @property
    def effective(self) -> Self:
        """Data that fit the model and tell as much as these: the totals over the dispersion."""
        return self

    @property
    def contradiction(self) -> str | None:
        """A sentence, if the data contradict something that the model takes as known."""
        return None

    def with_fields(self, **fields: Any) -> Self:
        """The same observations under other settings, or with another `dispersion`."""
        return replace(self.from_dict(self.to_dict() | fields), rows=self.rows)

    def with_rows(self, rows: Rows) -> Self:
        """Other rows, known to be valid. The dispersion is worked out anew, unless it was set."""
        was_set = self.dispersion != self.measured_dispersion
        return self._of_rows(
            rows,
            self._settings() | {"dispersion": self.dispersion} if was_set else self._settings(),
        )

    def of_values(self, values: Array) -> Self:
        """Other observations, known to be valid, under the same settings and dispersion."""
        kept = (
            {"dispersion": self.dispersion if len(values) else 1} if self.can_be_dispersed else {}
        )
        return self._of_rows(Rows(values), self._settings() | kept)

    def capped(self, low: float | None = None, high: float | None = None) -> Self:
        """The same rows, with values below `low` or above `high` moved to those bounds.

        For rows with their own trials or exposure, the bounds are for one trial or unit.

        >>> from estimation import Poisson
        >>> Poisson.from_values([2, 3, 900]).capped(high=4).events
        9
        """
        if not self.size:
            return self
        rows = self.rows
        if rows is None or self.has_categories:
            raise InputError("A cap needs single rows of counts, times or measurements.")
        bottom, top = (
            end if bound is None else replace(MEASUREMENT, label="A cap").check(bound)
            for bound, end in zip((low, high), self.value_limits, strict=True)
        )
        if not self.value_limits[0] <= bottom <= top <= self.value_limits[1]:
            raise InputError(
                "A cap must be a value that a row could have, and not below the floor."
            )
        sizes = 1.0 if rows.sizes is None else rows.sizes
        moved = np.clip(rows.value, bottom * sizes, top * sizes)
        moved = np.rint(moved) if self.layouts[-1]["value"].whole else moved
        changed = rows.capped + int(rows.total(moved != rows.value))
        return self.with_rows(replace(rows, value=moved, capped=changed))

    @property
    def telling_rows(self) -> Rows | None:
        """The rows that saw anything, if they could tell against the model."""
        rows = self.rows
        if rows is None or not self.size:
            return None
        return rows.where(rows.times > 0 if rows.sizes is None else rows.times * rows.sizes > 0)

    def residuals(self, rows: Rows) -> Array:
        """What each row adds to the estimate of the first parameter, times `size`."""
        return rows.value - (self.estimates[0] or 0) * (1 if rows.sizes is None else rows.sizes)

    def row_cdf(self, value: Array, size: Array, belief: Any) -> Array:
        """The probability of at most `value` in one row with this many trials or this exposure."""
        raise InputError(f"Rows cannot tell against the {self.name} model.")

    def _settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.settings}

    def plus(self, other: Self) -> Self:
        """Both sets of data together."""
        together = self.from_dict(self.to_dict() | self._pooled(other))
        if self.values is None or other.values is None:
            return together
        return together.of_values(np.concatenate([self.values, other.values]))

    def _pooled(self, other: Self) -> dict[str, Any]:
        names = (name for name in fields_of(type(self)) if name not in self.settings)
        return {name: np.add(getattr(self, name), getattr(other, name)).tolist() for name in names}

    @classmethod
    @abstractmethod
    def _tally(cls, rows: Rows, settings: Mapping[str, Any]) -> dict[str, Any]:
        """The fields that checked rows add up to."""

    @property
    @abstractmethod
    def parameters(self) -> tuple[str, ...]: ...

    @abstractmethod
    def limits(self, index: int = 0) -> Interval:
        """The range of one parameter."""

    def scales(self, index: int = 0) -> tuple[str, ...]:
        """The other scales on which one parameter can be read."""
        return ()

    def about(self, index: int = 0) -> "OneParameter":
        """What the data say of one parameter, as a model of that one alone."""
        raise InputError(f"The {self.name} model has more than one parameter.")

    @property
    def scaled_likelihood(self) -> Continuous | None:
        """The likelihood scaled to unit area, if there are data and it has one parameter."""
        return None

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
        return [self.contradiction] if self.contradiction else []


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
    has_one_parameter = True
    main_chart = "curves"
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
    def statistic(self) -> Statistic:
        """That of the `effective` data."""

    @abstractmethod
    def with_statistic(self, statistic: float, observations: float) -> Self:
        """Data with this statistic, and a dispersion of 1."""

    @abstractmethod
    def draw_statistic(
        self, parameters: Array, observations: float, random: np.random.Generator
    ) -> Array:
        """One statistic for each value of the parameter, at a dispersion of 1."""

    def row_cdf(self, value: Array, size: Array, belief: Distribution) -> Array:
        if isinstance(belief, Discrete) and len(belief.values) <= len(_SCORES):
            places, weights = belief.possible
        else:
            places, weights = np.asarray(belief.quantile(special.ndtr(_SCORES))), _SCORE_WEIGHTS
        return np.asarray(self._row_cdf(value[..., None], size[..., None], places) @ weights)

    @abstractmethod
    def _row_cdf(self, value: Array, size: Array, parameter: Array) -> Numbers: ...

    @abstractmethod
    def natural_scale(self, parameter: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        """How the parameter stretches against its log-odds, its log or itself.

        The stretch, its derivative, and the stretch over one `unit`'s information on that scale.
        """

    def typical(self, parameter: float, observations: float) -> float:
        """The statistic's mean at a value of the parameter."""
        return parameter * observations

    @abstractmethod
    def vague_prior(self, mean: float, sd: float) -> Family:
        """A conjugate prior much wider than one with this mean and sd."""

    @property
    def parameters(self) -> tuple[str, ...]:
        return (self.parameter,)

    def limits(self, index: int = 0) -> Interval:
        return self.support

    def about(self, index: int = 0) -> Self:
        return self

    @property
    def scaled_likelihood(self) -> Continuous | None:
        return self.likelihood if self.size else None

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
