"""A fit on another scale."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from estimation.distributions import Dirichlet, Distribution
from estimation.distributions import scales as forms
from estimation.distributions.share_difference import ShareDifference
from estimation.distributions.transformed import transformed
from estimation.errors import InputError
from estimation.fields import Choice, positive
from estimation.inference.estimate import Estimate
from estimation.inference.questions import classical
from estimation.inference.questions.quantity import Quantity, Source, position
from estimation.models import Model
from estimation.numerics import Interval, Numbers
from estimation.wording import scales as words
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


def scales_for(data: Model, index: int) -> tuple[str, ...]:
    return data.scales(index) + ("difference",) * data.has_categories


class _Percentages(Estimate):
    def show(self, value: float | None) -> str:
        return words.in_percent(value, self.width)

    def show_mle(self) -> str:
        return self.show(self.mle)

    def show_interval(self, interval: Interval | None) -> str:
        return " to ".join(map(self.show, dict.fromkeys(interval or [None])))


class Derived(Quantity, Tabular):
    """A fit on another scale, with its `prior`, `posterior`, `mle` and `map` there."""

    _internal: ClassVar[Sequence[str]] = ("carried",)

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

    def carried(self) -> Estimate | None:
        """The estimates on the parameter's own scale, converted to this one."""
        if not self.form or not self.posterior:
            return None
        pieces = sorted(map(self.form.span, self.source.estimate(self.index).hdi or []))
        return replace(self._estimate, map=self.carried_map, hdi=pieces or None)

    @cached_property
    def _estimate(self) -> Estimate:
        mle, confidence = self._classical
        known: dict[str, Any] = {"name": self.name, "mle": mle, "confidence": confidence}
        kind = _Percentages if self.scale in words.IN_PERCENT else Estimate
        if self.posterior is None:
            return kind(**known)
        return kind.of(self.posterior, self.level, map=self.map, **known)  # type: ignore[arg-type]

    def estimate(self) -> Estimate:
        """Every estimate on this scale."""
        return self._estimate

    @property
    def notes(self) -> list[str]:
        """What carries over to this scale, and what moves."""
        if self.posterior is None:
            return self.source.notes[:1]
        return words.notes(self.scale, self._estimate, self.carried_map)

    @property
    def peak_name(self) -> str:
        return "MAP"

    def to_dict(self) -> dict[str, Any]:
        """The result as strict JSON."""
        return {"scale": self.scale, **self._estimate.to_dict(), "notes": self.notes}

    def sheets(self) -> list[Sheet]:
        carried = self.carried()
        notes = [*self.notes, *([words.converted(carried, self.level)] if carried else [])]
        return [words.sheet(self.source.name, self._estimate, self.level, notes)]


class _Rescaled(Derived):
    form: forms.Scale

    def __init__(self, source: Source, scale: str, index: int, time: float) -> None:
        super().__init__(source, scale, index, time)
        self._time = time
        self.form = _FIXED.get(scale) or forms.Survival(time)
        is_category = source.data.has_categories
        self.name = words.name(scale, self.name, is_category=is_category, time=time, other="")
        posterior = source.marginal(index)
        self.posterior = posterior and transformed(posterior, self.form)

    def _of(self, source: Source) -> Quantity:
        return derive(source, self.scale, self.index, time=self._time)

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
    _is_rescaling = False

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
        self._other = other
        counts = data.counts[index], data.counts[other], data.size
        self._profile = classical.Profile(*counts) if data.size else None

    def _of(self, source: Source) -> Quantity:
        return derive(source, self.scale, self.index, versus=self._other)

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
