"""What a tab of the Density page is made of."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from estimation.charts.density import Plane
from estimation.charts.parts import Figure
from estimation.dashboard import widgets
from estimation.dashboard.density.methods import SLIDERS
from estimation.dashboard.density.state import Desk
from estimation.dashboard.density.study import Study
from estimation.dashboard.runtime.elements import Child, Element

MOST_LISTED = 50  # rows of a table on the page; the download has all

Added: TypeAlias = Callable[[slice], Mapping[str, Any]]  # new columns, for a run of the rows


class Finding(NamedTuple):
    sentence: str
    plane: Plane
    figure: Figure
    aside: Child
    notes: Sequence[str]


class Topic(NamedTuple):
    title: str
    purpose: str
    controls: Callable[[Study], Child]
    find: Callable[[Study], Finding | Element]  # or what stands in the way
    added: Callable[[Study], Added]  # what the download adds to the user's table
    classes: Callable[[Study], str] = lambda study: ""  # the column whose classes each get a fit


def slider(desk: Desk, key: str) -> Element:
    return desk.setup.entries[key].control(key, SLIDERS[key][0], partial(desk.entering, key))


def column_picker(
    name: str,
    label: str,
    columns: Sequence[str],
    chosen: str,
    choose: Callable[[str], object],
    nothing: str = "",
) -> Element:
    """`nothing` names the choice of no column, if that is one."""
    options = ({"": nothing} if nothing else {}) | {column: column for column in columns}
    return widgets.labelled(label, widgets.select(name, label, options, chosen, choose))


def listing(title: str, header: Sequence[str], rows: Sequence[Sequence[str]], total: int) -> Child:
    more = f"The list shows the first {MOST_LISTED} of {total:,}. The download has them all."
    return [
        widgets.table(title, header, rows, explain=False) if rows else None,
        widgets.hint(more) if total > MOST_LISTED else None,
    ]


def only_where(used: Any, columns: Mapping[str, Any]) -> dict[str, Any]:
    """The columns, with nothing in the rows that are not `used`."""
    return {
        name: np.where(used, values, np.nan if values.dtype.kind == "f" else None)
        for name, values in columns.items()
    }
