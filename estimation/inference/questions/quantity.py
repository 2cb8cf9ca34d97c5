"""The one number that a question is about: a parameter, or something derived from it."""

import math
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from estimation.distributions import Continuous, Dirichlet, Distribution
from estimation.distributions import scales as forms
from estimation.distributions.share_difference import ShareDifference
from estimation.distributions.transformed import transformed
from estimation.errors import InputError, quoted
from estimation.fields import Choice, Curated, positive
from estimation.inference.estimate import Estimate
from estimation.inference.questions import classical
from estimation.models import Model
from estimation.numerics import Interval, Numbers
from estimation.wording import scales as words
from estimation.wording.result import Result
from estimation.wording.sheet import Sheet, Tabular

_FIXED = {
    "odds": forms.Odds(),
    "log_odds": forms.LogOdds(),
    "efficacy": forms.Efficacy(),
    "mean_time": forms.Reciprocal(),
    "log": forms.Log(),
    "sd": forms.SquareRoot(),
}
SCALES = (*_FIXED, "survival", "difference")
TIME = positive("Time", "How long nothing must happen for, in the units of the exposure.")

Belief = Distribution | ShareDifference


class Source(Result, Protocol):
    """A fit."""

    def marginal(self, index: int = 0) -> Distribution | None: ...
    def prior_marginal(self, index: int = 0) -> Distribution | None: ...


def scales_for(data: Model, index: int) -> tuple[str, ...]:
    return data.scales(index) + ("difference",) * data.has_categories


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

    _internal = ("source", "index", "limits", "tails", "log_likelihood", "log_ratio", "subject")

    def __init__(self, source: Source, index: int | str) -> None:
        self.source, self.index = source, position(source.data, index)
        self.level = source.level
        self.name = source.data.parameters[self.index]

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

    def tails(self, value: float) -> tuple[float, float] | None:
        return classical.tails(self.source.data, self.index, value)

    def log_likelihood(self, values: Numbers) -> Numbers:
        """Less a constant, and with any other parameter at its best."""
        data: Any = self.source.data
        if not data.has_unknown_variance:
            return data.about(self.index).log_likelihood(values)
        return data.log_likelihood(data.mean, values)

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


class Derived(Quantity, Tabular):
    """A fit on another scale, with its `prior`, `posterior`, `mle` and `map` there."""

    _internal = ("formula", "sheets", "sentence", "form")
    form: forms.Scale | None = None

    def __init__(self, source: Source, scale: str, index: int | str, time: float = 1) -> None:
        super().__init__(source, index)
        self.scale, self.formula = scale, words.formula(scale, time)

    @property
    def subject(self) -> str:
        return self.name

    @property
    def mle(self) -> float | None:
        """The maximum-likelihood estimate; None if it is infinite or there is none."""
        return self._classical[0]

    @property
    def _classical(self) -> tuple[float | None, Interval | None]:
        raise NotImplementedError

    @cached_property
    def map(self) -> float | None:
        """The peak of the posterior on this scale, if it has just one."""
        return self.posterior.mode if self.posterior else None

    @property
    def carried_map(self) -> float | None:
        """The peak on the parameter's own scale, converted to this one."""
        return None

    @cached_property
    def _estimate(self) -> Estimate:
        mle, confidence = self._classical
        known: dict[str, Any] = {"name": self.name, "mle": mle, "confidence": confidence}
        if self.posterior is None:
            return Estimate(**known)
        return Estimate.of(self.posterior, self.level, map=self.map, **known)  # type: ignore[arg-type]

    def estimate(self) -> Estimate:
        """Every estimate on this scale."""
        return self._estimate

    @property
    def notes(self) -> list[str]:
        """What carries over to this scale, and what moves."""
        if self.posterior is None:
            return self.source.notes[:1]
        return words.notes(self.scale, self._estimate, self.carried_map)

    def sentence(self, interval: str) -> str:
        if self.posterior is None:
            return self.notes[0]
        return words.sentence(self._estimate, self.level, interval)

    def to_dict(self) -> dict[str, Any]:
        """The result as strict JSON."""
        return {"scale": self.scale, **self._estimate.to_dict(), "notes": self.notes}

    def sheets(self) -> list[Sheet]:
        return [words.sheet(self.source.name, self._estimate, self.level, self.notes)]


