"""A table on the Density page, and which of its columns are fitted."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice

import numpy as np

from estimation.dashboard import widgets
from estimation.dashboard.density.study import Study
from estimation.dashboard.density.view import column_picker
from estimation.dashboard.importer.source import Source
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.runtime.page import Screen
from estimation.dashboard.widgets.entries import Entry
from estimation.errors import InputError
from estimation.tables import Table

_MOST_SUGGESTED = 4


class Dataset:
    """The first two of `columns` are on the chart's axes, until `axes` says otherwise."""

    def __init__(self, source: Source, columns: Sequence[str] | None = None) -> None:
        self.source = source
        self.axes: list[str] = []
        self._columns = None if columns is None else list(columns)
        self._study: Study | None = None

    @property
    def columns(self) -> list[str]:
        if (table := self.source.table) is None:
            return []
        # A new layout can rename the columns.
        if self._columns is None or not set(self._columns) <= set(table.numeric_columns):
            self._columns = _suggested(table)
        return self._columns

    def widen(self) -> None:
        if (table := self.source.table) is not None:
            self._columns = list(dict.fromkeys([*self.columns, *_suggested(table)]))

    def study(self, settings: Mapping[str, Entry], screen: Screen) -> Study:
        if (table := self.source.table) is None:
            raise InputError(self.source.problem)
        if not table.numeric_columns:
            raise InputError("No column holds numbers. Check how the file is read, under Table.")
        study = self._study
        if study is None or (study.table, study.names) != (table, tuple(self.columns)):
            study = self._study = Study(table, self.columns, settings, screen)
        study.shown, study.behind = list(map(study.names.index, self.shown)), False
        return study

    @property
    def shown(self) -> list[str]:
        chosen = [name for name in self.axes if name in self.columns]
        return list(dict.fromkeys(chosen + self.columns))[:2]

    def _toggle(self, name: str, on: bool) -> None:
        self._columns = [each for each in self.columns if each != name] + [name] * on

    def _show(self, axis: int, name: str) -> None:
        self.axes = self.shown[::-1] if self.shown[1 - axis] == name else self.shown
        self.axes[axis] = name

    def controls(self) -> Child:
        table, chosen = self.source.table, self.columns
        switches = [
            widgets.switch(f"column:{name}", name, name in chosen, partial(self._toggle, name))
            for name in (table.numeric_columns if table is not None else ())
        ]
        axes = [
            column_picker(f"axis.{axis}", label, chosen, name, partial(self._show, axis))
            for axis, (label, name) in enumerate(zip(("Across", "Up"), self.shown, strict=False))
            if len(chosen) > 2
        ]
        return [
            element(".row.choices", switches, role="group", aria_label="Columns to fit"),
            element(".part", axes),
        ]


def _suggested(table: Table) -> list[str]:
    measured = (name for name in table.numeric_columns if _is_measured(table, name))
    return list(islice(measured, _MOST_SUGGESTED)) or list(table.numeric_columns[:1])


def _is_measured(table: Table, column: str) -> bool:
    """Whether a column is more than row numbers, ids, a constant or a few codes."""
    try:
        values = table.numbers(column)
    except InputError:
        return True  # so that its fault is shown, and not passed over
    distinct = np.unique(values[~np.isnan(values)])
    counts_up = (np.diff(values) > 0).all() and not (values % 1).any()
    return not counts_up and len(distinct) > min(5, len(values) // 2)
