"""Decisions and predictions in words."""

import math
from collections.abc import Sequence

from estimation.formatting import counted, level_percent, percent, plain, resolved
from estimation.numerics import Interval
from estimation.wording.sheet import Sheet

LOSSES = {
    "squared": "Squared",
    "absolute": "Absolute",
    "all_or_nothing": "All or nothing",
    "lopsided": "Lopsided",
}
BEST_GUESSES = {
    "squared": "mean",
    "absolute": "median",
    "all_or_nothing": "MAP",
    "lopsided": "quantile",
}
_DECISIONS = {
    "squared": "If an error costs its square, the best guess at the {subject} is the mean, {best}.",
    "absolute": (
        "If an error costs its size, the best guess at the {subject} is the median, {best}."
    ),
    "all_or_nothing": (
        "If every miss costs the same, the best guess at the {subject} is the peak of its "
        "posterior, the MAP, {best}."
    ),
    "lopsided": (
        "If guessing too low costs {cost} times as much as guessing too high, the best guess at "
        "the {subject} is the {share} quantile, {best}."
    ),
}
TOO_SPREAD_OUT = "This prediction is too spread out to give."
_TITLES = {
    "derived": "{group}: on another scale",
    "hypothesis": "{group}: a hypothesis",
    "decision": "{group}: a decision",
    "prediction": "{group}: the future",
    "width": "{group}: a narrower interval",
    "plan": "{group}: a plan",
}


def told(group: str, question: str, sentences: Sequence[str]) -> Sheet:
    return Sheet(_TITLES[question].format(group=group), [], [], sentences)


def decision(
    loss: str,
    subject: str,
    best: float | None,
    least: float | None,
    *,
    width: float,
    cost: float,
    tolerance: float,
) -> str:
    if best is None and loss == "all_or_nothing":
        return f"The posterior of the {subject} has no single peak, so no one guess is best."
    if best is None:
        return f"The {subject} has so long a tail that every guess has an infinite expected loss."
    text = _DECISIONS[loss].format(
        subject=subject,
        best=resolved(best, width),
        cost=plain(cost, 3),
        share=percent(cost / (1 + cost)),
    )
    if least is None:
        return f"{text} The tail is so long that even its expected loss is infinite."
    if loss != "all_or_nothing":
        return f"{text} Its expected loss is {plain(least, 3)}."
    if not tolerance:
        return f"{text} It is wrong with probability {percent(least)}."
    return (
        f"{text} That is so when only a very close guess counts as a hit. If a hit is within "
        f"±{plain(tolerance)}, it misses with probability {percent(least)}."
    )


def future(statistic: str, amount: float, unit: tuple[str, str]) -> str:
    return f"{statistic} in the next {counted(amount, *unit)}"


def future_range(ends: Interval) -> str:
    low, high = (plain(end, 10) for end in ends)
    if ends[0] == ends[1]:
        return f"exactly {low}"
    if math.isinf(ends[0]):
        return f"at most {high}"
    return f"at least {low}" if math.isinf(ends[1]) else f"from {low} to {high}"


def show_future(ends: Interval, is_count: bool) -> str:
    return " to ".join(plain(end) if is_count else resolved(end, ends[1] - ends[0]) for end in ends)


def predicted(what: str, shown: str, level: float, when: str) -> str:
    basis = "the prior alone" if when == "before" else "the posterior"
    return f"From {basis}, the {level_percent(level)} prediction for the {what} is {shown}."


def plugged_in(estimate: str, shown: str) -> str:
    return f"Taking the {estimate} as the true value would give {shown}."


def chance_of_range(ends: Interval, sides: Sequence[float]) -> str:
    below, within, above = map(percent, sides)
    less = f" The probability of less is {below}." * math.isfinite(ends[0])
    more = f" The probability of more is {above}." * math.isfinite(ends[1])
    return f"The probability of {future_range(ends)} is {within}.{less}{more}"


def width_now(width: float, level: float) -> str:
    return f"The {level_percent(level)} interval is {plain(width, 3)} wide now."


def no_prediction(when: str) -> str:
    if when == "before":
        return "An improper prior expects no data in particular, so it predicts nothing."
    return "There is no posterior to predict from yet."


def more(amount: float, unit: tuple[str, str]) -> str:
    amount = amount if amount % 1 == 0 else float(f"{amount:.3g}")
    return counted(amount, *(f"more {each}" for each in unit))


def for_width(needed: float, unit: tuple[str, str], width: float, level: float) -> str:
    interval = f"{level_percent(level)} interval"
    if not needed:
        return f"The {interval} is already no wider than {plain(width)}."
    return f"To expect the {interval} to be {plain(width)} wide takes about {more(needed, unit)}."


def draws_left_out(drawn: int) -> str:
    return (
        f"This prediction leaves out the simulator's {counted(drawn, 'draw')}. To count them, "
        "choose “Add them to the data” under Updating."
    )


def about_parameter(claim: str, sides: str) -> str:
    return f"Under Hypothesis, you ask whether {claim}. {sides}"
