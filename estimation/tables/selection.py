"""Which column plays which part for a model, and a first proposal."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from estimation.errors import InputError
from estimation.fields import Number
from estimation.models import Model
from estimation.models.base import LABEL, OUTCOME
from estimation.scenario import MAX_GROUPS
from estimation.tables import cells
from estimation.tables.table import Table

_IDENTIFIER = (
    r"(?i:(?:.*[ _.-])?(?:id|uuid|key|index|no\.?|#)|(?:user|row)id|row ?(?:names?)?)|.*[a-z]I[dD]"
)
_CALENDAR = r"(?i)year|month|day|date|timestamp"
# What people call the column for each role. A further column is proposed only by its name.
_NAMES = {
    "value": "value|outcome|result|success|conver|click|events|deaths|duration|hours|^y$",
    "trials": "trials|visitors|visits|users|impressions|attempts|total|size|^[nk]$",
    "count": "count$|counts|freq|^n$|number|votes",
    "exposure": "exposure|person|years|hours|days|time|area|population",
    "event": "event|status|fail|died|dead|death|observed",
    "group": "group|variant|version|^arm$|treatment|condition|cohort|segment",
}
_SUCCESS = "success|pass(ed)?|convert(ed)?|w[io]n|heads?|h|positive|click(ed)?|dead|died|event"


@dataclass(frozen=True)
class Selection:
    """`columns` maps the roles of one of a model's layouts to columns. None is as if left out."""

    columns: Mapping[str, str | None] = field(default_factory=dict)
    group: str | None = None
    success: str | None = None  # the label that counts as a success, or as an event
    each_row: bool = False

    def resolve(self, table: Table, model: type[Model]) -> dict[str, tuple[str, Number]]:
        """For each role, the table's column and the kind of cell that the model expects there."""
        chosen = {role: table.find(name) for role, name in self.columns.items() if name is not None}
        group = [] if self.group is None else [table.find(self.group)]
        if "value" not in chosen:
            rest = [name for name in table.columns if name not in (*chosen.values(), *group)]
            if len(rest) != 1:
                raise InputError(f"Say which column holds the values. {table.describe_columns()}")
            chosen["value"] = rest[0]
        if len({*chosen.values(), *group}) < len(chosen) + len(group):
            raise InputError("One column cannot play two parts. Choose a different one for each.")
        layout = next((each for each in model.layouts if each.keys() == chosen.keys()), None)
        if layout is None:
            known = {role for each in model.layouts for role in each}
            others = [role for role in chosen if role not in known] or list(chosen)
            raise InputError(f"The {model.name} model takes no {' or '.join(others)} column.")
        if self.success is not None and OUTCOME not in layout.values():
            raise InputError("A success label needs a column of outcomes, and none is chosen.")
        return {role: (chosen[role], cell) for role, cell in layout.items()}


def suggest(table: Table, model: type[Model], *, grouped: bool = False) -> Selection:
    """A proposal from the names and first cells of the columns, for the user to confirm.

    With `grouped` it looks harder for a way to split the rows into groups.
    """
    samples = _samples(table)
    columns = next(_proposals(table, model, samples), {"value": next(iter(samples))})
    layout = next(each for each in model.layouts if each.keys() == columns.keys())
    others = [name for name in samples if name not in columns.values()]
    groups = [name for name in others if _named("group", name) and len(set(samples[name])) > 1]
    totals = len(layout) > 1 and OUTCOME not in layout.values()
    if totals or grouped:  # in a table of totals, the one column of text names the rows
        groups += [name for name in others if name not in table.numeric_columns]
    group = next((name for name in groups if 1 < len(set(samples[name])) <= 100), None)
    success = None
    for role, cell in layout.items():
        labels = samples[columns[role]]
        if cell is OUTCOME and not all(map(_is_outcome, labels)):
            # A wrong guess would reverse the result, so only a clear name is proposed.
            clear = {each for each in labels if re.fullmatch(_SUCCESS, each.lower())}
            success = clear.pop() if len(clear) == 1 else None
    rows_are_groups = grouped and totals and group is None and LABEL not in layout.values()
    return Selection(columns, group, success, rows_are_groups and len(table) <= MAX_GROUPS)


def suits(table: Table, model: type[Model]) -> bool:
    """Whether the table has columns that could hold this model's data."""
    return any(_proposals(table, model, _samples(table)))


def _samples(table: Table) -> dict[str, list[str]]:
    samples = {name: _present(table, name) for name in table.columns}
    useful = {name: each for name, each in samples.items() if not _is_identifier(name, each)}
    return useful or samples


def _proposals(
    table: Table, model: type[Model], samples: dict[str, list[str]]
) -> Iterator[dict[str, str]]:
    """Columns for each layout that the table can fill: first those that its names call for."""
    for by_name, layouts in ((True, model.layouts[::-1]), (False, model.layouts)):
        for layout in layouts:
            columns: dict[str, str] = {}
            for role in reversed(list(layout)) if by_name else layout:
                # 1, 2, 3… numbers the rows, unless it is the faces of a die beside their counts.
                counting_is_data = layout[role] is LABEL and len(layout) > 1
                ranks = {
                    name: (fit, *_appeal(role, name))
                    for name, sample in samples.items()
                    if name not in columns.values()
                    and (role == "value" or not by_name or _named(role, name))
                    and (counting_is_data or not _is_counting(sample))
                    and (fit := _fit(table, name, sample, layout[role])) > by_name
                }
                if ranks:
                    columns[role] = max(ranks, key=ranks.__getitem__)
            if len(columns) == len(layout):
                yield {role: columns[role] for role in layout}


def _appeal(role: str, name: str) -> tuple[bool, ...]:
    return _named(role, name), not _named("group", name), not re.fullmatch(_CALENDAR, name)


def _fit(table: Table, name: str, sample: list[str], cell: Number) -> int:
    """How well a column suits a kind of cell: 0 not at all, 1 at a pinch, 2 or more well."""
    numeric = name in table.numeric_columns
    if not sample:
        return 0
    if cell is OUTCOME:
        return 2 if all(map(_is_outcome, sample)) else int(len(set(sample)) == 2 and not numeric)
    if cell is LABEL:
        return 2 + (not numeric) + (2 * len(set(sample)) <= len(sample))
    if not numeric:
        return 0
    try:
        numbers = cells.parse(table.sample(name), table.layout.decimal or ".")
        for number in numbers[~np.isnan(numbers)].tolist():
            cell.check(number)
    except InputError:
        return 0
    return 2 + (not cell.whole and len(set(sample)) > 2)


def _present(table: Table, name: str) -> list[str]:
    texts = table.sample(name)
    absent = cells.among(texts, (*cells.MISSING, *table.layout.missing))
    return list(texts.filter(~absent).to_pylist())


def _named(role: str, name: str) -> bool:
    return bool(re.search(_NAMES.get(role, role), name.lower()))


def _is_outcome(cell: str) -> bool:
    return cells.meaning(cell) in (0, 1)


def _is_counting(sample: list[str]) -> bool:
    return len(sample) > 3 and sample == [str(row + 1) for row in range(len(sample))]


def _is_identifier(name: str, sample: list[str]) -> bool:
    if name in ("Column 1", "Unnamed: 0"):
        return sample == [str(row) for row in range(len(sample))]
    return len(set(sample)) == len(sample) and bool(re.fullmatch(_IDENTIFIER, name))
