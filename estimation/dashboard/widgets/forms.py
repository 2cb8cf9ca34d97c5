"""Controls made from a model's or a family's description of its own fields."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

from estimation.dashboard.runtime.elements import Element
from estimation.dashboard.widgets.entries import Context, Entries, Entry
from estimation.dashboard.widgets.slider_scales import Scale, whole_numbers_past
from estimation.errors import inside
from estimation.fields import Number, Several, Validated, defaults_of, fields_of


@dataclass(frozen=True)
class Form:
    """Some of the numbers, and lists of numbers, among the fields of a class."""

    owner: type[Validated]
    entries: Mapping[str, Any]  # each an Entry or Entries

    @classmethod
    def of(cls, owner: type[Validated], values: Mapping[str, Any], names: Iterable[str]) -> Self:
        entries: dict[str, Entry | Entries] = {}
        for name in names:
            field = fields_of(owner)[name]
            if isinstance(field, Number):
                entries[name] = Entry(values.get(name))
            elif isinstance(field, Several) and isinstance(field.entry, Number):
                entries[name] = Entries.of(values[name])
        return cls(owner, entries)

    @property
    def values(self) -> dict[str, Any]:
        """The last that could be read."""
        return {name: entry.value for name, entry in self.entries.items()}

    def with_entries(self, **entries: Entry | Entries) -> Self:
        return replace(self, entries={**self.entries, **entries})

    def rearranged(self, sources: Sequence[int | None], filler: float | None = None) -> Self:
        lists = {name: each for name, each in self.entries.items() if isinstance(each, Entries)}
        return self.with_entries(
            **{name: each.rearranged(sources, filler) for name, each in lists.items()}
        )

    def read(self) -> dict[str, Any]:
        values = {}
        for name, entry in self.entries.items():
            with inside(name):
                values[name] = entry.read()
        return values

    def controls(
        self, path: str, put: Callable[[Self], object], context: Context, labels: Sequence[str] = ()
    ) -> list[Element]:
        def put_entry(name: str, entry: Entry | Entries) -> object:
            return put(self.with_entries(**{name: entry}))

        controls, capped = [], self._capped(path, context)
        for name, entry in self.entries.items():
            place, field = f"{path}.{name}".strip("."), fields_of(self.owner)[name]
            control = partial(entry.control, place, field, partial(put_entry, name), context)
            if isinstance(entry, Entries):
                controls.append(control(labels))
            else:
                optional = defaults_of(self.owner).get(name, 0) is None
                label = context.names.get(name, "")
                label = label[:1].upper() + label[1:]
                controls.append(control(label=label, optional=optional, **capped.get(name, {})))
        return controls

    def _capped(self, path: str, context: Context) -> dict[str, dict[str, Any]]:
        """A count and its cap stop at each other, and the count never sits to the cap's right."""
        fields = fields_of(self.owner)
        name = next((key for key in self.entries if getattr(fields[key], "at_most", "")), "")
        if not isinstance(field := fields.get(name), Number):
            return {}

        def scale(key: str, reach: float) -> Scale:
            held = self.entries[key].scale if context.dragged == f"{path}.{key}" else None
            return held or whole_numbers_past(reach, field)

        count, cap = self.entries[name].value, self.entries[field.at_most].value
        whole = scale(field.at_most, max(count, cap))
        # A rare count would be lost on the cap's scale.
        own = scale(name, 4 * count) if 4 * count < cap else None
        if context.dragged == f"{path}.{name}":
            own = self.entries[name].scale
        return {
            name: {"scale": own or whole, "limits": (0, cap)},
            field.at_most: {"scale": whole, "limits": (count, math.inf)},
        }
