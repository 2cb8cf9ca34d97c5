from dataclasses import dataclass
from typing import Annotated, Any

from estimation.distributions.base import Family
from estimation.distributions.mixture import Component
from estimation.errors import InputError
from estimation.fields import Field, Several, as_mapping


@dataclass(frozen=True)
class _Summary(Field):
    def check(self, value: Any) -> dict[str, Any]:
        return dict(as_mapping(value, self.label))


@dataclass(frozen=True)
class _Earlier(Component):
    def check(self, value: Any) -> Family:
        if self.family_of(value) == "updated":
            raise InputError("List all the earlier data here, under the first prior.")
        return super().check(value)


@dataclass(frozen=True)
class Updated(Family):
    """An earlier posterior that has no family of its own: its prior, and the data that it saw."""

    prior: Annotated[Family, _Earlier("The earlier prior")]
    data: Annotated[tuple[dict[str, Any], ...], Several("Data", entry=_Summary("Data"), most=20)]

    family = "updated"
    title = "Earlier posterior"

    def __str__(self) -> str:
        return f"{self.prior} after earlier data"
