"""Which column plays which part for a model."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from estimation.errors import InputError
from estimation.fields import Number, fields_of
from estimation.models import Model
from estimation.models.base import COUNT, OUTCOME
from estimation.tables.pasted import read_number

if TYPE_CHECKING:  # the pages hold a Selection long before they need Arrow
    from estimation.tables.table import Table

# Roles that say the same as one of a model's, the other way round.
OPPOSITES = {"failures": "trials", "censored": "event"}
CONSTANT_ROLES = ("trials", "exposure")  # a number can stand for the column


class Part(NamedTuple):
    """What fills a role: one column, one for each group, or a number for every row."""

    cell: Number
    columns: tuple[str, ...] = ()
    constant: float = 0


@dataclass(frozen=True)
class Selection:
    """Which columns and rows of a table to use.

    `columns` maps roles to columns, and None is as if left out. `value` can be several columns,
    one for each group; `trials` and `exposure` can be a number. `group` splits the rows, and
    `each_row` makes every row a group. `success` is the label that counts as 1. `where` holds
    pairs of a column and a value that rows must have. `blank_is_zero` and `all_events` answer
    questions that a table can raise.

    >>> Selection({"value": "hits", "trials": 45}, group="player").group
    'player'
    """

    columns: Mapping[str, str | Sequence[str] | float | None] = field(default_factory=dict)
    group: str | None = None
    success: str | None = None
    each_row: bool = False
    where: Sequence[tuple[str, str]] = ()
    blank_is_zero: bool | None = None
    all_events: bool = False  # no duration is censored, whatever another column suggests

    def __post_init__(self) -> None:
        pairs = self.where.items() if isinstance(self.where, Mapping) else self.where
        object.__setattr__(self, "where", tuple((name, str(value)) for name, value in pairs))

    def names(self, role: str) -> tuple[str, ...]:
        """The columns that are chosen for a role."""
        chosen = self.columns.get(role)
        if isinstance(chosen, str):
            return (chosen,)
        return tuple(chosen) if isinstance(chosen, Sequence) else ()

    @property
    def roles(self) -> set[str]:
        return {role for role, chosen in self.columns.items() if chosen not in (None, (), [])}

    def cells(self, model: type[Model]) -> dict[str, Number]:
        return cells_of(model, {"value", *self.roles})

    def resolve(self, table: "Table", model: type[Model]) -> dict[str, Part]:
        """For each role, the table's columns and the kind of cell that the model expects there."""
        layout = self.cells(model)
        if self.success is not None and OUTCOME not in layout.values():
            raise InputError("A success label needs a column of outcomes, and none is chosen.")
        parts = {
            role: self._part(table, role, layout[role]) for role in layout if role in self.roles
        }
        used = [name for part in parts.values() for name in part.columns]
        used += [] if self.group is None else [table.find(self.group)]
        if len(set(used)) < len(used):
            raise InputError("One column cannot play two parts. Choose a different one for each.")
        if "value" not in parts:
            used += [table.find(name) for name, _ in self.where]
            rest = tuple(name for name in table.columns if name not in used)
            if len(rest) != 1:
                raise InputError(f"Say which column holds the values. {table.describe_columns()}")
            parts = {"value": Part(layout["value"], rest), **parts}
        if len(parts["value"].columns) > 1 and (self.group is not None or self.each_row):
            raise InputError(
                "With several columns of values, each is a group. The rows cannot be split too."
            )
        return parts

    def _part(self, table: "Table", role: str, cell: Number) -> Part:
        names = self.names(role)
        if role in CONSTANT_ROLES and len(names) <= 1:
            text = str(names[0] if names else self.columns[role])
            # Without a header, numbers are all the names that columns have.
            places = [str(at + 1) for at in range(len(table.columns))]
            placed = not table.layout.header and len(places) > 1 and text in places
            if not names or not (table.named(text) or placed or not re.match(r"[-+.]?\d", text)):
                return Part(cell, constant=read_number(text, cell))
        if not names or (len(names) > 1 and role != "value"):
            raise InputError(f"Give one column for the {role}.")
        return Part(cell, tuple(map(table.find, names)))


def number_settings(model: type[Model]) -> dict[str, Number]:
    """The numbers that a model needs beside its columns, such as a known σ."""
    fields = fields_of(model)
    return {name: field for name in model.settings if isinstance(field := fields[name], Number)}


def roles_of(model: type[Model]) -> list[str]:
    """Every part that a column can play for a model."""
    own = [role for layout in model.layouts for role in layout]
    opposites = [role for role, other in OPPOSITES.items() if other in own]
    return list(dict.fromkeys([*own, *opposites, *number_settings(model), "count"]))


def cells_of(model: type[Model], roles: set[str]) -> dict[str, Number]:
    """The kind of cell in each of these roles, if the model takes them together."""
    if others := sorted(roles - set(roles_of(model))):
        raise InputError(f"The {model.name} model takes no {' or '.join(others)} column.")
    settings = {name: cell for name, cell in number_settings(model).items() if name in roles}
    roles = roles - settings.keys()
    own = {OPPOSITES.get(role, role): role for role in roles - {"count"}}
    layout = next((each for each in model.layouts if each.keys() == own.keys()), None)
    if layout is None or len(own) < len(roles - {"count"}):
        both = " or ".join(sorted(roles - {"value", "count"}))
        raise InputError(f"Choose a column for {both}, but not for both.")
    counted = {"count": COUNT} if "count" in roles else {}
    return {own[role]: cell for role, cell in layout.items()} | counted | settings
