"""The table that a scenario's data came from: enough to read it again, and none of its rows."""

from typing import Annotated, Any, Self

import msgspec

from estimation.errors import InputError

_Text = Annotated[str, msgspec.Meta(max_length=131_072)]


class Provenance(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """`layout` holds fields of a `tables.Layout`; the rest, after `file`, are a `Selection`'s."""

    file: _Text
    layout: dict[str, _Text | int | bool | tuple[_Text, ...]] = {}
    columns: dict[str, _Text | float | tuple[_Text, ...]] = {}
    group: _Text | None = None
    success: _Text | None = None
    each_row: bool = False
    where: tuple[tuple[_Text, _Text], ...] = ()
    blank_is_zero: bool | None = None
    all_events: bool = False

    def __hash__(self) -> int:
        return hash(self.file)

    @property
    def metric(self) -> str | None:
        """The column of values; None if each group had its own."""
        value = self.columns.get("value")
        return value if isinstance(value, str) else None

    @classmethod
    def from_dict(cls, given: Any) -> Self:
        try:
            return msgspec.convert(given, cls)
        except msgspec.ValidationError as error:
            raise InputError(f"{error}.") from None

    def to_dict(self) -> dict[str, Any]:
        written: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        return written
