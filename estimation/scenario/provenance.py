"""The table that a scenario's data came from: enough to read it again, and none of its rows."""

from typing import Any, Self

import msgspec

from estimation.errors import InputError


class Provenance(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """`layout` holds fields of a `tables.Layout`, and the next seven are a `Selection`'s."""

    file: str
    layout: dict[str, str | int | bool | tuple[str, ...]] = {}
    columns: dict[str, str | float | tuple[str, ...]] = {}
    group: str | None = None
    success: str | None = None
    each_row: bool = False
    where: tuple[tuple[str, str], ...] = ()
    blank_is_zero: bool | None = None
    all_events: bool = False
    # What the user has since made of the file's groups: a new name, or None for one removed.
    renamed: dict[str, str | None] = {}
    added: tuple[str, ...] = ()  # groups that are not from the file

    def __hash__(self) -> int:
        return hash(self.file)

    @property
    def metric(self) -> str | None:
        """The column of values; None if each group had its own."""
        value = self.columns.get("value")
        return value if isinstance(value, str) else None

    @property
    def splitting(self) -> tuple[object, ...]:
        """What decides the names of the groups."""
        return self.group, self.each_row, self.metric is None

    def edited(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)

    def renaming(self, old: str | None, new: str | None) -> Self:
        """After a group's change of name. From None it is added, and to None removed."""
        if old is None or old in self.added:
            others = (name for name in self.added if name != old)
            return self.edited(added=(*others, *([] if new is None else [new])))
        original = next((first for first, now in self.renamed.items() if now == old), old)
        renamed = self.renamed | {original: new}
        return self.edited(renamed={first: now for first, now in renamed.items() if first != now})

    @classmethod
    def from_dict(cls, given: Any) -> Self:
        try:
            return msgspec.convert(given, cls)
        except msgspec.ValidationError as error:
            raise InputError(f"{error}.") from None

    def to_dict(self) -> dict[str, Any]:
        written: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        return written