class _Rescaled(Derived):
    form: forms.Scale

    def __init__(self, source: Source, scale: str, index: int, time: float) -> None:
        super().__init__(source, scale, index, time)
        self.form = _FIXED.get(scale) or forms.Survival(time)
        is_category = source.data.has_categories
        self.name = words.name(scale, self.name, is_category=is_category, time=time, other="")
        posterior = source.marginal(index)
        self.posterior = posterior and transformed(posterior, self.form)

    @property
    def limits(self) -> Interval:
        return self.form.span(super().limits)

    @cached_property
    def prior(self) -> Distribution | None:
        """None if it is improper, or gives weight to a value that is infinite on this scale."""
        prior = self.source.prior_marginal(self.index)
        try:
            return prior and transformed(prior, self.form)
        except InputError:
            return None

    def _converted(self, value: float | None) -> float | None:
        moved = math.nan if value is None else float(self.form.forward(value))
        return moved if math.isfinite(moved) else None

    @property
    def _classical(self) -> tuple[float | None, Interval | None]:
        data = self.source.data
        ends = data.confidence(self.level, self.index)
        ends = ends and self.form.span(ends)
        finite = ends if ends and math.isfinite(ends[1] - ends[0]) else None
        return self._converted(data.estimates[self.index]), finite

    @property
    def carried_map(self) -> float | None:
        own = self.source.marginal(self.index)
        return self._converted(own.mode if own else None)

    def tails(self, value: float) -> tuple[float, float] | None:
        found = super().tails(float(self.form.parameter(value)))
        return found if not found or self.form.rising else (found[1], found[0])

    def log_likelihood(self, values: Numbers) -> Numbers:
        with np.errstate(all="ignore"):
            return super().log_likelihood(self.form.parameter(values))

    def log_ratio(self, value: float) -> float:
        return super().log_ratio(float(self.form.parameter(value)))


class _Lead(Derived):
    def __init__(self, source: Source, index: int, other: int) -> None:
        super().__init__(source, "difference", index)
        if index == other:
            raise InputError("Choose two different categories.")
        data: Any = source.data
        rival = data.parameters[other]
        self.name = words.name(self.scale, self.name, is_category=True, time=1, other=rival)
        self.prior, self.posterior = (
            _lead(belief, index, other) for belief in (source.prior, source.posterior)
        )
        counts = data.counts[index], data.counts[other], data.size
        self._profile = classical.Profile(*counts) if data.size else None

    @property
    def limits(self) -> Interval:
        return -1.0, 1.0

    @property
    def _classical(self) -> tuple[float | None, Interval | None]:
        profile = self._profile
        return (profile.mle, profile.confidence(self.level)) if profile else (None, None)

    def tails(self, value: float) -> tuple[float, float] | None:
        return self._profile.tails(value) if self._profile else None

    def log_likelihood(self, values: Numbers) -> Numbers:
        return self._profile.log_likelihood(values) if self._profile else 0 * values

    def log_ratio(self, value: float) -> float:
        after, before = (each.pdf(value) if each else 0 for each in (self.posterior, self.prior))  # type: ignore[union-attr]
        return math.log(after / before) if after and 0 < before < 1e20 else math.nan


def _lead(belief: object, index: int, other: int) -> ShareDifference:
    assert isinstance(belief, Dirichlet)
    rest = math.fsum(each for place, each in enumerate(belief.alpha) if place not in (index, other))
    return ShareDifference(belief.alpha[index], belief.alpha[other], rest)


def derive(
    source: Source,
    scale: str,
    index: int | str | None = None,
    *,
    time: float | None = None,
    versus: int | str | None = None,
) -> Derived:
    """With no `index`, it is of the first parameter that has this scale."""
    data = source.data
    places = range(len(data.parameters)) if index is None else [position(data, index)]
    offered = {each: place for place in reversed(places) for each in scales_for(data, place)}
    if not offered:
        raise InputError(f"The {data.parameters[places[0]]} has no other scale.")
    place = offered[Choice("The scale", options=tuple(offered)).check(scale)]
    if scale == "difference":
        return _Lead(source, place, int(place == 0) if versus is None else position(data, versus))
    if scale == "survival" and time is None:
        raise InputError("Survival needs a time.")
    return _Rescaled(source, scale, place, 1 if time is None else TIME.check(time))


def quantity_of(result: Source | Quantity, index: int | str) -> Quantity:
    if isinstance(result, Quantity):
        return result
    if not hasattr(result, "prior_marginal"):
        raise InputError("Give the result of `fit`, or one of an analysis's `groups`.")
    return Quantity(result, index)
