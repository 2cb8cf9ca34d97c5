"""A hypothesis in words, and why its p-value is not its probability."""

import math
from collections.abc import Sequence

from scipy import special

from estimation.formatting import MISSING, exponential, percent, plain
from estimation.numerics import Interval
from estimation.wording.sheet import Sheet


def claim(subject: str, null: Interval, limits: Interval) -> str:
    low, high = (plain(end, 10) for end in null)
    if null[0] == null[1]:
        return f"the {subject} is exactly {low}"
    if null[0] <= limits[0] and math.isfinite(null[1]):
        return f"the {subject} is at most {high}"
    if null[1] >= limits[1]:
        return f"the {subject} is at least {low}"
    return f"the {subject} is from {low} to {high}"


def chance(probability: float | None, *, is_exact: bool) -> str:
    """Only among a list of values is a probability of 0 or 1 more than rounding."""
    if probability is None:
        return MISSING
    return f"{probability:.0%}" if is_exact and probability in (0, 1) else percent(probability)


def _size(log: float, digits: int) -> str:
    if math.log(1e6) < log < 700:
        return f"{math.exp(log):.2e}".replace("e+0", "e").replace("e+", "e")
    return exponential(log, digits)


def odds(log: float) -> str:
    if not math.isfinite(log):
        return MISSING if math.isnan(log) else "certain" if log > 0 else "ruled out"
    return f"{_size(log, 4)} to 1" if log >= 0 else f"1 to {_size(-log, 4)}"


def factor(log: float | None) -> str:
    return MISSING if log is None else _size(log, 5)


def p_value(value: float | None) -> str:
    return MISSING if value is None else plain(value, 3) if value > 1e-300 else "<1e−300"


def explain(
    log_factor: float | None,
    probability: float | None,
    p: float | None,
    *,
    point_prior: float | None,
    is_proper: bool,
) -> list[str]:
    """`point_prior` is the prior probability given to a point, and None for a range."""
    said = [_evidence(log_factor, is_proper)]
    if point_prior is not None and log_factor is not None:
        said.append(
            "A single value has no probability under this prior, so it is given "
            f"{percent(point_prior)} beforehand, and the rest is spread as the prior says. The "
            "wider that prior, the more the Bayes factor favours the single value."
        )
    if p is not None:
        text = (
            f"The p-value, {p_value(p)}, answers another question: if the hypothesis were true, "
            "how often at most would data go against it this strongly? It uses no prior, and is "
            "not the probability of the hypothesis"
        )
        said.append(text + ("." if probability is None else f", which is {percent(probability)}."))
    return said


def _evidence(log_factor: float | None, is_proper: bool) -> str:
    if not is_proper:
        return "An improper prior gives no prior odds, so there is no Bayes factor."
    if log_factor is None:
        return "The prior leaves nothing to weigh here, so there is no Bayes factor."
    if math.isinf(log_factor):
        return f"The data rule out {'all else' if log_factor > 0 else 'the hypothesis'}."
    times = _size(abs(log_factor), 3)
    if times == "1":
        return "The data are as probable under the hypothesis as otherwise."
    if log_factor > 0:
        return f"The data favour the hypothesis: they are {times} times as probable if it is true."
    return f"The data go against the hypothesis: they are {times} times as probable if it is false."


def sheet(
    group: str,
    null: str,
    log_odds: tuple[float, float],
    log_factor: float | None,
    p: float | None,
    sides: Sequence[float],
    notes: Sequence[str],
) -> Sheet:
    chances = (MISSING if math.isnan(log) else percent(special.expit(log)) for log in log_odds)
    rows = [
        ["Probability", *chances],
        ["Odds", *map(odds, log_odds)],
        ["Probability below it", "", percent(sides[0])],
        ["Probability above it", "", percent(sides[2])],
        ["Bayes factor", "", factor(log_factor)],
        ["p-value", "", p_value(p)],
    ]
    header = ["", "Before the data", "After"]
    return Sheet(f"{group}: the hypothesis that {null}", header, rows, notes)


def on_each_side(sides: Sequence[float]) -> str:
    below, within, above = map(percent, sides)
    if not sides[1]:
        return f"The posterior puts {below} below it and {above} above it."
    if sides[0] and sides[2]:
        return f"The posterior puts {below} below it, {within} in it and {above} above it."
    rest = percent(sides[0] + sides[2])
    return f"The posterior puts {within} on that side, and {rest} on the other."
