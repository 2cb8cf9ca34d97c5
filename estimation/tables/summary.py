"""The chosen columns of a table to one data summary for each group."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow.compute as pc  # type: ignore[import-untyped]

from estimation.distributions.dirichlet import MAX_CATEGORIES
from estimation.errors import InputError, quoted
from estimation.fields import Number
from estimation.formatting import counted
from estimation.models import Model
from estimation.models.base import LABEL, OUTCOME
from estimation.numerics import Array
from estimation.scenario import MAX_GROUPS, NAME, Group, default_name
from estimation.tables import cells
from estimation.tables.grid import Mask, Places
from estimation.tables.selection import Selection
from estimation.tables.table import Coded, Table, listed, suspected_placeholder


@dataclass(frozen=True)
class Reading:
    groups: tuple[Group, ...]
    used: int
    left_out: dict[str, int]  # each reason follows its count in the sentence
    notes: tuple[str, ...]

    @property
    def sentence(self) -> str:
        used = f"Used {counted(self.used, 'row')}"
        if not self.left_out:
            return f"{used} and left none out."
        return f"{used} and left out {sum(self.left_out.values()):,}: {_reasons(self.left_out)}."


def summarise(table: Table, model: type[Model], selection: Selection, **settings: Any) -> Reading:
    """A row is used if every chosen column has a value in it. `settings` are the model's."""
    roles = selection.resolve(table, model)
    notes, left_out = list(table.notes), dict(table.left_out)
    columns: dict[str, Array] = {}
    categories: dict[str, Coded] = {}
    absences: dict[str, Mask] = {}
    for role, (name, cell) in roles.items():
        if cell is LABEL:
            categories[role] = table.coded(name)
            absences[name] = categories[role].codes < 0
            continue
        if cell is OUTCOME:
            columns[role] = _outcomes(table, name, selection.success, notes)
        else:
            columns[role] = _numbers(table, name, cell, notes)
        absences[name] = np.isnan(columns[role])
    if selection.group is not None:
        group = table.find(selection.group)
        membership = table.coded(group)
        absences[group] = membership.codes < 0

    complete = np.ones(len(table), bool)
    for name, absent in absences.items():
        if lost := int((complete & absent).sum()):
            left_out[f"with no value in {quoted(name)}"] = lost
        complete &= ~absent
    rows = np.flatnonzero(complete).astype(np.int32)
    if not len(rows):
        raise InputError(f"No row can be used. Left out: {_reasons(left_out)}.")

    for role, coded in categories.items():
        name = roles[role][0]
        labels, codes = _used(table, name, coded, rows, MAX_CATEGORIES, "categories", notes)
        if len(labels) < 2:
            raise InputError(f"{quoted(name)} holds only {quoted(labels[0])}. It needs two labels.")
        columns[role], settings["labels"] = codes.astype(float), labels

    if selection.each_row:
        names, members = _row_names(table, selection.group, rows), list(rows[:, None])
    elif selection.group is None:
        names, members = [default_name(0)], [rows]
    else:
        names, codes = _used(table, group, membership, rows, MAX_GROUPS, "groups", notes)
        codes = codes[rows].astype(np.int16)
        members = np.split(rows[np.argsort(codes, kind="stable")], np.bincount(codes).cumsum()[:-1])

    groups = []
    for name, member in zip(names, members, strict=True):
        given = {role: column[member] for role, column in columns.items()}
        try:
            groups.append(Group(name, model.from_values(given.pop("value"), **given, **settings)))
        except InputError as error:
            raise _placed(error, table, model, name if len(names) > 1 else "", member) from None
    return Reading(tuple(groups), len(rows), left_out, tuple(notes))


def _numbers(table: Table, name: str, cell: Number, notes: list[str]) -> Array:
    numbers, remarks = table.read_numbers(name, whole=cell.whole)
    notes += remarks
    suspect = suspected_placeholder(numbers)
    bad = (numbers < cell.low) | (numbers > cell.high) | (cell.whole & (numbers % 1 > 0))
    if bad.any():
        row = int(np.argmax(bad))
        try:
            cell.check(float(numbers[row]))
        except InputError as error:
            advice = " If it stands for a missing value, name it as a placeholder."
            complaint = f"cannot be used. {error.message}{advice * bool(numbers[row] < cell.low)}"
            raise table.error(name, row, complaint) from None
    if suspect is not None:
        rows = np.flatnonzero(numbers == suspect)
        notes.append(
            f"{quoted(table.cell(name, rows[0]))} comes up {len(rows):,} times in {quoted(name)}, "
            "far from the other values. If it stands for a missing value, name it as a placeholder."
        )
    others = numbers[:-1][np.abs(numbers[:-1]) > 0]
    if len(others) > 3 and numbers[-1] and np.isclose(others.sum(), numbers[-1], 1e-9, 0):
        notes.append(
            f"In {quoted(name)}, row {table.row_numbers[-1]} is the sum of the rows above it. "
            "It is used as data: if it is a total, remove it."
        )
    return numbers


