"""An axis to mark a guess on, with nothing that gives the posterior away."""

from estimation.charts import parts
from estimation.charts.frames import extent, hull, padded, peak, sample
from estimation.charts.parts import LIKELIHOOD, OTHER, PRIOR, Figure, Trace
from estimation.distributions import Continuous, Discrete
from estimation.inference.fit import Fit


def guess_chart(fit: Fit, index: int, guess: float | None) -> Figure:
    prior, likelihood = fit.prior_marginal(index), fit.data.scaled_likelihood
    limits = fit.data.limits(index)
    spans = [extent(each) for each in (prior, likelihood) if each]
    if confidence := fit.data.confidence(0.99, index):
        spans.append(confidence)
    frame = padded(hull(spans or [(max(limits[0], -1), 1)]), 0.1, limits)
    curves = [
        (*sample(each, frame), each, style, name)
        for each, style, name in ((prior, PRIOR, "Prior"), (likelihood, LIKELIHOOD, "Likelihood"))
        if isinstance(each, Continuous)
    ]
    top = 1.25 * max((peak(each, x, y) for x, y, each, _, _ in curves), default=0) or 1
    traces = [parts.line(x, y.clip(max=2 * top), style, name) for x, y, _, style, name in curves]
    if isinstance(prior, Discrete):
        values, weights = prior.possible
        traces.append(parts.dots(values, 0.8 * top * weights / weights.max(), PRIOR, "Prior"))
    return parts.figure(
        traces + ([] if guess is None else guess_mark(guess, top)),
        "The prior and the likelihood, and an axis to mark your guess on.",
        xaxis=parts.axis(frame, parts.literal(fit.terms.parameter_of(fit.data, index), 60)),
        yaxis=parts.bare_axis((0, top)),
    )


def guess_mark(guess: float, top: float) -> list[Trace]:
    return [parts.line([guess, guess], [0, top], OTHER._replace(width=3), "Your guess")]
