"""A few representative points in place of all the rows."""

from typing import Any

import numpy as np

from estimation.charts.density import quantisation_chart
from estimation.dashboard import widgets
from estimation.dashboard.density.methods import Method
from estimation.dashboard.density.study import Study
from estimation.dashboard.density.view import MOST_LISTED, Finding, View
from estimation.dashboard.widgets.entries import Entry
from estimation.density import Quantization
from estimation.density.quantization import MOST_CENTERS
from estimation.fields import Number
from estimation.formatting import counted, plain

_SIZE = Number(
    "Points k", "How many points stand in for the rows.", 1, MOST_CENTERS, True, span=(1, 16)
)


class Quantisation(View):
    title = "Quantisation"
    purpose = "The points go where the density is high, and each row takes the nearest."

    def __init__(self) -> None:
        super().__init__()
        self.entries["k"] = Entry(_SIZE, 2)

    def _placed(self, study: Study, method: Method) -> Quantization:
        density, size = study.density(method), self.entries["k"].value
        return study.keep(
            "Placing the points",
            study.inputs(method, size),
            lambda progress: density.quantize(size, progress=progress),
        )

    def find(self, study: Study, method: Method) -> Finding:
        result = self._placed(study, method)
        counts = np.bincount(result.labels[study.used], minlength=len(result.centers))
        sentence = (
            f"Replacing {counted(counts.sum(), 'row')} with {counted(len(counts), 'point')} "
            f"loses {plain(round(100 * result.error, 6), 3)}% of their variance."
        )

        def written(values: Any) -> list[str]:
            return [study.written(value, column) for column, value in enumerate(values)]

        rows = [
            [str(place + 1), f"{counts[place]:,}", *written(center)]
            for place, center in enumerate(result.centers[:MOST_LISTED])
        ]
        rows.append(["RMS error", "", *written(result.column_errors)])
        table = widgets.table("Points", ["Point", "Rows", *study.names], rows, explain=False)
        plane = study.plane()
        figure = quantisation_chart(plane, study.shape(method, plane), result, sentence)
        return Finding(sentence, plane, figure, table, study.fitted(method).notes)

    def new_columns(self, study: Study, method: Method) -> dict[str, Any]:
        result = self._placed(study, method)
        coordinates = zip(study.names, result.centers[result.labels].T, strict=True)
        return {"point": study.blanked(result.labels + 1)} | {
            f"{name} quantised": study.blanked(values) for name, values in coordinates
        }
