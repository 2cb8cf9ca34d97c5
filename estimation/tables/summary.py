"""The chosen columns of a table to one data summary for each group."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow.compute as pc

from estimation.distributions.dirichlet import MAX_CATEGORIES
from estimation.errors import InputError, quoted
from estimation.formatting import plain
from estimation.models import Model
from estimation.models.base import AMOUNT, LABEL, OUTCOME
from estimation.numerics import Array
from estimation.scenario import MAX_GROUPS, NAME, Group, default_name
from estimation.tables import cells
from estimation.tables.account import Account, Reading, reasons
from estimation.tables.arrays import Coded
from estimation.tables.censoring import check_censoring
from estimation.tables.grid import Places
from estimation.tables.meaning import fill_blanks, read_outcomes, read_quantities
from estimation.tables.proposal import row_labels
from estimation.tables.provenance import source_of
from estimation.tables.question import Answer, Question, listed
from estimation.tables.segment import segment
from estimation.tables.selection import CONSTANT_ROLES, Part, Selection, roles_of
from estimation.tables.table import Table


def summarise(table: Table, model: type[Model], selection: Selection, **settings: Any) -> Reading:
    """The data of `model` in the columns of `table` that `selection` names.

    A row is used if every chosen column has a value in it. `settings` are the model's.

    >>> from estimation import Binomial
    >>> from estimation.tables import read_table
    >>> print(summarise(read_table(b"toss\\nH\\nT\\nH\\n"), Binomial, Selection()).groups[0].data)
    2 successes in 3 trials
    """
    table = table.holding(selection.names("value"))
    parts = selection.resolve(table, model)
    gappy = table.left_out.get("blank", 0) > max(1, len(table) / 10)
    if len(table.columns) == 1 and (selection.blank_is_zero or gappy):
        table = table.with_blank_rows()
    table, values = segment(table, selection.where), parts["value"].columns
    account = Account(table, len(values))
    if "event" in roles_of(model):
        check_censoring(table, selection, parts, account)

    categories = table.coded(*values) if parts["value"].cell is LABEL else None
    if categories:
        account.require(values, categories.codes < 0)
    numeric = {role: part for role, part in parts.items() if part.cell is not LABEL}
    columns = _columns(table, numeric, selection, account)

    # A setting that has a column, such as a standard error, belongs to its row's group.
    own = {name: parts[name] for name in model.settings if name in parts}
    group = None if selection.group is None else table.find(selection.group)
    each_row = len(values) == 1 and (selection.each_row or (bool(own) and group is None))
    membership = None if group is None else table.coded(group)
    if group and membership:
        account.require([group], membership.codes < 0)
    elif each_row:
        taken = {name for part in parts.values() for name in part.columns}
        group = row_labels(each for each in table.profiles if each.name not in taken)
    rows = np.flatnonzero(account.complete).astype(np.int32)
    if not len(rows):
        raise InputError(f"No row can be used. Left out: {reasons(account.left_out)}.")
    if each_row:
        names, sizes = _row_names(table, group, rows), np.ones(len(rows), int)
    elif group and membership:
        names, codes = _used(table, [group], membership, MAX_GROUPS, "groups", account)
        codes = codes[rows].astype(np.int16)
        rows, sizes = rows[np.argsort(codes, kind="stable")], np.bincount(codes)
    else:
        names = [name[: NAME.longest] for name in values] if values[1:] else [default_name(0)]
        sizes = account.complete.sum(axis=1)
    if categories:
        labels, codes = _used(table, values, categories, MAX_CATEGORIES, "categories", account)
        if len(labels) < 2:
            raise InputError(
                f"{listed(values)} holds only {quoted(labels[0])}. It needs two labels."
            )
        columns["value"], settings["labels"] = codes.astype(float), labels

    groups, lines = [], table.row_numbers
    for name, member in zip(names, np.split(rows, sizes.cumsum()[:-1]), strict=True):
        given = {role: column[member] for role, column in columns.items()}
        for setting, part in own.items():
            settings[setting] = _shared(given.pop(setting), setting, part, name)
        try:
            data = model.from_values(
                given.pop("value"), **given, lines=lines[member % len(table)], **settings
            )
        except InputError as error:
            raise _placed(error, table, model, name if len(names) > 1 else "", member) from None
        groups.append(Group(name, data))
    named = {
        role: part.columns[0] if len(part.columns) == 1 else part.columns or part.constant
        for role, part in parts.items()
    }
    resolved = replace(selection, columns=named, group=group)
    return account.reading(groups, source_of(table.name, table.asked, resolved))


def _shared(numbers: Array, setting: str, part: Part, group: str) -> float:
    if np.ptp(numbers):
        raise Question(
            f"The rows of {quoted(group)} differ in {listed(part.columns)}, but "
            f"a group has one {setting}.",
            Answer("Make every row a group", "each_row", True),
        )
    return float(numbers[0])


def _columns(
    table: Table, parts: dict[str, Part], selection: Selection, account: Account
) -> dict[str, Array]:
    """Columns that are each a group are read as one long one, and the others repeat beside it."""
    columns = {}
    for role, part in parts.items():
        column = _read(table, role, part, selection, account)
        account.require(part.columns or [role], np.isnan(column))
        columns[role] = column if role == "value" else np.tile(column, len(account.complete))
    if "failures" in columns:
        columns["trials"] = columns["value"] + columns.pop("failures")
    if "censored" in columns:
        columns["event"] = 1 - columns.pop("censored")
    return columns


def _read(table: Table, role: str, part: Part, selection: Selection, account: Account) -> Array:
    if not part.columns:
        account.add(f"Every row was given {plain(part.constant)} for its {role}.")
        return np.full(len(table), float(part.constant))
    columns = []
    for name in part.columns:
        if part.cell is OUTCOME:
            numbers = read_outcomes(table, name, role, selection.success, account)
        else:
            numbers = read_quantities(table, name, part.cell, account)
        # Nobody writes a blank for a duration of zero, but many do for “no” and for “none”.
        if role not in (*CONSTANT_ROLES, "count", "sigma") and (
            part.cell is not AMOUNT or selection.blank_is_zero
        ):
            ragged = len(part.columns) > 1
            fill_blanks(table, name, numbers, selection.blank_is_zero, account, ragged=ragged)
        columns.append(numbers)
    return np.concatenate(columns) if len(columns) > 1 else columns[0]


def _used(
    table: Table, names: Sequence[str], coded: Coded, most: int, plural: str, account: Account
) -> tuple[list[str], Places]:
    """The labels that complete rows hold, and the place among them of every row's label."""
    present = np.bincount(coded.codes[account.complete.ravel()], minlength=len(coded.labels)) > 0
    if present.sum() > most:
        found = f"{listed(names)} holds {present.sum():,} different labels"
        raise InputError(f"{found}. There can be at most {most:,} {plural}.")
    too_long = present & (pc.utf8_length(coded.labels).to_numpy() > NAME.longest)
    if too_long.any():
        column, row = divmod(int(np.argmax(coded.codes == np.argmax(too_long))), len(table))
        complaint = f"is longer than a label can be, {NAME.longest} characters."
        raise table.error(names[column], row, complaint)
    if not present.all():
        unused = listed(coded.labels.filter(~present).to_pylist())
        account.add(f"In {listed(names)}, no row could be used for {unused}.")
    labels: list[str] = coded.labels.filter(present).to_pylist()
    # Not merged: AA, Aa and aa are three genotypes.
    plain = {label: cells.folded(label).rstrip(".") for label in labels}
    spellings = Counter(plain.values())
    if alike := [label for label in labels if spellings[plain[label]] > 1]:
        account.add(f"These labels are nearly the same, and are kept apart: {listed(alike)}.")
    return labels, (np.cumsum(present, dtype=np.int32) - 1)[coded.codes]


def _row_names(table: Table, column: str | None, rows: Places) -> list[str]:
    if len(rows) > MAX_GROUPS:
        raise InputError(
            f"There are {len(rows):,} rows, and there can be at most {MAX_GROUPS} groups."
        )
    numbers = table.row_numbers[rows]
    if column is None:
        return [f"Row {number}" for number in numbers]
    names = [table.cell(column, row)[: NAME.longest - 20] or "Unnamed" for row in rows]
    return [
        name if names.count(name) == 1 else f"{name} (row {number})"
        for name, number in zip(names, numbers, strict=True)
    ]


def _placed(
    error: InputError, table: Table, model: type[Model], group: str, rows: Places
) -> InputError:
    """A model's complaint, told in the table's terms."""
    setting, _, index = error.path.partition(".")
    if setting in model.settings:
        return error
    if index.isdigit():
        row = table.row_number(rows[int(index)] % len(table))
        return Question(f"Row {row}: {error.message}", Answer.leaving_out(row))
    return InputError(f"Group {quoted(group)}: {error.message}" if group else error.message)
