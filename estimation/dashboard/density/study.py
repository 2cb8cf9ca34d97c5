"""The chosen columns of a table, and all that has been worked out from them."""

import time
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from estimation.charts.density import Outline, Plane
from estimation.dashboard.density.methods import KERNEL, METHODS, Method
from estimation.dashboard.density.state import Desk
from estimation.dashboard.runtime.page import Screen
from estimation.density import MOST_KERNEL_ROWS, Classifier, Density, fit_classifier, fit_density
from estimation.density.columns import described
from estimation.density.holes import nonempty
from estimation.density.labels import MOST_CLASSES
from estimation.density.progress import Progress
from estimation.errors import InputError, quoted
from estimation.formatting import resolved
from estimation.numerics import Array
from estimation.tables import Table

_Result = TypeVar("_Result")

_MOST_SUGGESTED = 4
_MOST_FITTED = 400_000  # cells
_ALWAYS_LIVE = 2000  # cells
_LIVE_SECONDS = 0.05
_DOING = {
    "read": "Reading the columns",
    "fit": "Fitting the density",
    "draw": "Drawing the density",
    "score": "Testing on unseen rows",
    "rows": "Going through the rows",
}


class _Kept(NamedTuple):
    inputs: object
    outcome: Any  # the result, or its InputError
    seconds: float


