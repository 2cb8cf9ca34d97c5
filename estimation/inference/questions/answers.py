"""Each question's answer in the same form, so that every way of showing it says the same."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from estimation.distributions.base import Univariate
from estimation.errors import InputError
from estimation.inference.fit import Fit
from estimation.inference.prediction.forecast import Forecast, predict
from estimation.inference.prediction.planning import expected_width, observations_needed
from estimation.numerics import Interval
from estimation.wording import questions as words
from estimation.wording.sheet import Sheet


class Answer(Protocol):
    def to_dict(self) -> dict[str, Any]: ...
    def sheets(self) -> list[Sheet]: ...


class Told(NamedTuple):
    """An answer that is a few figures and sentences."""

    group: str
    question: str
    figures: dict[str, Any]
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        return self.figures | {"notes": self.notes}

    def sheets(self) -> list[Sheet]:
        return [words.told(self.group, self.question, self.notes)]


def or_reason(group: str, question: str, ask: Callable[[], Answer]) -> Answer:
    """The answer, worked out in full; or in its place why there is none."""
    try:
        answer = ask()
        answer.to_dict()
    except InputError as error:
        return Told(group, question, {}, [error.message])
    return answer


def is_count(forecast: Univariate) -> bool:
    return isinstance(forecast, Forecast) and forecast.kind == "count"


def predicted(fit: Fit, amount: float, index: int, when: str, ends: Interval | None) -> Told:
    found = predict(fit, amount, index)
    forecast = found.prior if when == "before" else found.posterior
    if forecast is None:
        raise InputError(words.no_prediction(when))
    low, high = forecast.equal_tailed(fit.level)
    if not math.isfinite(high - low):
        raise InputError(words.TOO_SPREAD_OUT)
    what = words.future(found.statistic, amount, fit.data.unit)
    shown = words.show_future((low, high), is_count(forecast))
    figures: dict[str, Any] = {"observations": amount, "when": when, "equal_tailed": [low, high]}
    notes = [words.predicted(what, shown, fit.level, when)]
    for name, plugged in (("MLE", found.mle), ("MAP", found.map)):
        if plugged and when == "after":
            shown = words.show_future(plugged.equal_tailed(fit.level), is_count(forecast))
            notes.append(words.plugged_in(name, shown))
    if ends:
        below, figures["probability"], above = sides = forecast.split(*ends)
        figures |= {"below": below, "above": above}
        notes.append(words.chance_of_range(ends, sides))
    return Told(fit.name, "prediction", figures, notes)


def narrowed(fit: Fit, width: float, interval: str, index: int) -> Told:
    needed = observations_needed(fit, width, interval, index)
    sentence = words.for_width(needed, fit.data.unit, width, fit.level)
    now = words.width_now(expected_width(fit, 0, interval, index), fit.level)
    return Told(fit.name, "width", {"width": width, "needed": needed}, [f"{sentence} {now}"])
