"""A prior stated in plain words, while that statement is being edited."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from estimation.dashboard import widgets
from estimation.dashboard.runtime.elements import Child
from estimation.dashboard.widgets.entries import Context, Entries, Entry
from estimation.distributions import Family
from estimation.errors import InputError
from estimation.fields import Number, Several, location
from estimation.formatting import counted, level_percent, plain
from estimation.inference.priors import elicitation
from estimation.inference.update import effective_prior
from estimation.models import Model

WAYS = {"fields": "Numbers", "average": "Average", "range": "Range"}
_SHARES = Several(
    "Shares", entry=Number("Share", "Relative to the others.", low=0), fewest=2, most=1000
)


def ways_for(family: type[Family], data: Model) -> dict[str, str]:
    if data.kind == "simplex" and family is data.conjugate:
        return {way: WAYS[way] for way in ("fields", "average")}
    return WAYS if elicitation.can_state(family) else {}


class Statement:
    """Starts as a description of `prior`, which stays as it is until something is changed."""

    def __init__(
        self, way: str, prior: Family, data: Model, adopt: Callable[[Family], object]
    ) -> None:
        self.way, self.problem = way, ""
        self._like, self._data, self._adopt = prior, data, adopt
        effective = effective_prior(prior, data)
        self.entries: dict[str, Any]
        if way == "range":
            low, high = effective.equal_tailed(0.9)
            self.entries = {
                "sure": Entry(elicitation.SURE, 0.9),
                "from": Entry(location("From"), low),
                "to": Entry(location("To"), high),
            }
        else:
            if data.kind == "simplex":
                average: Any = Entries(_SHARES, [each.mean for each in effective.marginals])
            else:
                mean = effective.mean if math.isfinite(effective.mean) else effective.median
                average = Entry(location("Average"), mean)
            worth = Entry(
                replace(elicitation.WORTH, span=(0.5, 1000)), elicitation.worth(data, prior) or 1
            )
            self.entries = {"average": average, "worth": worth}
        for entry in self.entries.values():
            entry.on_change = self._solve

    def _solve(self) -> None:
        values = {name: entry.value for name, entry in self.entries.items()}
        try:
            if self.way == "range":
                prior = elicitation.prior_between(
                    self._data, values["from"], values["to"], values["sure"], self._like
                )
            else:
                prior = elicitation.prior_worth(
                    self._data, values["average"], values["worth"], self._like
                )
        except InputError as error:
            self.problem = error.message
        else:
            self._like, self.problem = prior, ""
            self._adopt(prior)

    def check(self) -> None:
        for entry in self.entries.values():
            try:
                entry.read()
            except InputError:
                raise InputError("", "statement") from None  # the entry shows its own message
        if self.problem:
            raise InputError(self.problem)

    def controls(self, path: str, context: Context, data: Model, labels: Sequence[str]) -> Child:
        self._data = data
        controls = [
            entry.control(f"{path}.{name}", context, labels if isinstance(entry, Entries) else "")
            for name, entry in self.entries.items()
        ]
        values = {name: entry.value for name, entry in self.entries.items()}
        if self.way == "range":
            ends = " to ".join(plain(values[end], 4) for end in ("from", "to"))
            said = f"{level_percent(values['sure'])} sure of {ends}"
        else:
            said = f"This on average, worth {counted(values['worth'], *data.unit)}"
        return [controls, None if self.problem else widgets.hint(f"{said}: {self._like}.")]