class Study:
    """Made for each drawing. What it works out is kept while the table and columns stay."""

    def __init__(self, desk: Desk, table: Table, screen: Screen[Desk]) -> None:
        self.desk, self.setup, self.table, self._screen = desk, desk.setup, table, screen
        self.method = METHODS[desk.setup.method]
        chosen = desk.setup.columns
        # A new layout can rename the columns. The choice is kept for when they come back.
        self.names = tuple(name for name in chosen or () if name in table.numeric_columns)
        if chosen is None or (chosen and not self.names):
            self.names = self.suggested or table.numeric_columns[:1]
        axes = (name for name in desk.setup.axes if name in self.names)
        self.shown = list(map(self.names.index, dict.fromkeys([*axes, *self.names])))[:2]
        self.behind = False  # whether a result is waiting for a slider's release
        self._kept: dict[object, _Kept] = screen.memo("study", (table, self.names), dict)

    @property
    def suggested(self) -> tuple[str, ...]:
        """The columns that are more than row numbers, ids, dates, a constant or a few codes."""
        few = min(5, len(self.table) // 2)
        measured = (
            each for each in self.table.profiles if each.is_quantity and each.distinct > few
        )
        return tuple(each.name for each in measured)[:_MOST_SUGGESTED]

    def keep(
        self, job: str, subject: object, inputs: object, work: Callable[[Progress], _Result]
    ) -> _Result:
        """The result of `work`, done again only for new `inputs`, and if slow not during a drag."""
        kept = self._kept.get((job, subject))
        if kept is None or (kept.inputs != inputs and not self._put_off(kept)):
            started = time.perf_counter()
            self._screen.progress(0, _DOING[job])
            try:
                outcome: object = work(lambda share: self._screen.progress(share, _DOING[job]))
            except InputError as error:
                outcome = error.with_traceback(None)
            kept = self._kept[job, subject] = _Kept(inputs, outcome, time.perf_counter() - started)
        if isinstance(kept.outcome, InputError):
            raise kept.outcome.with_traceback(None)
        result: _Result = kept.outcome
        return result

    def _put_off(self, kept: _Kept) -> bool:
        slow = self.points.size > _ALWAYS_LIVE and kept.seconds > _LIVE_SECONDS
        waits = slow and self._screen.dragging
        self.behind |= waits
        return waits

    @cached_property
    def _read(self) -> tuple[Array, list[str]]:
        def read(_: Progress) -> tuple[Array, list[str]]:
            if not self.table.numeric_columns:
                raise InputError(
                    "No column holds numbers. Check how the file is read, under Table."
                )
            if not self.names:
                raise InputError("Choose at least one column.")
            columns, notes = zip(*map(self.table.read_numbers, self.names), strict=True)
            points = np.column_stack(columns)
            points.flags.writeable = False  # so that the fits share it
            return points, [note for each in notes for note in each]

        return self.keep("read", "points", None, read)

    @property
    def points(self) -> Array:
        return self._read[0]

    @property
    def notes(self) -> list[str]:
        return self._read[1]

    @property
    def used(self) -> Any:
        """Which rows have a value."""
        return self.keep("read", "used", None, lambda _: nonempty(self.points))

    @cached_property
    def spreads(self) -> list[float]:
        """Each column's standard deviation. Refuses a column that has no density."""
        scale = self.keep(
            "read", "spreads", None, lambda _: described(self.points, self.names)[0].scale
        )
        return list(map(float, scale))

    @property
    def warning(self) -> str:
        def warnings() -> Iterator[str]:
            for name in self.names:
                if value := self.table.placeholder(name):
                    yield (
                        f"In {quoted(name)}, {quoted(value)} comes up often, far from the rest. "
                        "If it stands for a missing value, enter it as “Missing” under Table."
                    )

        return self.keep("read", "warning", None, lambda _: next(warnings(), ""))

    @property
    def others(self) -> list[str]:
        return [name for name in self.table.columns if name not in self.names]

    def likely_classes(self, *, plain: bool = False) -> str:
        """A column that may name classes. A `plain` one holds words, with ten rows to each."""
        most = min(MOST_CLASSES, len(self.table) / (10 if plain else 2))
        fitting = [
            each
            for each in self.table.profiles
            if each.name not in self.names and 2 <= each.distinct <= most
            if not (plain and each.is_numeric)
        ]
        return min(fitting, key=lambda each: each.is_numeric).name if fitting else ""

    def labels(self, column: str) -> Any:
        return self.keep(
            "read", "labels", column, lambda _: np.array(self.table.labels(column), object)
        )

    def tuning(self, method: Method) -> dict[str, float]:
        """The arguments for `tuned`."""
        return {method.setting: self.setup.entries[method.setting].value} if method.setting else {}

    def inputs(self, method: Method, *others: object) -> object:
        return method, self.tuning(method), others

    def options(self, progress: Progress) -> dict[str, Any]:
        """The arguments for any fit."""
        most = max(_MOST_FITTED // len(self.names), MOST_KERNEL_ROWS + 1)
        return {"names": self.names, "most_rows": most, "progress": progress}

    def density(self, method: Method) -> Density:
        def fit(progress: Progress) -> Density:
            return fit_density(self.points, method.name, **self.options(progress))

        return self.keep("fit", method.name, None, fit).tuned(**self.tuning(method))

    def classifier(self, column: str) -> Classifier:
        def fit(progress: Progress) -> Classifier:
            labels, name = self.labels(column), self.method.name
            return fit_classifier(self.points, labels, name, **self.options(progress))

        fitted = self.keep("fit", "classes", (self.method.name, column), fit)
        return fitted.tuned(**self.tuning(self.method))

    @property
    def scotts_width(self) -> float:
        """The kernel's standard deviation along the chart's x axis, by Scott's rule."""
        return 1 / self.density(KERNEL).tuned(bandwidth=1).bandwidth_for(1, self.shown[0])

    def plane(self, *, whole: bool = False) -> Plane:
        return self.keep(
            "draw",
            "plane",
            (self.shown, whole),
            lambda _: Plane(self.points, self.names, self.shown, whole=whole),
        )

    def outline(self, method: Method, plane: Plane) -> Outline:
        density, inputs = self.density(method), self.inputs(method, plane)
        return self.keep(
            "draw", (method.name, method.setting), inputs, lambda _: plane.shape_of(density)
        )

    def written(self, value: float, column: int) -> str:
        """A value with the digits that its column's spread calls for."""
        return resolved(float(value), self.spreads[column])

    def cells(self, values: Array) -> list[str]:
        return [self.written(value, column) for column, value in enumerate(values)]
