"""A result's numbers and curves as CSV."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from estimation.analysis import RANKINGS, Analysis
from estimation.charts.forest import shown_categories
from estimation.charts.frames import Frames, extent, sample
from estimation.distributions import Continuous, Discrete
from estimation.inference.fit import Fit
from estimation.models import Model
from estimation.numerics import Array
from estimation.tables import write_csv
from estimation.wording import plans
from estimation.wording.comparing import MEASURES
from estimation.wording.sheet import Sheet

_GROUP_KEYS = ("parameters", "log_evidence", "dispersion")  # these have columns of their own

Record = dict[str, Any]


def numbers(analysis: Analysis) -> str:
    """At full precision, a row for each group and parameter, and for each contrast of the pair.

    Each other figure follows as a `value`, and all that the result says in words as a `note`.
    """
    result = analysis.to_dict()
    comparison, rows = result.get("comparison", {}), []
    for place, fit in enumerate(analysis.groups):
        first, *others = (row | {"data": fit.terms.describe(fit.data)} for row in fit.records())
        rows += [first | {key: comparison[key][place] for key in RANKINGS if key in comparison}]
        rows += others
    if analysis.comparison and analysis.comparison.prob_best:
        rows += _contrasts(analysis.comparison.about_pair, analysis.scenario.level)
    for group in result["groups"]:
        rows += ({"group": group["name"]} | row for row in figures_of(group, _GROUP_KEYS))
    rows += figures_of(comparison, (*RANKINGS, "pair"))
    rows += figures_of(result, ("groups", "comparison"))
    tables = analysis.answer_sheets + analysis.working_sheets
    sheets = [*analysis.sheets(), *map(in_words, tables)]
    return write_records([*rows, *sentences_of(sheets)])


def _contrasts(pair: Mapping[str, Any], level: float) -> Iterator[Record]:
    for measure in MEASURES:
        if found := pair.get(measure):
            row: Record = {
                "group": plans.pair(pair["baseline"], pair["other"]),
                "parameter": measure,
            }
            pieces = enumerate(found["hdi"] or [], 1)
            intervals = {f"hdi_{place}" if place > 1 else "hdi": ends for place, ends in pieces}
            for name, ends in {"equal_tailed": found["equal_tailed"], **intervals}.items():
                row[f"{name}_low"], row[f"{name}_high"] = ends
            row |= {"level": level, "median": found["median"], "margin": found["margin"]}
            yield row | {f"prob_{side}": found[side] for side in ("below", "within", "above")}


def figures_of(found: object, leave_out: Sequence[str] = (), path: str = "") -> Iterator[Record]:
    """Each number in a piece of JSON, named by its path."""
    if isinstance(found, dict | list | tuple):
        for key, part in found.items() if isinstance(found, dict) else enumerate(found):
            if key not in (*leave_out, "histogram"):
                yield from figures_of(part, (), f"{path}.{key}" if path else str(key))
    elif isinstance(found, int | float) and not isinstance(found, bool):
        yield {"parameter": path, "value": found}


def sentences_of(sheets: Iterable[Sheet]) -> Iterator[Record]:
    return ({"topic": sheet.title, "note": note} for sheet in sheets for note in sheet.notes)


def in_words(table: Sheet) -> Sheet:
    cells = (zip(table.header, row, strict=True) for row in table.rows)
    return Sheet(table.title, [], [], ["; ".join(map(" ".join, row)).strip() for row in cells])


def write_records(rows: Sequence[Record]) -> str:
    header = list(dict.fromkeys(name for row in rows for name in row))
    return write_csv(header, [[row.get(name) for row in rows] for name in header])


def curves(analysis: Analysis) -> str:
    """Densities, or under a discrete prior probabilities. The likelihood has a total of 1.

    With several parameters it is the profile likelihood: at each value, its greatest over the rest.
    """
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
    data = fit.data
    likelihood = None if data.has_unknown_variance else data.about(index).scaled_likelihood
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
        if data.has_unknown_variance:
            columns[1] = _profile(data, index, x)
        yield from zip(x, *columns, strict=True)


def _profile(data: Model, index: int, x: Array) -> Array:
    """Of the mean or the variance, scaled to area 1 over `x`, as in all it may have none."""
    mean, variance = data.estimates
    if mean is None or not variance:
        return x * math.nan
    if index == 0:
        logs = -np.log1p((x - mean) ** 2 / variance)
    else:
        ratio = variance / np.maximum(x, 1e-200 * variance)
        logs = np.log(ratio) - ratio
    heights = np.exp(data.size / 2 * (logs - logs.max()))
    return np.asarray(heights / np.trapezoid(heights, x))
