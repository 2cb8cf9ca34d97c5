"""The chosen columns of a table, and all that has been worked out from them."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from estimation.charts.density import Outline, Plane
from estimation.dashboard.density.methods import Method
from estimation.dashboard.runtime.page import Screen
from estimation.dashboard.widgets.entries import Entry
from estimation.density import Density, fit_density
from estimation.density.columns import read_table
from estimation.density.holes import nonempty
from estimation.density.progress import Progress
from estimation.errors import InputError, quoted
from estimation.formatting import resolved
from estimation.tables import Table

_Result = TypeVar("_Result")

_ALWAYS_LIVE = 2000  # cells
_LIVE_SECONDS = 0.05


class _Kept(NamedTuple):
    inputs: object
    outcome: Any  # the result, or the message of its InputError
    failed: bool
    seconds: float


class Study:
    def __init__(
        self, table: Table, names: Sequence[str], settings: Mapping[str, Entry], screen: Screen
    ) -> None:
        if not names:
            raise InputError("Choose at least one column.")
        self.table, self.names = table, tuple(names)
        self._settings, self._screen = settings, screen
        columns, notes = zip(*map(table.read_numbers, names), strict=True)
        self.points = np.column_stack(columns)
        self.used = nonempty(self.points)
        self._scales = read_table(self.points, names)[0].scale
        self.notes = [note for each in notes for note in each]
        self.warnings = [
            f"In {quoted(name)}, {quoted(value)} comes up often, far from the rest. "
            "If it stands for a missing value, enter it as “Missing” under Table."
            for name in names
            if (value := table.placeholder(name))
        ][:1]
        self.shown = list(range(min(len(names), 2)))  # the columns on the chart's axes
        self.behind = False  # whether a result is waiting for a slider's release
        self._kept: dict[str, _Kept] = {}

    def keep(self, job: str, inputs: object, work: Callable[[Progress], _Result]) -> _Result:
        """The result of `work`, done again only for new `inputs`, and if slow not during a drag."""
        kept = self._kept.get(job)
        if kept is None or (kept.inputs != inputs and not self._put_off(kept)):
            started = time.perf_counter()
            self._screen.progress(0, job)
            try:
                outcome = work(lambda share: self._screen.progress(share, job))
                kept = _Kept(inputs, outcome, False, time.perf_counter() - started)
            except InputError as error:
                kept = _Kept(inputs, error.message, True, time.perf_counter() - started)
            self._kept[job] = kept
        if kept.failed:
            raise InputError(kept.outcome)
        result: _Result = kept.outcome
        return result

    def _put_off(self, kept: _Kept) -> bool:
        slow = self.points.size > _ALWAYS_LIVE and kept.seconds > _LIVE_SECONDS
        waits = slow and self._screen.frames.dragging
        self.behind |= waits
        return waits

    def tuning(self, method: Method) -> dict[str, float]:
        """The arguments for `tuned`."""
        return {method.setting: self._settings[method.setting].value} if method.setting else {}

    def inputs(self, method: Method, *others: object) -> object:
        return method, self.tuning(method), others

    def fitted(self, method: Method) -> Density:
        """The fit before any tuning."""
        return self.keep(
            f"Fitting the {method.title.partition(',')[0]}",
            None,
            lambda progress: fit_density(
                self.points, method.name, names=self.names, progress=progress
            ),
        )

    def density(self, method: Method) -> Density:
        return self.fitted(method).tuned(**self.tuning(method))

    def plane(self, *, whole: bool = False) -> Plane:
        return self.keep(
            "Framing the rows",
            (tuple(self.shown), whole),
            lambda _: Plane(self.points, self.names, self.shown, whole=whole),
        )

    def shape(self, method: Method, plane: Plane) -> Outline:
        density = self.density(method)
        return self.keep(
            f"Drawing the {method.title}",
            self.inputs(method, plane),
            lambda _: plane.shape_of(density),
        )

    def written(self, value: float, column: int) -> str:
        """A value with the digits that its column's spread calls for."""
        return resolved(float(value), self._scales[column])

    def blanked(self, values: Any) -> Any:
        """A new column for the table, with nothing in the rows that have no value."""
        return np.where(self.used, np.asarray(values, dtype=object), None)  # type: ignore[call-overload]
