"""The chosen columns of a table to the rows of a regression."""

from collections.abc import Sequence

import numpy as np

from estimation.errors import InputError, quoted
from estimation.fields import location
from estimation.numerics import Array
from estimation.regression.data import FEWEST_ROWS, MOST_COLUMNS, Rows
from estimation.tables.account import Account, Reading
from estimation.tables.meaning import read_outcomes, read_quantities
from estimation.tables.profile import Profile, profile
from estimation.tables.question import listed
from estimation.tables.table import Table

_CELL = location("A value")
_LONGEST_NAME = 200
_SAMPLE = 1000  # cells that tell a column of text from one of numbers


def unsuitable(column: Profile) -> str:
    """Why a column can play no part in a regression, if it cannot."""
    if not column.present:
        return "is empty"
    if column.distinct == 1 or (column.low == column.high and column.is_numeric):
        return "is constant"
    return "" if column.is_numeric or column.is_outcome else "holds text, not numbers"


def propose(table: Table, response: str | None = None) -> tuple[str, tuple[str, ...]]:
    """The column to predict, by default the last of numbers, and those to predict it from."""
    usable = [each for each in table.profiles if not unsuitable(each)]
    if len(usable) < 2 and not (usable and response):
        others = [
            f"{quoted(each.name)} {why}" for each in table.profiles if (why := unsuitable(each))
        ]
        reasons = f" {'; '.join(others[:5])}." if others else ""
        raise InputError(f"A regression needs two columns of numbers that vary.{reasons}")
    if response is None:
        ranks = [(e.name.lower() == "y", e.is_quantity, at) for at, e in enumerate(usable)]
        response = usable[max(ranks)[-1]].name
    others_usable = [each for each in usable if each.name != table.find(response)]
    observed = [each for each in others_usable if each.is_calendar or not each.numbers_rows]
    return table.find(response), tuple(each.name for each in observed or others_usable)


def read_rows(
    table: Table, response: str | None = None, columns: Sequence[str] | None = None
) -> tuple[Rows, Reading]:
    """A row is used if every chosen column has a value in it. What is not given is proposed."""
    account = Account(table)
    if response is None or columns is None:
        named = None if columns is None else [table.find(name) for name in columns]
        guess, proposed = propose(table, response)
        if response is None and named and guess in named:
            raise InputError(f"Say which column to predict. {table.describe_columns()}")
        response, columns = guess, proposed if named is None else named
        account.add(f"{quoted(response)} is predicted from {listed(columns, 12)}.")
        for each in table.profiles if named is None else ():
            if each.name not in (response, *columns):
                why = unsuitable(each) or "only numbers the rows"
                account.add(f"{quoted(each.name)} {why}, so it is left out.")
    names = [table.find(name) for name in (*columns, response)]
    if not 1 <= len(columns) <= MOST_COLUMNS:
        raise InputError(
            f"Choose 1 to {MOST_COLUMNS} columns to predict from, not {len(columns):,}."
        )
    if len(set(names)) < len(names):
        raise InputError("One column cannot play two parts. Choose a different one for each.")

    numbers = [_numbers(table, name, account) for name in names]
    for name, column in zip(names, numbers, strict=True):
        account.require([name], np.isnan(column))
    reading, complete = account.reading(), account.complete[0]
    if reading.used < FEWEST_ROWS:
        raise InputError(f"A regression needs at least {FEWEST_ROWS} rows. {reading.sentence}")
    # Each whole column goes as soon as its complete rows are taken.
    *x, y = ((name[:_LONGEST_NAME], numbers.pop(0)[complete]) for name in names)
    rows = Rows.read(dict(x), dict([y]))
    rows.refuse_constant(1)
    return rows, reading


def _numbers(table: Table, name: str, account: Account) -> Array:
    column = profile(name, table.texts(name)[:_SAMPLE], table.layout, first=False)
    if column.is_numeric or not column.present:
        return read_quantities(table, name, _CELL, account)
    if not column.is_outcome:
        raise InputError(
            f"{quoted(name)} holds text, not numbers. Leave it out, or code it as 0 and 1."
        )
    account.add(f"{quoted(name)} is read as 1 for yes or true, and 0 for no or false.")
    return read_outcomes(table, name, "value", None, account)
