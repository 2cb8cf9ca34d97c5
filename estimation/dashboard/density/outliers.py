"""The rows of lowest density."""

import math
from typing import Any

import numpy as np

from estimation.charts.density import outliers_chart
from estimation.dashboard import widgets
from estimation.dashboard.density.study import Study
from estimation.dashboard.density.topic import (
    MOST_LISTED,
    Added,
    Finding,
    Topic,
    listing,
    only_where,
    slider,
)
from estimation.density.progress import Progress
from estimation.formatting import counted, resolved
from estimation.numerics import Array

_TIE = 1e-9


def _ranked(study: Study) -> tuple[Array, Any, int]:
    """The scores, the rows from the strangest down, and how many of those are flagged."""

    def rank(progress: Progress) -> tuple[Array, Any, Array]:
        scores = study.density(study.method).outlier_scores(units="data", progress=progress)
        order = np.argsort(-scores, kind="stable")
        order = order[study.used[order]]
        return scores, order, np.append(scores[order], -np.inf)

    scores, order, ranked = study.keep("rows", "outliers", study.inputs(study.method), rank)
    wanted = math.ceil(round(len(order) * study.setup.entries["threshold"].value / 100, 9))
    # Equal rows stay together: under the threshold, unless that would leave none flagged.
    count = (ranked > ranked[wanted] + _TIE).sum() or (ranked >= ranked[0] - _TIE).sum()
    return scores, order, int(count)


def _find(study: Study) -> Finding:
    scores, order, count = _ranked(study)
    numbers, method = study.table.row_numbers, study.method
    sentence = (
        f"Flagged: {count:,} of {counted(len(order), 'row')}, with a score of "
        f"{resolved(scores[order[count - 1]], 1)} or more. "
        f"The strangest is row {numbers[order[0]]}."
    )
    rows = [
        [str(numbers[row]), resolved(scores[row], 1), *study.cells(study.points[row])]
        for row in order[: min(count, MOST_LISTED)]
    ]
    aside = [
        listing("Flagged rows", ["Row", "Score", *study.names], rows, count),
        widgets.hint(
            "The score is minus the log density. Each extra point means 2.7 times as rare."
        ),
    ]
    plane = study.plane(whole=True)
    outline = study.outline(method, plane)
    figure = outliers_chart(plane, outline, method.style, order[:count], sentence)
    return Finding(sentence, plane, figure, aside, study.density(method).notes)


def _added(study: Study) -> Added:
    scores, order, count = _ranked(study)
    ranks = np.zeros(len(scores), dtype=int)
    ranks[order] = np.arange(1, len(order) + 1)

    def columns(part: slice) -> dict[str, Any]:
        flags = np.where(ranks[part] <= count, "yes", "no")
        added = {"outlier score": scores[part], "outlier rank": ranks[part], "outlier": flags}
        return only_where(ranks[part] > 0, added)

    return columns


OUTLIERS = Topic(
    "Outliers",
    "A row is strange where the density, fitted without it, is low.",
    lambda study: slider(study.desk, "threshold"),
    _find,
    _added,
)