def _outcomes(table: Table, name: str, success: str | None, notes: list[str]) -> Array:
    labels, codes = table.coded(name, outcomes=success is None)
    if len(labels) > MAX_CATEGORIES:
        raise InputError(
            f"{quoted(name)} holds {len(labels):,} different values, too many for outcomes. "
            "If they are counts, choose a column of trials too."
        )
    texts: list[str] = labels.to_pylist()
    meanings = [cells.meaning(text) for text in texts]
    if success is None:
        values = [each if each in (0, 1) else None for each in meanings]
        if None in values:
            place = values.index(None)
            advice = "Say which label counts as 1"
            if cells.is_number(texts[place]):
                advice += "; or, if these are counts of successes, choose a column of trials"
            complaint = f"is not 0 or 1, true or false, yes or no. {advice}."
            raise table.error(name, int(np.argmax(codes == place)), complaint)
    else:
        wanted = cells.meaning(success)
        values = [float(each == wanted) for each in meanings]
        if not any(values) and not {wanted, *meanings} <= {0, 1}:
            raise InputError(f"{quoted(name)} holds no {quoted(success)}, only {listed(texts)}.")
        if len(set(meanings) - {wanted}) > 1:
            failures = [text for text, value in zip(texts, values, strict=True) if not value]
            notes.append(
                f"In {quoted(name)}, all but {quoted(success)} count alike: {listed(failures)}."
            )
    return np.array([*values, np.nan], float)[codes]


def _used(
    table: Table, name: str, coded: Coded, rows: Places, most: int, plural: str, notes: list[str]
) -> tuple[list[str], Places]:
    """The labels that `rows` hold, and the place among them of every row's label."""
    present = np.bincount(coded.codes[rows], minlength=len(coded.labels)) > 0
    if present.sum() > most:
        found = f"{quoted(name)} holds {present.sum():,} different labels"
        raise InputError(f"{found}. There can be at most {most:,} {plural}.")
    too_long = present & (pc.utf8_length(coded.labels).to_numpy() > NAME.longest)
    if too_long.any():
        row = int(np.argmax(coded.codes == np.argmax(too_long)))
        raise table.error(name, row, f"is longer than a label can be, {NAME.longest} characters.")
    if not present.all():
        unused = listed(coded.labels.filter(~present).to_pylist())
        notes.append(f"In {quoted(name)}, no row could be used for {unused}.")
    labels: list[str] = coded.labels.filter(present).to_pylist()
    # Not merged: AA, Aa and aa are three genotypes.
    plain = {label: cells.folded(label).rstrip(".") for label in labels}
    spellings = Counter(plain.values())
    if alike := [label for label in labels if spellings[plain[label]] > 1]:
        notes.append(f"These labels are nearly the same, and are kept apart: {listed(alike)}.")
    return labels, (np.cumsum(present, dtype=np.int32) - 1)[coded.codes]


def _row_names(table: Table, column: str | None, rows: Places) -> list[str]:
    if len(rows) > MAX_GROUPS:
        raise InputError(
            f"There are {len(rows):,} rows, and there can be at most {MAX_GROUPS} groups."
        )
    numbers = table.row_numbers[rows]
    if column is None:
        return [f"Row {number}" for number in numbers]
    names = [table.cell(column, row)[: NAME.longest - 20] for row in rows]
    return [
        name if names.count(name) == 1 else f"{name} (row {number})"
        for name, number in zip(names, numbers, strict=True)
    ]


def _placed(
    error: InputError, table: Table, model: type[Model], group: str, rows: Places
) -> InputError:
    """A model's complaint, told in the table's terms."""
    field, _, index = error.path.partition(".")
    if field in model.settings:
        return error
    if index.isdigit():
        return InputError(f"Row {table.row_numbers[rows[int(index)]]}: {error.message}")
    return InputError(f"Group {quoted(group)}: {error.message}" if group else error.message)


def _reasons(left_out: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in left_out.items())
