"""The one number that a question is about: a parameter, or something derived from it."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, Protocol

import numpy as np

from estimation.distributions import Continuous, Distribution
from estimation.distributions import scales as forms
from estimation.distributions.share_difference import ShareDifference
from estimation.errors import InputError, quoted
from estimation.fields import Curated
from estimation.inference.estimate import Estimate
from estimation.inference.questions import classical
from estimation.models import Model
from estimation.numerics import Interval, Numbers
from estimation.wording import scales as words
from estimation.wording.result import Result, peak_name

Belief = Distribution | ShareDifference


class Source(Result, Protocol):
    """A fit."""

    def estimate(self, index: int = 0) -> Estimate: ...
    def marginal(self, index: int = 0) -> Distribution | None: ...
    def prior_marginal(self, index: int = 0) -> Distribution | None: ...


def position(data: Model, parameter: int | str) -> int:
    """Of a parameter or a category, given by its name or its position."""
    for index, name in enumerate(data.parameters):
        if parameter in (index, name):
            return index
    raise InputError(
        f"There is no {quoted(parameter)} among: {', '.join(data.parameters[:12])}. "
        "Positions count from 0."
    )


class Quantity(Curated):
    """A parameter on its own scale."""

    _internal: ClassVar[Sequence[str]] = (
        *("convert", "form", "index", "formula", "limits", "log_likelihood", "log_ratio"),
        *("of_others", "peak_name", "rising", "sentence", "source", "subject", "tails"),
    )
    form: forms.Scale | None = None
    scale = formula = ""
    _is_rescaling = True  # each value of the parameter gives one of this, and the reverse

    def __init__(self, source: Source, index: int | str) -> None:
        self.source, self.index = source, position(source.data, index)
        self.level = source.level
        self.name = source.terms.parameter_of(source.data, self.index)

    @property
    def subject(self) -> str:
        """Its name in the middle of a sentence."""
        return words.parameter(self.name, is_category=self.source.data.has_categories)

    @property
    def limits(self) -> Interval:
        return self.source.data.limits(self.index)

    @cached_property
    def posterior(self) -> Belief | None:
        """None if it is improper."""
        return self.source.marginal(self.index)

    @cached_property
    def prior(self) -> Belief | None:
        """None if it is improper."""
        return self.source.prior_marginal(self.index)

    def estimate(self) -> Estimate:
        """Every estimate on this scale."""
        return self.source.estimate(self.index)

    @property
    def peak_name(self) -> str:
        return peak_name(self.source)

    def sentence(self, interval: str) -> str:
        if self.posterior is None:
            return self.source.notes[0]
        return words.sentence(replace(self.estimate(), name=self.subject), self.level, interval)

    def of_others(self, sources: Iterable[Source]) -> list["Quantity"]:
        """The same quantity of those other fits that have it."""
        found = []
        for source in sources:
            with suppress(InputError):
                found.append(self._of(source))
        return found

    def _of(self, source: Source) -> "Quantity":
        return Quantity(source, self.index)

    @property
    def rising(self) -> bool:
        return self.form.rising if self.form else True

    def convert(self, value: float, origin: "Quantity") -> float:
        """A value of another quantity, as one of this; NaN if it does not fix one."""
        if origin.index != self.index or not (self._is_rescaling and origin._is_rescaling):
            return math.nan
        value = origin.form.parameter(value) if origin.form else value
        return float(self.form.forward(value) if self.form else value)

    def tails(self, value: float) -> tuple[float, float] | None:
        return classical.tails(self.source.data, self.index, value)

    def log_likelihood(self, values: Numbers) -> Numbers:
        """Less a constant, and with any other parameter at its best."""
        data: Any = self.source.data
        if not data.has_unknown_variance:
            return data.about(self.index).log_likelihood(values)
        if self.index:
            return data.log_likelihood(data.mean, values)
        return -data.n / 2 * np.log(data.squares + data.n * (values - data.mean) ** 2)

    def log_ratio(self, value: float) -> float:
        """The log probability of the data at this value, over that under the whole prior."""
        prior: Any = self.source.prior_marginal(self.index)
        posterior: Any = self.source.marginal(self.index)
        data = self.source.data
        if not data.size:
            return 0.0
        if data.has_unknown_variance:
            return float(posterior.logpdf(value)) - float(prior.logpdf(value))
        # Bayes' rule at a point among the mass, as the prior may be 0 or infinite at the value.
        among = posterior.bulk[0] if isinstance(posterior, Continuous) else posterior.modes[0]
        if isinstance(posterior, Continuous) and (posterior.lumps or among in posterior.support):
            among = posterior.mean
        likelihood = data.about(self.index).likelihood
        rise = float(likelihood.logpdf(value)) - float(likelihood.logpdf(among))
        return rise + float(posterior.logpdf(among) - prior.logpdf(among))


def quantity_of(result: Source | Quantity, index: int | str) -> Quantity:
    if isinstance(result, Quantity):
        return result
    if not hasattr(result, "prior_marginal"):
        raise InputError("Give the result of `fit`, or one of an analysis's `groups`.")
    return Quantity(result, index)
