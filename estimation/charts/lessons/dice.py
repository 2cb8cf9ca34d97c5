"""The chances of a die's faces."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from estimation.charts import parts
from estimation.charts.lessons.styles import MARGIN, YOURS
from estimation.charts.parts import LIKELIHOOD, Figure, Style, Trace
from estimation.formatting import plain
from estimation.numerics import Array, Numbers

_FACES = np.arange(1, 7)

Die = tuple[str, Style, Numbers]  # a name, a style and six chances


def dice(series: Sequence[Die]) -> Figure:
    """Several dice, face by face."""
    tallest = max(max(shares) for *_, shares in series)
    return parts.figure(
        _bars(series),
        _in_words(series),
        xaxis=_face_axis(),
        yaxis=parts.axis((0, max(0.45, 1.1 * tallest)), "chance"),
        margin=MARGIN,
    )


def scored_die(
    shares: Array, score: float, tried: Array, scores: Sequence[float], *, whole: bool
) -> Figure:
    """A die beside its likelihood, on the `whole` curve of `scores` by the chance of a one."""
    series = [("Your die", YOURS, shares)]
    curve = [parts.line(tried, scores, LIKELIHOOD, "Likelihood", 2)] if whole else []
    stem = parts.line([shares[0]] * 2, [0, score], YOURS, "", 2)
    point = parts.dots(shares[:1], [score], YOURS, "", 2, 14)
    return parts.figure(
        [*_bars(series), *curve, stem, point],
        f"{_in_words(series)} Its likelihood is {plain(score, 3)}.",
        xaxis=_face_axis(domain=[0, 0.48]),
        yaxis=parts.axis((0, max(0.6, 1.1 * shares.max())), "chance"),
        xaxis2=parts.axis((0, 1), "chance of a one", domain=[0.57, 1], anchor="y2"),
        yaxis2=parts.bare_axis((0, 1.15 * max(scores)), "likelihood", anchor="x2"),
        margin=MARGIN,
    )


def _bars(series: Sequence[Die]) -> list[Trace]:
    width = 0.8 / len(series)
    traces, texts = [], []
    for place, (name, style, shares) in enumerate(series):
        x = _FACES + (place - (len(series) - 1) / 2) * width
        traces.append(parts.bars(x, shares, style, name, 0.92 * width))
        texts += [(at, y, _short(y), "top center") for at, y in zip(x, shares, strict=True)]
    return [*traces, parts.labels(texts)]


def _short(share: float) -> str:
    return f"{share:.2f}".removeprefix("0") if share else "<b>0</b>"


def _face_axis(**rest: Any) -> dict[str, Any]:
    return parts.axis((0.5, 6.5), "face", tickvals=_FACES.tolist(), showgrid=False, **rest)


def _in_words(series: Sequence[Die]) -> str:
    return " ".join(
        f"{name}, faces 1 to 6: {', '.join(plain(share, 3) for share in shares)}."
        for name, _, shares in series
    )
