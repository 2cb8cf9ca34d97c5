"""Only the rows in which columns have given values."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from estimation.errors import InputError, quoted
from estimation.tables import arrays, cells
from estimation.tables.grid import Mask, Texts
from estimation.tables.question import listed
from estimation.tables.table import Table


def segment(table: Table, where: Sequence[tuple[str, str]]) -> Table:
    """A row must have one of the values that are given for each column."""
    wanted: dict[str, list[str]] = {}
    for column, value in where:
        wanted.setdefault(table.find(column), []).append(value.strip())
    kept = np.ones(len(table), bool)
    for column, values in wanted.items():
        texts = table.texts(column)
        kept &= np.any([_having(column, texts, value) for value in values], axis=0)
    if not kept.any():
        raise InputError("No row meets all the conditions at once.")
    conditions = (
        f"{quoted(column)} is {' or '.join(map(quoted, values))}"
        for column, values in wanted.items()
    )
    return (
        table.only(kept, f"outside the rows where {' and '.join(conditions)}") if where else table
    )


def _having(column: str, texts: Texts, value: str) -> Mask:
    """The cells that are the value as written; if there are none, those that mean the same."""
    found = arrays.as_mask(pc.equal(texts, value))
    if not found.any():
        labels = texts.unique()[:10_000].to_pylist()
        alike = [label for label in labels if cells.meaning(label) == cells.meaning(value)]
        if not alike:
            raise InputError(f"{quoted(column)} holds no {quoted(value)}, only {listed(labels)}.")
        found = arrays.among(texts, alike)
    return found
