"""An approximation beside the exact posterior, and the gap from its ELBO to the evidence."""

from collections.abc import Callable

import numpy as np

from estimation.charts import parts
from estimation.charts.frames import peak, sample
from estimation.charts.parts import OTHER, POSTERIOR, PRIOR, Figure, Style, Trace
from estimation.distributions import Continuous
from estimation.formatting import resolved
from estimation.numerics import Array, Interval

_Q = OTHER._replace(dash="dash", symbol="circle", width=3)
_LAPLACE = Style("#c85aa5", "dot")
_DEPTH = 5  # how far below the log evidence the lower panel reaches


def approximation_chart(
    posterior: Continuous,
    q: Callable[[Array], Array],
    laplace: Continuous | None,
    frame: Interval,
    title: str,
    *,
    elbo: float,
    log_evidence: float,
    headroom: float = 1.5,
) -> Figure:
    """`q` is the approximation's density. Only the posterior moves the axes."""
    x, y = sample(posterior, frame)
    fine = np.linspace(*frame, 400)
    traces = [
        parts.shade(np.pad(x, 1, "edge"), np.pad(y, 1), POSTERIOR.colour, "the exact posterior"),
        parts.line(x, y, POSTERIOR, "Exact posterior"),
        parts.line(fine, q(fine), _Q, "q"),
    ]
    if laplace:
        traces.append(parts.line(*sample(laplace, frame), _LAPLACE, "Laplace approximation"))
    return parts.figure(
        [*traces, *_gap(elbo, log_evidence)],
        f"The exact posterior of the {title} beside its approximation q, whose ELBO is "
        f"{resolved(log_evidence - elbo, 0.1)} below the log evidence.",
        xaxis=parts.axis(frame, title),
        yaxis=parts.bare_axis((0, headroom * peak(posterior, x, y)), "density", domain=[0, 0.8]),
        xaxis2=parts.bare_axis((log_evidence - 1.1 * _DEPTH, log_evidence + 1.2), anchor="y2"),
        yaxis2=parts.bare_axis((-1, 1), domain=[0.84, 1], anchor="x2"),
    )


def _gap(elbo: float, ceiling: float) -> list[Trace]:
    place = max(elbo, ceiling - _DEPTH)
    texts = [
        (place, -0.3, "ELBO\u2002", "bottom left"),
        ((place + ceiling) / 2, 0.25, "KL" if ceiling - place > 0.25 else "", "top center"),
        (ceiling, 0.0, "\u2002log evidence", "middle right"),
    ]
    return [
        parts.line([ceiling - _DEPTH, place], [0, 0], _Q._replace(dash="solid", width=8), panel=2),
        parts.line([place, ceiling], [0, 0], PRIOR, panel=2),
        parts.line([ceiling, ceiling], [-0.7, 0.7], POSTERIOR, panel=2),
        parts.dots([place], [0], _Q, panel=2, size=14),
        parts.labels(texts, panel=2),
    ]
