"""Prior, likelihood and posterior of one parameter, with the intervals beneath them."""

from collections.abc import Sequence

from estimation.charts import parts
from estimation.charts.intervals import interval_traces
from estimation.charts.panel import MOST_IN_DETAIL, Canvas, parameter_panel
from estimation.charts.parts import LIKELIHOOD, PRIOR, Figure, Style, Trace
from estimation.distributions import Discrete
from estimation.formatting import level_percent
from estimation.inference.estimate import Estimate
from estimation.inference.fit import Fit
from estimation.numerics import Interval
from estimation.wording.sentences import INTERVAL_NAMES, credible, sentence


def curves(fits: Sequence[Fit], canvas: Canvas) -> Figure:
    data = fits[0].data.about()
    panel = parameter_panel(fits, canvas, 0, data.support)
    description = sentence(fits, canvas.interval)
    across = parts.axis(panel.frame, f"{parts.literal(fits[0].estimate().name, 60)} {data.symbol}")
    discrete = isinstance(fits[0].prior, Discrete)
    upward = parts.bare_axis((0, panel.top), "probability" if discrete else "density")
    if canvas.compact:
        return parts.figure(panel.traces, description, xaxis=across, yaxis=upward)
    names, rows = _interval_rows(fits, canvas.interval, panel.frame)
    captions = [(panel.frame[0], row - 0.16, name, "top right") for row, name in enumerate(names)]
    rows.append(parts.labels(captions) | {"textfont": {"size": 11}})
    # The rows hang below zero on the curves' own axis: a second axis would be slow to draw.
    share = min(0.085 * len(names), 0.42)
    depth = panel.top * share / (1 - share)
    step = depth / (len(names) + 0.5)
    rows = [trace | {"y": -(trace["y"] + 1.1) * step} for trace in rows]
    upward["range"][0] = -depth
    return parts.figure(panel.traces + rows, description, xaxis=across, yaxis=upward)


def _interval_rows(
    fits: Sequence[Fit], kind: str, frame: Interval
) -> tuple[list[str], list[Trace]]:
    """One row an interval: its name, then the bars and the points on them."""
    level = level_percent(fits[0].level)
    rows: list[tuple[str, Style, float | None, Sequence[Interval]]] = []
    for place, fit in enumerate(fits[:MOST_IN_DETAIL]):
        estimate = fit.estimate()
        owner = f"{parts.literal(fit.name, 16)}: " if len(fits) > 1 else ""
        confidence = [estimate.confidence] if estimate.confidence else []
        rows.append((f"{owner}MLE, {level} confidence", LIKELIHOOD, estimate.mle, confidence))
        for each in INTERVAL_NAMES if len(fits) == 1 else [kind]:
            center, value = ("MAP", estimate.map) if each == "hdi" else ("Median", estimate.median)
            name = f"{owner}{center}, {level} {INTERVAL_NAMES[each]}"
            rows.append((name, parts.group_style(place), value, credible(estimate, each)))
    if len(fits) == 1 and (prior := fits[0].prior_marginal()):
        before = Estimate("", None, None, equal_tailed=prior.equal_tailed(fits[0].level))
        rows.append(
            (
                f"Prior median, {level} equal-tailed",
                PRIOR,
                prior.median,
                credible(before, "equal_tailed"),
            )
        )
    placed = [(style, row, value, pieces) for row, (_, style, value, pieces) in enumerate(rows)]
    return [name for name, *_ in rows], interval_traces(placed, frame)
