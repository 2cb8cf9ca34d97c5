"""Plans in words."""

from estimation.formatting import level_percent, percent, plain
from estimation.wording.questions import more

SIMULATED = (
    "With σ unknown in both groups these chances are simulated, and good to about 1 percentage "
    "point."
)
SIGMA_AS_SEEN = "At a true value, σ is taken to be what the data so far suggest."
SEEN_COUNT = "The data that you already have count too, and affect the power and the false wins."
ROUGH = "The figures marked ≈ take every curve as normal."
NO_ROUGH = "There are no quick figures for this plan."
NOT_PAST = "The true value is not past the threshold, so more data make the verdict less likely."
NO_GAP = "The two true values are equal, so there is no better group to find."
NOT_POOLED = "A plan treats the groups as separate. Turn partial pooling off to make one."
PAIR_ONLY = "The plan is for these two groups alone. With others beside them, a verdict takes more."
ONE_LOOK = "These chances are for one look, at the end. Stopping at the first verdict changes them."


def chance(probability: float) -> str:
    return "0%" if probability == 0 else percent(probability)


def goal(subject: str, side: str, threshold: float, sure: float) -> str:
    return f"{level_percent(sure)} sure that the {subject} is {side} {plain(threshold, 10)}"


def success(amount: str, aim: str, probability: float | None) -> str:
    if probability is None:
        return f"The plan is for {amount}, and the aim is to be {aim}."
    return f"After {amount}, the chance of being {aim} is {chance(probability)}."


def power(truth: float, probability: float, is_true: bool) -> str:
    name = "power" if is_true else "chance of that false verdict"
    return f"If the true value is {plain(truth)}, the {name} is {chance(probability)}."


def false_win(threshold: float, probability: float) -> str:
    return f"If it is exactly {plain(threshold, 10)}, the false-win rate is {chance(probability)}."


def needed(wanted: float, amount: float, unit: tuple[str, str], *, each: bool) -> str:
    where = " in each group" if each else ""
    return f"A power of {level_percent(wanted)} takes {more(amount, unit)}{where}."


def pair_success(amount: str, names: tuple[str, str], wins: tuple[float, float] | None) -> str:
    if wins is None:
        return f"The plan is for {amount} in each group."
    return (
        f"After {amount} in each group, the chance of a verdict is {chance(sum(wins))}: "
        f"{chance(wins[0])} for {names[0]} and {chance(wins[1])} for {names[1]}."
    )


def pair_power(
    names: tuple[str, str], truth: tuple[float, float], right: float, wrong: float
) -> str:
    return (
        f"If {names[0]} is truly {plain(truth[0])} and {names[1]} {plain(truth[1])}, the power is "
        f"{chance(right)}, and the worse one wins with a chance of {chance(wrong)}."
    )


def pair_false_win(value: float, probability: float) -> str:
    return f"If both are truly {plain(value, 4)}, the false-win rate is {chance(probability)}."


def settling(even: float, likely: float, unit: tuple[str, str]) -> str:
    even, likely = (float(f"{each:.2g}") for each in (even, likely))
    return (
        f"Roughly {more(even, unit)} in each group would give an even chance of settling it, and "
        f"{plain(likely)} an 80% chance."
    )


def pair(baseline: str, other: str) -> str:
    return f"{other} against {baseline}"


def unreachable(probability: float) -> str:
    return (
        f"The claim has a probability of only {chance(probability)} now, so no amount of data "
        "makes the verdict that likely. Set a true value to plan for."
    )
