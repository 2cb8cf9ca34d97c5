"""What a model is: a small summary of the data, with the likelihood that goes with it."""

import math
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from scipy import special

from estimation.distributions import Continuous, Discrete, Distribution, Family, Flat, Improper
from estimation.errors import InputError
from estimation.fields import Number, count
from estimation.models.observed import Observed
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


class Model(Observed):
    title: ClassVar[str]
    conjugate: ClassVar[type[Family]]
    default_prior: ClassVar[Family] = Flat()
    confidence_method: ClassVar[str]
    unit: ClassVar[tuple[str, str]] = ("observation", "observations")  # what more data come in
    unit_is_whole: ClassVar[bool] = True
    counted: ClassVar[tuple[str, ...]] = ()  # the fields that a teacher can give other names
    ranked_as: ClassVar[Mapping[str, str]] = {}  # by goal, if not by the parameter's own name

    has_one_parameter: ClassVar[bool] = False  # then a prior of any shape will do
    has_unknown_variance: ClassVar[bool] = False  # it is the second parameter
    has_real_zero: ClassVar[bool] = True  # the first parameter is never negative
    can_be_ranked: ClassVar[bool] = True  # groups are better or worse by their first parameter
    about_waits: ClassVar[bool] = False  # a row is a waiting time
    main_chart: ClassVar[Literal["curves", "categories", "joint"]]

    _internal = (
        *("below_threshold", "counted", "listed_forecast", "log_forecast", "log_sampling"),
        "ranked_as",
        *("about", "about_waits", "can_be_dispersed", "can_be_ranked", "caveats"),
        *("confidence_method", "conjugate", "contradiction", "default_prior", "default_prior_for"),
        *("draw_statistic", "effective", "flat", "has_categories", "has_one_parameter"),
        *("has_real_zero", "has_unknown_variance", "jeffreys", "layouts"),
        *("likelihood_steps", "limits", "log_area", "log_evidence", "log_overlap", "main_chart"),
        *("natural_scale", "needs", "of_values", "parameter", "plus", "prior_worth", "residuals"),
        *("row_cdf", "rows", "scaled_likelihood", "scales", "settings", "simulate", "squares"),
        *("statistic", "statistic_falls", "statistic_kind", "statistic_name", "suggested_prior"),
        *("symbol", "telling_rows", "title", "typical", "unit", "unit_is_whole", "update"),
        *("update_steps", "vague_prior", "value_limits", "with_rows", "with_statistic", "worth"),
    )

    @classmethod
    def default_prior_for(cls, groups: Sequence["Model"]) -> Family:
        """The prior for these groups' data when none is stated."""
        return cls.default_prior

    @property
    def effective(self) -> Self:
        """Data that fit the model and tell as much as these: the totals over the dispersion."""
        return self

    @property
    def contradiction(self) -> str | None:
        """A sentence, if the data contradict something that the model takes as known."""
        return None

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

    @abstractmethod
    def log_sampling(self, statistics: Array, observations: float, parameter: Numbers) -> Numbers:
        """The log probability or density of possible statistics, at a dispersion of 1."""

    @abstractmethod
    def log_forecast(self, statistics: Array, observations: float, belief: Any) -> Numbers:
        """The same, with the parameter drawn from a belief of the conjugate family."""

    def listed_forecast(self, observations: float, belief: Any) -> Array | None:
        """The probability of every count from 0 under any belief, if that is quick to list."""
        return None

    def below_threshold(self, belief: Any, threshold: Any) -> float | None:
        """P(threshold's draw ≤ belief's) for two of the conjugate family, if it has a formula."""
        return None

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
