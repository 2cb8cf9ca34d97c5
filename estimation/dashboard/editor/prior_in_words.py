"""A prior stated in plain words, while that statement is being edited."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

from estimation.charts.frames import padded
from estimation.dashboard import widgets
from estimation.dashboard.runtime.elements import Child
from estimation.dashboard.widgets.entries import Context, Entries, Entry
from estimation.distributions import Family
from estimation.errors import InputError
from estimation.fields import Number, Percentage, Several, location
from estimation.formatting import counted, level_percent, plain
from estimation.inference.priors import elicitation
from estimation.inference.update import effective_prior
from estimation.models import Model
from estimation.numerics import Interval

_WAYS = {"fields": "Numbers", "average": "Average", "range": "Range"}
_SHARE = Number("Share", "Relative to the others.", low=0)
_SHARES = Several("Shares", entry=_SHARE, fewest=2, most=1000)
_FIELDS = {
    "sure": Percentage(**vars(elicitation.SURE)),
    "from": location("From"),
    "to": location("To"),
    "average": location("Average"),
    "worth": replace(elicitation.WORTH, span=(0.5, 1000)),
}


def ways_for(family: type[Family], data: Model) -> dict[str, str]:
    if data.has_categories and family is data.conjugate:
        return {way: _WAYS[way] for way in ("fields", "average")}
    return _WAYS if elicitation.can_state(family) else {}


@dataclass(frozen=True)
class PriorInWords:
    """Starts as a description of `prior`, which stays as it is until something is changed."""

    way: str
    prior: Family
    entries: Mapping[str, Any]  # each an Entry or Entries
    span: Interval | None = None  # of the sliders, once a typed value has set its scale
    problem: str = ""

    @classmethod
    def of(cls, way: str, prior: Family, data: Model) -> Self:
        effective: Any = effective_prior(prior, data)
        entries: dict[str, Entry | Entries]
        if way == "range":
            low, high = effective.equal_tailed(0.9)
            entries = {"sure": Entry(0.9), "from": Entry(low), "to": Entry(high)}
            return cls(way, prior, entries, _span(entries))
        average: Entry | Entries
        if data.has_categories:
            average = Entries.of([each.mean for each in effective.marginals])
        else:
            average = Entry(effective.mean if math.isfinite(effective.mean) else effective.median)
        entries = {"average": average, "worth": Entry(elicitation.worth(data, prior) or 1)}
        return cls(way, prior, entries, _span(entries))

    def _with(self, name: str, entry: Entry | Entries, data: Model) -> Self:
        entries = {**self.entries, name: entry}
        values = {key: each.value for key, each in entries.items()}
        words = replace(self, entries=entries, problem="")
        if entry.text and not entry.problem:
            unscaled = {
                key: Entry(values[key], each.text, each.problem)
                for key, each in entries.items()
                if key in ("from", "to")
            }
            words = replace(words, entries=entries | unscaled, span=_span(entries))
        try:
            if self.way == "range":
                ends = values["from"], values["to"]
                prior = elicitation.prior_between(data, *ends, values["sure"], self.prior)
            else:
                prior = elicitation.prior_worth(
                    data, values["average"], values["worth"], self.prior
                )
        except InputError as error:
            return replace(words, problem=error.message)
        return replace(words, prior=prior)

    def check(self) -> None:
        for entry in self.entries.values():
            try:
                entry.read()
            except InputError:
                raise InputError("", "words") from None  # the entry shows its own message
        if self.problem:
            raise InputError(self.problem)

    def controls(
        self,
        path: str,
        put: Callable[[Self], object],
        context: Context,
        data: Model,
        labels: Sequence[str],
    ) -> Child:
        def put_entry(name: str, entry: Entry | Entries) -> object:
            return put(self._with(name, entry, data))

        wide = context.span[1] - context.span[0]
        close = self.span if self.span and self.span[1] - self.span[0] < wide / 4 else None
        controls = []
        for name, entry in self.entries.items():
            place, change = f"{path}.{name}", partial(put_entry, name)
            if isinstance(entry, Entries):
                controls.append(entry.control(place, _SHARES, change, context, labels))
            else:
                span = close if _FIELDS[name].scale == "location" else None
                controls.append(entry.control(place, _FIELDS[name], change, context, span=span))
        values = {name: entry.value for name, entry in self.entries.items()}
        if self.way == "range":
            ends = " to ".join(plain(values[end], 4) for end in ("from", "to"))
            said = f"{level_percent(values['sure'])} sure of {ends}"
        else:
            said = f"This on average, worth {counted(values['worth'], *data.unit)}"
        return [controls, None if self.problem else widgets.hint(f"{said}: {self.prior}.")]


def _span(entries: Mapping[str, Any]) -> Interval | None:
    """Around the stated values, on their own scale."""
    places = [entries[key].value for key in ("from", "to", "average") if key in entries]
    if isinstance(places[0], list):
        return None
    return padded((min(places), max(places)), 2, (0 if min(places) > 0 else -math.inf, math.inf))
