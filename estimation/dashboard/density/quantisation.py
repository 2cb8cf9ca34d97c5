"""A few representative points in place of all the rows."""

from typing import Any

import numpy as np

from estimation.charts.density import quantisation_chart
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
from estimation.density import Quantization
from estimation.formatting import counted, plain

_FEW = 2000  # rows, for which the result of every k is kept


def _placed(study: Study) -> Quantization:
    size = study.setup.entries["k"].value
    # The density only fills holes, so without any its settings change nothing.
    holes = study.keep("read", "holes", None, lambda _: np.isnan(study.points[study.used]).any())
    return study.keep(
        "rows",
        ("centers", size * (len(study.points) < _FEW)),
        study.inputs(study.method, size) if holes else size,
        lambda progress: study.density(study.method).quantize(size, progress=progress),
    )


def _find(study: Study) -> Finding:
    result, plane = _placed(study), study.plane()
    counts = np.bincount(result.labels[study.used], minlength=len(result.centers))
    sentence = (
        f"Replacing {counted(counts.sum(), 'row')} with {counted(len(counts), 'point')} "
        f"loses {plain(round(100 * result.error, 6), 3)}% of their variance."
    )
    rows = [
        [str(place + 1), f"{counts[place]:,}", *study.cells(center)]
        for place, center in enumerate(result.centers[:MOST_LISTED])
    ]
    rows.append(["RMS error", "", *study.cells(result.column_errors)])
    table = listing("Points", ["Point", "Rows", *study.names], rows, len(counts))
    figure = quantisation_chart(plane, study.outline(study.method, plane), result, sentence)
    return Finding(sentence, plane, figure, table, study.density(study.method).notes)


def _added(study: Study) -> Added:
    result, used, names = _placed(study), study.used, study.names

    def columns(part: slice) -> dict[str, Any]:
        coordinates = zip(names, result.centers[result.labels[part]].T, strict=True)
        added = {f"{name} quantised": values for name, values in coordinates}
        return only_where(used[part], {"point": result.labels[part] + 1, **added})

    return columns


QUANTISATION = Topic(
    "Quantisation",
    "The points go where the density is high, and each row takes the nearest.",
    lambda study: slider(study.desk, "k"),
    _find,
    _added,
)
