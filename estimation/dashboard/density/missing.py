"""Missing values, filled from the rest of their rows; and a trial of that on known values."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from estimation.charts.density import missing_chart
from estimation.dashboard import widgets
from estimation.dashboard.density.methods import Method
from estimation.dashboard.density.study import Study
from estimation.dashboard.density.view import MOST_LISTED, Finding, View, column_picker
from estimation.dashboard.runtime.elements import Child
from estimation.density import Density, Imputation, fit_density
from estimation.density.holes import nonempty
from estimation.density.progress import Progress
from estimation.errors import InputError, quoted
from estimation.formatting import counted
from estimation.numerics import Array


class Missing(View):
    title = "Missing values"
    purpose = "To test the filling, hide every fifth value of a column and see what comes back."
    fewest_columns = 2
    picks = ("hide",)

    def suggest(self, study: Study, example: bool) -> None:
        # The examples have no holes of their own. A user's values are never hidden unasked.
        self.picked.setdefault("hide", study.names[0] if example else "")

    def controls(self, study: Study) -> Child:
        choose = partial(self.picked.__setitem__, "hide")
        return column_picker("hide", "Hide in", study.names, self.picked["hide"], choose, "None")

    def _hidden_column(self, study: Study) -> int | None:
        name = self.picked["hide"]
        return study.names.index(name) if name in study.names else None

    def _filled(self, study: Study, method: Method, hidden: int | None) -> Imputation:
        def refit(progress: Progress) -> tuple[Array, Density]:
            points = study.points.copy()
            points[::5, hidden] = np.nan
            return points, fit_density(points, method.name, names=study.names, progress=progress)

        def fill(progress: Progress) -> Imputation:
            result = density.tuned(**study.tuning(method)).imputation(points, progress=progress)
            return replace(result, filled=result.filled & nonempty(points)[:, None])

        if hidden is None:
            points, density = study.points, study.fitted(method)
        else:
            points, density = study.keep("Fitting the rest", (method.name, hidden), refit)
        return study.keep("Filling the holes", study.inputs(method, hidden), fill)

    def find(self, study: Study, method: Method) -> Finding:
        hidden = self._hidden_column(study)
        result = self._filled(study, method, hidden)
        cells, numbers = np.argwhere(result.filled), study.table.row_numbers
        sentence = f"Filled {counted(len(cells), 'value')}, each from the rest of its row."
        if not len(cells):
            sentence = "No row has some values and lacks others. Hide some to test the filling."
        trial = None if hidden is None else _trial(study, result, hidden)
        header = ["Row", "Column", "Filled", f"{result.level:.0%} interval", "Truth"]
        rows = []
        for row, column in cells[:MOST_LISTED]:
            value, low, high, truth = (
                study.written(each[row, column], column)
                for each in (result.values, result.low, result.high, study.points)
            )
            rows.append([str(numbers[row]), study.names[column], value, f"{low} to {high}", truth])
        width = 5 if trial else 4
        table = widgets.table("Filled values", header[:width], [row[:width] for row in rows])
        plane = study.plane()
        figure = missing_chart(plane, study.shape(method, plane), method.style, result, sentence)
        aside = [trial, table if rows else None]
        notes = list(study.fitted(method).notes)
        if rows and not result.filled[:, plane.columns].any():
            notes.append(f"To see filled values, put {quoted(rows[0][1])} on an axis.")
        if not study.used.all():
            notes.append("A row with none of the chosen values is left empty.")
        return Finding(sentence, plane, figure, aside, notes)

    def new_columns(self, study: Study, method: Method) -> dict[str, Any]:
        result = self._filled(study, method, self._hidden_column(study))
        columns: dict[str, Any] = {}
        for place in np.flatnonzero(result.filled.any(axis=0)):
            name, filled, given = (
                study.names[place],
                result.filled[:, place],
                study.points[:, place],
            )
            source = np.where(
                np.isnan(given), "filled", np.where(filled, "hidden, filled", "given")
            )
            columns |= {
                f"{name} complete": np.where(filled, result.values[:, place], given),
                f"{name} low": np.where(filled, result.low[:, place], np.nan),
                f"{name} high": np.where(filled, result.high[:, place], np.nan),
                f"{name} source": study.blanked(source),
            }
        return columns


def _trial(study: Study, result: Imputation, column: int) -> Child:
    """How near the filled values came to the hidden ones."""
    known = ~np.isnan(study.points[:, column])
    tested = known & result.filled[:, column]
    if not tested.any():
        raise InputError(f"No value of {quoted(study.names[column])} is there to hide and fill.")
    truth, values, low, high = (
        each[tested, column] for each in (study.points, result.values, result.low, result.high)
    )
    guesses = values, study.points[known & ~tested, column].mean()
    error, naive = (
        study.written(np.sqrt(np.mean((each - truth) ** 2)), column) for each in guesses
    )
    covered = np.mean((low <= truth) & (truth <= high))
    return widgets.cards(
        widgets.card("RMS error", error, f"{naive} using the average", "posterior", "error"),
        widgets.card(
            "Inside the interval",
            f"{covered:.0%}",
            f"of {counted(len(truth), 'hidden value')}",
            name="covered",
        ),
    )
