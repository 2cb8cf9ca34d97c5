"""Slot machines: what one number says of each, and what the whole posterior says."""

from collections.abc import Mapping, Sequence

from estimation.charts import parts
from estimation.charts.panel import Canvas, parameter_panel
from estimation.charts.parts import LIKELIHOOD, PRIOR, Figure
from estimation.inference import candidates
from estimation.inference.fit import Fit
from estimation.wording.sentences import sentence

_AXIS = "chance of a win"


def points(fits: Sequence[Fit], rates: Mapping[str, float], *, peaks: bool) -> Figure:
    """A row a machine, with its MLE and, if `peaks`, its MAP."""
    rows = range(len(fits))
    traces = [
        parts.line(*parts.segments((x, x, -0.5, len(fits)) for x in rates.values()), PRIOR),
        parts.dots(
            [fit.mle for fit in fits], [row - 0.1 for row in rows], LIKELIHOOD, "MLE", 1, 16
        ),
    ]
    texts = [(x, -0.5, name, "top center") for name, x in rates.items()]
    described = []
    for row, fit in enumerate(fits):
        mle, peak = candidates.peaks(fit)
        texts.append((mle, row - 0.1, f"\u2003MLE <b>{fit.mle:.3f}</b>", "middle right"))
        described.append(f"{fit.name}: MLE {fit.mle:.3f}" + f", MAP {fit.map:.3f}" * peaks + ".")
        if peaks:
            style = parts.group_style(row)
            traces.append(parts.dots([fit.map], [row + 0.1], style, f"MAP of {fit.name}", 1, 16))
            texts.append((peak, row + 0.1, f"\u2003MAP <b>{fit.map:.3f}</b>", "middle right"))
    return parts.figure(
        [*traces, parts.labels(texts)],
        " ".join(described),
        xaxis=parts.axis((0.3, 1), _AXIS),
        yaxis=parts.axis(
            (len(fits) - 0.5, -0.5),
            tickvals=list(rows),
            ticktext=[f"<b>{fit.name}</b>\u2002" for fit in fits],
        ),
        margin={"l": 36, "r": 16, "t": 26, "b": 44},
    )


def posteriors(fits: Sequence[Fit], rates: Mapping[str, float], canvas: Canvas) -> Figure:
    """The posteriors, against the `rates` that a machine can have."""
    panel = parameter_panel(fits, canvas, 0, (0, 1), posteriors_only=True)
    marks = parts.line(*parts.segments((x, x, 0, panel.top) for x in rates.values()), PRIOR)
    names = parts.labels([(x, panel.top, name, "top center") for name, x in rates.items()])
    return parts.figure(
        [marks, names, *panel.traces],
        sentence(fits, canvas.interval),
        xaxis=parts.axis((0, 1), _AXIS),
        yaxis=parts.bare_axis((0, panel.top), "posterior"),
        margin={"l": 36, "r": 16, "t": 26, "b": 44},
    )
