"""The rows of lowest density."""

import math
from typing import Any

import numpy as np

from estimation.charts.density import outliers_chart
from estimation.dashboard import widgets
from estimation.dashboard.density.methods import Method
from estimation.dashboard.density.study import Study
from estimation.dashboard.density.view import MOST_LISTED, Finding, View
from estimation.dashboard.widgets.entries import Entry
from estimation.density.progress import Progress
from estimation.fields import Number
from estimation.formatting import counted, resolved
from estimation.numerics import Array

_TIE = 1e-9
_THRESHOLD = Number(
    "Rarest %", "The share of the rows to flag.", 1e-6, 100, scale="logarithmic", span=(0.1, 50)
)


class Outliers(View):
    title = "Outliers"
    purpose = "A row is strange where the density, fitted without it, is low."

    def __init__(self) -> None:
        super().__init__()
        self.entries["threshold"] = Entry(_THRESHOLD, 2)

    def _ranked(self, study: Study, method: Method) -> tuple[Array, Any, int]:
        """The scores, the rows from the strangest down, and how many of those are flagged."""
        density = study.density(method)

        def rank(progress: Progress) -> tuple[Array, Any]:
            scores = density.outlier_scores(progress=progress)
            order = np.argsort(-scores, kind="stable")
            return scores, order[study.used[order]]

        scores, order = study.keep("Scoring each row", study.inputs(method), rank)
        ranked = np.append(scores[order], -np.inf)
        wanted = math.ceil(len(order) * self.entries["threshold"].value / 100)
        # Equal rows stay together: under the threshold, unless that would leave none flagged.
        count = (ranked > ranked[wanted] + _TIE).sum() or (ranked >= ranked[0] - _TIE).sum()
        return scores, order, int(count)

    def find(self, study: Study, method: Method) -> Finding:
        scores, order, count = self._ranked(study, method)
        numbers = study.table.row_numbers
        sentence = (
            f"Flagged: {count:,} of {counted(len(order), 'row')}, with a score of "
            f"{resolved(scores[order[count - 1]], 1)} or more. "
            f"The strangest is row {numbers[order[0]]}."
        )
        rows = [
            [
                str(numbers[row]),
                resolved(scores[row], 1),
                *(study.written(value, column) for column, value in enumerate(study.points[row])),
            ]
            for row in order[: min(count, MOST_LISTED)]
        ]
        aside = [
            widgets.table("Flagged rows", ["Row", "Score", *study.names], rows, explain=False),
            widgets.hint("The score is minus the log density: one more is 2.7 times as rare."),
        ]
        plane = study.plane(whole=True)
        shape = study.shape(method, plane)
        figure = outliers_chart(plane, shape, method.style, order[:count], sentence)
        return Finding(sentence, plane, figure, aside, study.fitted(method).notes)

    def new_columns(self, study: Study, method: Method) -> dict[str, Any]:
        scores, order, count = self._ranked(study, method)
        ranks = np.zeros(len(scores), dtype=int)
        ranks[order] = np.arange(1, len(order) + 1)
        return {
            "outlier score": study.blanked(scores),
            "outlier rank": study.blanked(ranks),
            "outlier": study.blanked(np.where(ranks <= count, "yes", "no")),
        }
