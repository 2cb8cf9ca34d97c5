"""A chosen column as the numbers that its role calls for, with NaN for missing."""

import re

import numpy as np

from estimation.distributions.dirichlet import MAX_CATEGORIES
from estimation.errors import InputError, quoted
from estimation.fields import Number
from estimation.formatting import counted
from estimation.models.base import AMOUNT
from estimation.numerics import Array
from estimation.tables import arrays, cells
from estimation.tables.account import Account
from estimation.tables.arrays import Coded
from estimation.tables.grid import Places
from estimation.tables.names import CENSORED_LABEL, EVENT_LABEL, PLAIN_PERCENTAGE, Hint, hints
from estimation.tables.numbers import DATE_ADVICE, suspected_placeholder
from estimation.tables.profile import strays
from estimation.tables.question import Answer, Question, listed
from estimation.tables.table import Table

_MARKERS = {"event": EVENT_LABEL, "censored": CENSORED_LABEL}
_COMPACT_DATE = r"(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d"


def read_quantities(table: Table, name: str, cell: Number, account: Account) -> Array:
    numbers, remarks = table.read_numbers(name, whole=cell.whole)
    account.notes += remarks
    if cell.whole and PLAIN_PERCENTAGE.search(name) and not (numbers > 100).any():
        raise InputError(
            f"By its name, {quoted(name)} holds percentages, not counts. "
            "Choose the column that holds the counts, or rename this one if it does."
        )
    bad = (numbers < cell.low) | (numbers > cell.high) | (cell.whole & (numbers % 1 > 0))
    if bad.any():
        row = int(np.argmax(bad))
        try:
            cell.check(float(numbers[row]))
        except InputError as error:
            raise table.stray(name, row, f"cannot be used. {error.message}") from None
    if cell is AMOUNT:
        _refuse_dates(table, name, numbers)
    if cell.whole and Hint.PERCENTAGE in hints(name):
        account.add(f"{quoted(name)} is read as counts, though its name suggests a rate.")
    if (suspect := suspected_placeholder(numbers)) is not None and suspect != 0:
        rows = np.flatnonzero(numbers == suspect)
        text = table.cell(name, rows[0])
        account.add(
            f"{quoted(text)} comes up {len(rows):,} times in {quoted(name)}, far from the other "
            "values. If it stands for a missing value, name it as a placeholder.",
            Answer.missing(text),
        )
    others = numbers[:-1][np.abs(numbers[:-1]) > 0]
    if len(others) > 3 and numbers[-1] and np.isclose(others.sum(), numbers[-1], 1e-9, 0):
        last = table.row_number(-1)
        account.add(
            f"In {quoted(name)}, row {last} is the sum of the rows above it. "
            "It is used as data: if it is a total, leave it out.",
            Answer.leaving_out(last),
        )
    return numbers


def _refuse_dates(table: Table, name: str, numbers: Array) -> None:
    """Dates also come as 20240131, as a spreadsheet's day numbers, and as seconds since 1970."""
    known = np.flatnonzero(~np.isnan(numbers))
    if len(known) and numbers[known].min() > 20_000:
        dated = Hint.CALENDAR in hints(name)
        if dated or all(
            re.fullmatch(_COMPACT_DATE, f"{each:.0f}") for each in numbers[known[:200]]
        ):
            raise table.error(name, int(known[0]), f"looks like a date. {DATE_ADVICE}")


def read_outcomes(
    table: Table, name: str, role: str, success: str | None, account: Account
) -> Array:
    missing = cells.MISSING if success is None else cells.MISSING_OUTCOMES
    # Beside +, a minus is an outcome; and the success label itself is never missing.
    kept = ("-", "–") if success == "+" else (success or None,)
    labels, codes = table.coded(name, missing=[each for each in missing if each not in kept])
    if len(labels) > MAX_CATEGORIES:
        raise InputError(
            f"{quoted(name)} holds {len(labels):,} different values, too many for outcomes. "
            "If they are counts, choose a column of trials too."
        )
    texts: list[str] = labels.to_pylist()
    if success is None and role == "event" and set(map(cells.meaning, texts)) == {1, 2}:
        success = "2"
        account.add(
            f"In {quoted(name)}, 2 was taken for an event and 1 for censored, as in R.",
            Answer("1 is the event", "success", "1"),
        )
    if success is None and role in _MARKERS and not set(map(cells.meaning, texts)) <= {0, 1}:
        success = next(filter(_MARKERS[role].fullmatch, texts), None)
        if success is not None:
            account.add(f"In {quoted(name)}, {quoted(success)} counts as 1.")
        elif None not in cells.outcomes(texts).values():  # a success is not always the event
            raise Question(f"Say which label of {quoted(name)} counts as 1.", *_as_one(texts))
    if success is None:
        values = list(cells.outcomes(texts).values())
        if None in values:
            raise _not_outcomes(table, name, role, texts, values, codes)
        if set(map(cells.folded, texts)) == {"t"}:
            tails = Answer("It means tails", "success", "H")
            account.add(f"In {quoted(name)}, T was taken to mean true.", tails)
    else:
        values = list(_by_label(table, name, Coded(labels, codes), success, account))
    return np.array([*values, np.nan], float)[codes]


