"""A result's numbers and curves as CSV."""

import math
from collections.abc import Iterator

import numpy as np

from estimation.analysis import Analysis
from estimation.charts.forest import shown_categories
from estimation.charts.frames import Frames, extent, sample
from estimation.distributions import Continuous, Discrete
from estimation.inference.fit import Fit
from estimation.tables import write_csv


def numbers(analysis: Analysis) -> str:
    """One row a group and parameter, at full precision. An HDI in pieces gets more columns."""
    rows = []
    comparison = analysis.comparison.to_dict() if analysis.comparison else {}
    for place, fit in enumerate(analysis.groups):
        for index, row in enumerate(fit.records()):
            for name in ("prob_best", "expected_loss", "prob_special"):
                if name in comparison:
                    row[name] = None if index else comparison[name][place]
            rows.append(row)
    header = list(dict.fromkeys(name for row in rows for name in row))
    return write_csv(header, [[row.get(name) for row in rows] for name in header])


def curves(analysis: Analysis) -> str:
    """Densities, or under a discrete prior probabilities. The likelihood has a total of 1."""
    fits = analysis.groups
    data = fits[0].data
    indices = shown_categories(fits[:1]) if data.has_categories else range(len(data.parameters))
    rows = [
        (fit.name, fit.data.parameters[index], *point)
        for fit in fits
        for index in indices
        for point in _points(fit, index)
    ]
    header = ["group", "parameter", "value", "prior", "likelihood", "posterior"]
    return write_csv(header, list(zip(*rows, strict=True)))


def _points(fit: Fit, index: int) -> Iterator[tuple[float, ...]]:
    prior, posterior = fit.prior_marginal(index), fit.marginal(index)
    likelihood = fit.data.scaled_likelihood
    if isinstance(posterior, Discrete) and isinstance(prior, Discrete):
        x = np.array(posterior.values)
        heights = likelihood.logpdf(x) if likelihood else 0 * x
        heights = np.exp(heights - heights.max())
        yield from zip(
            x, prior.probabilities, heights / heights.sum(), posterior.probabilities, strict=True
        )
    elif isinstance(posterior, Continuous):
        each = (prior, likelihood, posterior)
        limits = fit.data.limits(index)
        frame = Frames().around(
            "", [extent(posterior)], [extent(one) for one in each if one], limits
        )
        x, _ = sample(posterior, frame)
        columns = [one.pdf(x) if isinstance(one, Continuous) else x * math.nan for one in each]
        yield from zip(x, *columns, strict=True)
