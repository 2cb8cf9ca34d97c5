"""A result in a sentence that needs no statistics to read."""

from collections.abc import Sequence

from estimation.formatting import counted, level_percent, percent
from estimation.numerics import Interval
from estimation.wording.figures import Figures
from estimation.wording.result import Result

INTERVAL_NAMES = {"hdi": "HDI", "equal_tailed": "equal-tailed"}


def credible(estimate: Figures, kind: str) -> list[Interval]:
    """The pieces of the chosen kind of credible interval; none if it does not exist."""
    if kind == "hdi":
        return estimate.hdi or []
    return [estimate.equal_tailed] if estimate.equal_tailed else []


def show_credible(estimate: Figures, kind: str) -> str:
    return estimate.show_hdi() if kind == "hdi" else estimate.show_interval(estimate.equal_tailed)


def sentence(fits: Sequence[Result], kind: str) -> str:
    if len(fits) > 1:
        return _several(fits, kind)
    fit = fits[0]
    if fit.posterior is None:
        return fit.notes[0]
    estimate = fit.estimate(_leading(fit))
    opening = f"After {fit.terms.describe(fit.data)}" if fit.data.size else "Before any data"
    subject = _subject(fit, estimate)
    where = _where(fit, estimate, kind)
    if estimate.map is None:
        text = f"{opening}, no one value of {subject} is the likeliest. It {where}."
    else:
        guess = estimate.show(estimate.map)
        text = f"{opening}, the best guess at {subject} is {guess}. It {where}."
    if estimate.mle is not None:
        text += f" The data alone say {estimate.show_mle()}."
    return text


def after_steps(start: Result, now: Result, step: int, index: int, kind: str) -> str:
    """Where the updating of `start` stands."""
    estimate, seen = now.estimate(index), counted(step, "observation")
    if start.data.size and start.data.values is None:
        seen = f"the data given and {counted(step, 'more observation')}"
    points = f"MLE {estimate.show_mle()}, MAP {estimate.show(estimate.map)}"
    return f"After {seen}: {points}, {INTERVAL_NAMES[kind]} {show_credible(estimate, kind)}."


def _several(fits: Sequence[Result], kind: str) -> str:
    index = _leading(fits[0])
    clauses = [
        f"for {fit.name} it "
        + (_where(fit, fit.estimate(index), kind) if fit.posterior else "cannot be told yet")
        for fit in fits[:3]
    ]
    subject = _subject(fits[0], fits[0].estimate(index))
    more = f" There are {len(fits) - 3} more groups." if len(fits) > 3 else ""
    return f"As to {subject}: {'; '.join(clauses)}.{more}"


def _leading(fit: Result) -> int:
    """The parameter to speak of: the commonest category, or else the first."""
    if not fit.data.has_categories:
        return 0
    shares = [share or 0 for share in fit.data.estimates]
    return shares.index(max(shares))


def _subject(fit: Result, estimate: Figures) -> str:
    if fit.data.has_categories:
        return f"the probability of “{estimate.name}”"
    return f"the {estimate.name}"


def _where(fit: Result, estimate: Figures, kind: str) -> str:
    if not credible(estimate, kind):
        kind = "equal_tailed"
    pieces = credible(estimate, kind)
    if not pieces:
        return "could be almost anything"
    certainty = level_percent(fit.level)
    if estimate.hdi_mass and kind == "hdi" and len(pieces) <= 4:
        values = " or ".join(estimate.show(value) for value, _ in pieces)
        certainty = "100%" if estimate.hdi_mass > 1 - 1e-15 else percent(estimate.hdi_mass)
        return f"is {values} with {certainty} probability"
    if len(pieces) > 3:
        pieces = [(pieces[0][0], pieces[-1][1])]
    ranges = (f"between {estimate.show(low)} and {estimate.show(high)}" for low, high in pieces)
    at_least = "at least " if estimate.hdi_mass or len(credible(estimate, kind)) > 3 else ""
    return f"lies {' or '.join(ranges)} with {at_least}{certainty} probability"
