"""One row an estimate: the MLE with its confidence interval, over the MAP with its credible one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from estimation.charts import parts
from estimation.charts.intervals import interval_traces
from estimation.charts.panel import Canvas
from estimation.charts.parts import LIKELIHOOD, POSTERIOR, PRIOR, Figure, Style
from estimation.formatting import level_percent
from estimation.inference.estimate import Estimate
from estimation.inference.fit import Fit
from estimation.numerics import Interval
from estimation.wording.result import peak_title
from estimation.wording.sentences import INTERVAL_NAMES, credible, sentence

MOST_ROWS = 24


class Row(NamedTuple):
    label: str
    estimate: Estimate
    style: Style = POSTERIOR
    prior: Interval | None = None


def forest(
    rows: Sequence[Row], fit: Fit, canvas: Canvas, title: str, limits: Interval, description: str
) -> Figure:
    """`fit` is any of the fits that the rows come from."""
    roomy, long = len(rows) <= 12, len(rows) > MOST_ROWS  # a long one has its axis at the top
    placed: list[Any] = []
    for place, row in enumerate(rows):
        estimate = row.estimate
        confidence = [estimate.confidence] if estimate.confidence else []
        placed.append((LIKELIHOOD, place - 0.22, estimate.mle, confidence))
        placed.append((row.style, place + 0.1, estimate.map, credible(estimate, canvas.interval)))
    needed = [piece for *_, pieces in placed[1::2] for piece in pieces]
    needed += [(value, value) for _, _, value, _ in placed if value is not None]
    context = [piece for *_, pieces in placed[::2] for piece in pieces]
    frame = canvas.frames.around("forest", needed, context, limits)
    priors = [
        (*row.prior, place + 0.34, place + 0.34) for place, row in enumerate(rows) if row.prior
    ]
    level = level_percent(fit.level)
    peak = peak_title(fit)
    keys = [
        parts.dots([None], [None], LIKELIHOOD, f"MLE, {level} confidence"),
        parts.dots([None], [None], POSTERIOR, f"{peak}, {level} {INTERVAL_NAMES[canvas.interval]}"),
    ]
    names = [parts.literal(name) for name in parts.told_apart([row.label for row in rows], 22)]
    return parts.figure(
        [
            *interval_traces(placed, frame, 3 if roomy else 1.6),
            *keys,
            parts.line(*parts.segments(priors), PRIOR, f"Prior, {level}" * bool(priors)),
        ],
        description,
        xaxis=parts.axis(frame, title, side="top" if long else "bottom"),
        yaxis=parts.axis(
            (len(rows) - 0.5, -0.5),
            tickvals=list(range(len(rows))),
            ticktext=names,
            showgrid=False,
            ticklabelstandoff=8,
            tickfont={"size": 13 if roomy else 11},
            minor={
                "tickvals": np.arange(len(rows) - 1) + 0.5,
                "showgrid": True,
                "gridcolor": parts.GRID,
            },
        ),
        margin={
            "l": 20 + 7 * max(map(len, names)),
            "r": 16,
            "t": 46 if long else 6,
            "b": 6 if long else 44,
        },
    )


def shown_categories(fits: Sequence[Fit]) -> list[int]:
    """The commonest categories, as many as can be read, in their own order."""
    shares = np.nansum(np.array([fit.data.estimates for fit in fits], dtype=float), axis=0)
    return sorted(np.argsort(-shares, kind="stable")[: max(MOST_ROWS // len(fits), 2)].tolist())


def categories(fits: Sequence[Fit], canvas: Canvas) -> Figure:
    rows = []
    for index in shown_categories(fits):
        for place, fit in enumerate(fits):
            estimate, prior = fit.estimate(index), fit.prior_marginal(index)
            if len(fits) > 1:
                rows.append(
                    Row(f"{estimate.name} · {fit.name}", estimate, parts.group_style(place))
                )
            else:
                rows.append(
                    Row(
                        estimate.name,
                        estimate,
                        prior=prior.equal_tailed(fit.level) if prior else None,
                    )
                )
    return forest(rows, fits[0], canvas, "probability", (0, 1), sentence(fits, canvas.interval))
