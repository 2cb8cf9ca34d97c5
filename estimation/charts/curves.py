"""Prior, likelihood and posterior of one parameter, with the intervals beneath them."""

import math
from collections.abc import Sequence

import numpy as np

from estimation.charts import parts
from estimation.charts.frames import hull, padded
from estimation.charts.intervals import interval_traces
from estimation.charts.panel import (
    MOST_IN_DETAIL,
    Canvas,
    Drawing,
    Panel,
    markers,
    parameter_panel,
    reach,
)
from estimation.charts.parts import LIKELIHOOD, PRIOR, Figure, Style, Trace
from estimation.distributions import Discrete
from estimation.formatting import level_percent
from estimation.inference.estimate import Estimate
from estimation.inference.fit import Fit
from estimation.inference.questions.quantity import Quantity
from estimation.numerics import Interval
from estimation.wording.scales import IN_PERCENT, axis_title
from estimation.wording.sentences import INTERVAL_NAMES, credible, sentence


def curves(fits: Sequence[Fit], canvas: Canvas) -> Figure:
    data = fits[0].data.about()
    panel = parameter_panel(fits, canvas, 0, data.support)
    title = f"{fits[0].estimate().name} {data.symbol}"
    quantities = [Quantity(fit, 0) for fit in fits]
    return _with_intervals(panel, quantities, canvas, title, sentence(fits, canvas.interval))


def scaled_curves(quantities: Sequence[Quantity], canvas: Canvas) -> Figure:
    """The same picture for any one number: a parameter on another scale, or one of several."""
    first, alone = quantities[0], len(quantities) == 1
    detailed = quantities if len(quantities) <= MOST_IN_DETAIL else ()
    priors = {id(each.source.prior): each.prior for each in detailed if each.prior}.values()
    ghosts = first.of_others(canvas.pinned)
    needed = [reach(each.posterior) for each in (*quantities, *ghosts) if each.posterior]
    context = list(map(reach, priors))
    for estimate in (each.estimate() for each in detailed):
        context += [estimate.confidence] if estimate.confidence else []
        if needed and (mle := estimate.mle) is not None:
            low, high = hull(needed)
            needed += [(mle, mle)] * (abs(mle - (low + high) / 2) < 12 * (high - low))
    needed = [span for span in needed if math.isfinite(span[1] - span[0])]
    context = [span for span in context if math.isfinite(span[1] - span[0])]
    frame = canvas.frame(f"x {first.name}", needed, context, first.limits)
    drawing = Drawing(frame, 1, canvas.frames)
    for place, ghost in enumerate(ghosts):
        style = parts.group_style(place)
        drawing.add(ghost.posterior, style._replace(colour=parts.faded(style.colour, 0.35)), "Kept")
    for prior in priors:
        drawing.add(prior, PRIOR, "Prior", minor=True)
    for each in detailed:
        _add_likelihood(drawing, each, frame, LIKELIHOOD._replace(width=2 if alone else 1))
    names = parts.told_apart([each.source.name for each in quantities])
    for place, each in enumerate(quantities):
        name = "Posterior" if alone else parts.literal(names[place])
        shaded = credible(each.estimate(), canvas.interval)
        drawing.add(each.posterior, parts.group_style(place), name, shaded=shaded)
    top = canvas.frames.top(f"y {first.name}", drawing.peak)
    peaks = [(each.source.name, each.peak_name, each.estimate()) for each in detailed]
    traces = drawing.traces(top, canvas.shades(first.level))
    panel = Panel(traces + markers(peaks, frame, top, 1), frame, top)
    title = axis_title(first.subject, first.formula)
    figure = _with_intervals(panel, quantities, canvas, title, first.sentence(canvas.interval))
    if first.scale in IN_PERCENT:
        figure["layout"]["xaxis"]["tickformat"] = "~%"
    return figure


def _add_likelihood(drawing: Drawing, quantity: Quantity, frame: Interval, style: Style) -> None:
    """It is no density, so a change of scale leaves its heights alone, and its peak at the MLE."""
    estimate = quantity.estimate()
    if isinstance(quantity.posterior, Discrete) or quantity.tails(sum(frame) / 2) is None:
        return
    fine = np.linspace(*padded(estimate.confidence or frame, 0.5), 61)
    x = np.union1d(np.linspace(*frame, 121), np.clip(fine, *frame))
    heights = np.nan_to_num(quantity.log_likelihood(x), nan=-np.inf, neginf=-np.inf)
    if math.isfinite(heights.max()):
        y = np.exp(heights - heights.max())
        y /= np.trapezoid(y, x)
        drawing.add_points(x, y, style, "Likelihood, scaled to fit", float(y.max()), minor=True)


def _with_intervals(
    panel: Panel, quantities: Sequence[Quantity], canvas: Canvas, title: str, description: str
) -> Figure:
    across = parts.axis(panel.frame, parts.literal(title, 90))
    discrete = isinstance(quantities[0].source.prior, Discrete)
    upward = parts.bare_axis((0, panel.top), "probability" if discrete else "density")
    if canvas.compact:
        return parts.figure(panel.traces, description, xaxis=across, yaxis=upward)
    names, rows = _interval_rows(quantities, canvas.interval, panel.frame)
    captions = [(panel.frame[0], row - 0.18, name, "top right") for row, name in enumerate(names)]
    rows.append(parts.labels(captions) | {"textfont": {"size": 11}})
    # The rows hang below zero on the curves' own axis: a second axis would be slow to draw.
    share = min(0.1 * len(names), 0.52)
    depth = panel.top * share / (1 - share)
    step = depth / (len(names) + 0.5)
    rows = [trace | {"y": -(trace["y"] + 1.1) * step} for trace in rows]
    upward["range"][0] = -depth
    return parts.figure(panel.traces + rows, description, xaxis=across, yaxis=upward)


def _interval_rows(
    quantities: Sequence[Quantity], kind: str, frame: Interval
) -> tuple[list[str], list[Trace]]:
    """One row an interval: its name, then the bars and the points on them."""
    level = level_percent(quantities[0].level)
    rows: list[tuple[str, Style, float | None, Sequence[Interval]]] = []
    for place, quantity in enumerate(quantities[:MOST_IN_DETAIL]):
        estimate = quantity.estimate()
        owner = f"{parts.literal(quantity.source.name, 16)}: " if len(quantities) > 1 else ""
        confidence = [estimate.confidence] if estimate.confidence else []
        rows.append((f"{owner}MLE, {level} confidence", LIKELIHOOD, estimate.mle, confidence))
        for each in INTERVAL_NAMES if len(quantities) == 1 else [kind]:
            center, value = ("MAP", estimate.map) if each == "hdi" else ("Median", estimate.median)
            name = f"{owner}{center}, {level} {INTERVAL_NAMES[each]}"
            rows.append((name, parts.group_style(place), value, credible(estimate, each)))
    if len(quantities) == 1 and (prior := quantities[0].prior):
        before = Estimate("", None, None, equal_tailed=prior.equal_tailed(quantities[0].level))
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
