"""Controls made from a model's or a family's description of its own fields."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from estimation.dashboard.runtime.elements import Element
from estimation.dashboard.widgets.entries import Context, Entries, Entry
from estimation.errors import inside
from estimation.fields import Number, Several, defaults_of, fields_of


class Form:
    """The numbers and lists of numbers among the `names` of a described class."""

    def __init__(self, described: Any, values: Mapping[str, Any], names: Iterable[str]) -> None:
        self.entries: dict[str, Entry | Entries] = {}
        for name in names:
            field = fields_of(described)[name]
            if isinstance(field, Number):
                optional = defaults_of(described).get(name, 0) is None
                self.entries[name] = Entry(field, values.get(name), optional=optional)
            elif isinstance(field, Several) and isinstance(field.entry, Number):
                self.entries[name] = Entries(field, values[name])

    @property
    def lists(self) -> list[Entries]:
        return [entry for entry in self.entries.values() if isinstance(entry, Entries)]

    def set(self, values: Mapping[str, Any]) -> None:
        for name, entry in self.entries.items():
            entry.set(values.get(name))  # type: ignore[arg-type]

    def read(self, path: str = "") -> dict[str, Any]:
        values = {}
        for name, entry in self.entries.items():
            with inside(f"{path}.{name}".strip(".")):
                values[name] = entry.read()
        return values

    def controls(self, path: str, context: Context, labels: Sequence[str] = ()) -> list[Element]:
        controls = []
        for name, entry in self.entries.items():
            place = f"{path}.{name}".strip(".")
            if isinstance(entry, Entries):
                controls.append(entry.control(place, context, labels))
                continue
            cap = self.entries.get(entry.field.at_most)
            capped = [
                other.value
                for other in self.entries.values()
                if isinstance(other, Entry) and other.field.at_most == name
            ]
            ceiling = cap.value if isinstance(cap, Entry) else math.inf
            floor = max(capped, default=-math.inf)
            controls.append(entry.control(place, context, floor=floor, ceiling=ceiling))
        return controls