def _by_label(table: Table, name: str, coded: Coded, success: str, account: Account) -> list[float]:
    texts: list[str] = coded.labels.to_pylist()
    wanted, meanings = cells.meaning(success), [cells.meaning(text) for text in texts]
    values = [float(each == wanted) for each in meanings]
    if not any(values) and None in cells.outcomes([success, *texts]).values():
        raise InputError(f"{quoted(name)} holds no {quoted(success)}, only {listed(texts)}.")
    if len(set(meanings) - {wanted}) > 1:
        failures = [place for place, value in enumerate(values) if not value]
        times = np.bincount(coded.codes[coded.codes >= 0])
        rarest = min(failures[::-1], key=times.__getitem__)
        row = table.row_number(int(np.argmax(coded.codes == rarest)))
        account.add(
            f"In {quoted(name)}, all but {quoted(success)} count alike: "
            f"{listed([texts[place] for place in failures])}. "
            f"The rarest, {quoted(texts[rarest])}, is in row {row}.",
            Answer.missing(texts[rarest]),
        )
    return values


def _not_outcomes(
    table: Table, name: str, role: str, texts: list[str], values: list[float | None], codes: Places
) -> Question:
    """The advice depends on the rest of the column: a slip needs mending, not a success label."""
    place = values.index(None)
    row, complaint = int(np.argmax(codes == place)), "is not 0 or 1, true or false, yes or no."
    times = np.bincount(codes[codes >= 0], minlength=len(texts))
    odd = times[[value is None for value in values]].sum()
    many = odd > strays(times.sum())
    if role == "value" and all(map(cells.is_number, texts)) and many:
        advice = "If these are counts of successes, choose a column or a number of trials."
        if len(texts) > 2:
            return table.error(name, row, f"{complaint} {advice}")
        complaint += f" {advice}"
    elif ({0, 1} <= set(values) and not (many and role in _MARKERS)) or (
        not many and len(texts) > 2
    ):
        return table.stray(name, row, complaint)
    return table.error(name, row, f"{complaint} Say which label counts as 1.", *_as_one(texts))


def _as_one(texts: list[str]) -> list[Answer]:
    return [Answer(f"{quoted(text)} counts as 1", "success", text) for text in texts[:6]]


def fill_blanks(
    table: Table, name: str, numbers: Array, zero: bool | None, account: Account, *, ragged: bool
) -> None:
    """Make empty cells 0 if told to, or ask if they are many. A `ragged` column can end early."""
    blank = np.isnan(numbers)
    if zero is False or not blank.any():
        return
    texts = table.texts(name)
    # A database writes NULL where a join found nothing, and a ledger a dash for zero.
    nothing = blank & arrays.among(texts, ("null", "-"))
    if 5 * nothing.sum() >= max(len(blank), 50) and not (numbers <= 0).any():
        account.add(
            f"In {quoted(name)}, {quoted(texts[np.argmax(nothing)])} was taken for a missing "
            "value. If it means zero, write 0 in its place: that can change the result greatly."
        )
    blank &= arrays.matching(texts, "")
    if zero:
        numbers[blank] = 0
        if blank.any():
            account.add(
                f"In {quoted(name)}, {counted(int(blank.sum()), 'empty cell')} counted as 0."
            )
        return
    if ragged:
        blank = blank[: len(blank) - np.argmin(blank[::-1])]
    count = int(blank.sum())
    if 10 * count < len(blank) or count < 2 or "" in table.layout.missing or blank.all():
        return
    asked = f"{quoted(name)} is blank in {count:,} of {len(blank):,} rows. Does a blank mean zero?"
    answers = (
        Answer("A blank means zero", "blank_is_zero", True),
        Answer("A blank means not known", "blank_is_zero", False),
    )
    # A column with hardly a zero of its own may well have left them blank.
    telling = count > max(2, 5 * (numbers <= 0).sum())
    if telling and 5 * count >= len(blank) and len(table.columns) > 1:
        raise Question(f"{asked} Leaving those rows out can change the result greatly.", *answers)
    account.add(f"{asked} Those rows were left out.", *answers)
