"""Plain words for how a group's rows compare with its model."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from estimation.formatting import counted, level_percent, plain
from estimation.models import Model
from estimation.numerics import Interval
from estimation.wording.figures import Figures

TITLE = "Model check"
NO_ROWS = (
    "There is nothing to check. The check needs single rows of counts, times or measurements. "
    "Totals always fit the model, and so do rows that each hold a yes, a no or a category."
)


class Finding(Enum):
    FITS = auto()
    TOO_FEW = auto()
    DISPERSED = auto()
    CONTRADICTED = auto()
    FAR_ROW = auto()
    OTHER_SHAPE = auto()


class NamedRow(NamedTuple):
    line: int  # in its file, or else its place among the values, from 1
    value: float
    size: float | None  # its own trials or exposure


class Cap(NamedTuple):
    low: float | None
    high: float | None


_FINDINGS = {
    Finding.FITS: "The rows look like what the model expects.",
    Finding.TOO_FEW: "There are too few rows to tell whether the model fits.",
    Finding.DISPERSED: (
        "The model does not fit as it stands: the rows vary {factor} times as much as it allows."
    ),
    Finding.CONTRADICTED: "The model does not fit: the spread of the rows contradicts the known σ.",
    Finding.FAR_ROW: (
        "The model does not fit: {row} lies further from the other rows than it can explain."
    ),
    Finding.OTHER_SHAPE: (
        "The model does not fit: the rows' histogram does not have the shape that it expects. "
        "The average may still be sound, but do not rely on predictions of single rows."
    ),
}


def finding(found: Finding, data: Model, furthest: NamedRow | None) -> str:
    return _FINDINGS[found].format(
        factor=plain(data.measured_dispersion, 3),
        row=furthest and _row(data, furthest),
    )


def dispersion(data: Model) -> str | None:
    """What the dispersion does to the result, if the data have one or should."""
    used, measured = data.dispersion, data.measured_dispersion
    varied = "The rows vary {factor} times as much as the model allows"
    widened = "so the data count for that much less, and intervals are about {wider} times as wide."
    if used == measured == 1:
        return None
    if used == measured or data.rows is None:
        template = f"{varied} (their dispersion), {widened}"
    elif used < measured:
        template = f"{varied}, but the dispersion is set to {{used}}: the intervals are too narrow."
    else:
        template = f"The dispersion is set to {{used}}, {widened}"
    factor = used if data.rows is None else measured
    return template.format(factor=plain(factor, 3), used=plain(used, 3), wider=plain(used**0.5, 2))


def deciding(data: Model, rows: Sequence[NamedRow], without: Figures, level: float) -> str:
    template = (
        "One row decides much of this result: {rows}. Without it, {result}."
        if len(rows) == 1
        else "Two rows decide much of this result: {rows}. Without them, {result}."
    )
    result = f"the data alone say {without.show_mle()}"
    if without.equal_tailed:
        low, high = map(without.show, without.equal_tailed)
        result += (
            f", and the {without.name} lies between {low} and {high} "
            f"with {level_percent(level)} probability"
        )
    return template.format(rows=" and ".join(_row(data, row) for row in rows), result=result)


def alert(dispersions: Sequence[float], rows: Sequence[NamedRow]) -> str:
    """A failed check in one line."""
    if dispersions:
        ends = dict.fromkeys(plain(each, 3) for each in (min(dispersions), max(dispersions)))
        times = " to ".join(ends)
        text = f"Rows vary {times} times as much as the model allows, so intervals are widened."
    else:
        text = "The model does not fit these rows."
    if len(rows) == 1:
        return f"{text} Row {rows[0].line} sways the result."
    return f"{text} {len(rows)} far rows sway the result." if rows else text


def factor(data: Model) -> str:
    """The dispersion in a few words, to stand beside the totals."""
    if data.dispersion == 1:
        return f"The rows show a dispersion of {plain(data.measured_dispersion, 3)}."
    return f"Dispersion: the totals are divided by {plain(data.dispersion, 3)}."


def axis_title(data: Model, shown: Interval) -> str:
    rows = data.telling_rows
    title = "value" if not rows or rows.sizes is None else f"value per {data.unit[0]}"
    if rows and not rows.column("event").all():
        title = "time of each event that was seen"
    beyond = rows and np.ptp([*shown, rows.scaled.min(), rows.scaled.max()]) > 1.001 * np.ptp(shown)
    return f"{title}; the end bars hold all beyond them" if beyond else title


def verdict_without(verdict: str) -> str:
    return f"Without the deciding rows: {verdict}"


def action(cap: Cap) -> str:
    """The cap as a button's label."""
    return f"Cap rows {_bounds(cap)}"


def offer(cap: Cap) -> str:
    options = " ".join(
        f"--{option} {bound:.12g}"
        for option, bound in zip(("floor", "cap"), cap, strict=True)
        if bound is not None
    )
    return (
        f"To keep such rows but limit their pull, cap every row {_bounds(cap)} "
        f"({options} on the command line, or data.capped in Python)."
    )


def capped(data: Model) -> str | None:
    if not data.rows or not data.rows.capped:
        return None
    return f"A cap changed {counted(data.rows.capped, 'row')}: the result is for the capped values."


def _bounds(cap: Cap) -> str:
    low, high = (None if bound is None else plain(bound) for bound in cap)
    if low and high:
        return f"to between {low} and {high}"
    return f"at {high}" if high else f"from below at {low}"


def _row(data: Model, row: NamedRow) -> str:
    size = "" if row.size is None else f" in {counted(row.size, *data.unit)}"
    return f"row {row.line} ({plain(row.value)}{size})"


def rows_gone(file: str) -> str:
    return f"The check needs the single rows of {file}. Open the file again, under Data."
