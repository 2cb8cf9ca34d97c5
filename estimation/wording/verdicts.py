"""The verdict on several groups, and the cautions that go with it."""

from collections.abc import Sequence
from enum import Enum, auto

from estimation.formatting import level_percent, percent, plain, resolved, with_article


class Outcome(Enum):
    WINNER = auto()
    HOLDS_ZERO = auto()  # likely best, but the interval of a difference holds zero
    SHORT = auto()  # ahead, but not likely enough to be best
    PRIOR_DECIDES = auto()  # ahead on the data, but clearly so only under a default prior
    FEW_ROWS = auto()  # clear only if a dispersion from a few rows is taken as exact
    PRIOR_LEADS = auto()  # ahead only under a default prior
    OPEN = auto()  # likeliest to be best only because it is least known
    LEVEL = auto()
    NO_DATA = auto()
    CONTRADICTED = auto()


_LOOKING = " Looking again and again as data come in raises the chance of a false winner."
_VERDICTS = {
    Outcome.WINNER: "On this prior and these data, {name} has the {best}: {chance} sure.",
    Outcome.HOLDS_ZERO: (
        "It is too early to tell. {name} leans ahead, with {a_chance} chance of having the {best}, "
        "but the {level} interval of its difference from {rival} still includes zero." + _LOOKING
    ),
    Outcome.SHORT: (
        "It is too early to tell. {name} leans ahead, with {a_chance} chance of having the {best}, "
        "{short} of {bar}." + _LOOKING
    ),
    Outcome.PRIOR_DECIDES: (
        "It is too early to tell. {name} leans ahead, but its {chance} chance of having the {best} "
        "owes too much to the prior: the data alone do not set it apart from {rival}." + _LOOKING
    ),
    Outcome.FEW_ROWS: (
        "It is too early to tell. {name} leans ahead, but its {chance} chance of having the {best} "
        "is too high: for their number, the rows vary too widely to set it apart from {rival}."
        + _LOOKING
    ),
    Outcome.PRIOR_LEADS: (
        "It is too early to tell. The prior favours {name} over {rival}, and the data do "
        "not, so its {chance} chance of having the {best} says little. Collect more data, or "
        "state a stronger prior from what you know."
    ),
    Outcome.OPEN: (
        "It is too early to tell. No group stands out: {name} has {a_chance} chance of having the "
        "{best}, but {rival} has done at least as well so far."
    ),
    Outcome.LEVEL: "It is too early to tell: {name} and {rival} are level, at {chance} each.",
    Outcome.NO_DATA: (
        "It is too early to tell: {name} has no data, and is judged by the prior alone."
    ),
    Outcome.CONTRADICTED: (
        "No winner can be named: the measurements of {name} contradict the known σ, on which every "
        "probability here rests. Correct σ, or use the model in which it is unknown."
    ),
}

TIES_ARE_SHARED = "Ties count as shared."
TOO_INTRICATE = "These posteriors are too wide, narrow or intricate to be compared exactly."
NO_LOSSES = "A posterior has no finite mean, so no expected losses are given."


def verdict(
    outcome: Outcome, name: str, rival: str, *, best: str, chance: float, level: float, bar: float
) -> str:
    return _VERDICTS[outcome].format(
        name=name,
        rival=rival,
        best=best,
        chance=percent(chance),
        a_chance=with_article(percent(chance)),
        level=level_percent(level),
        short="just short" if bar - chance < 1e-3 else "short",
        bar=level_percent(bar),
    )


def several_level(names: Sequence[str], chance: float) -> str:
    rest = names[2] if len(names) == 3 else f"{len(names) - 2} others"
    listed = f"{names[0]}, {names[1]} and {rest}"
    return f"It is too early to tell: {listed} are level, at {percent(chance)} each."


def _in_full(value: float) -> str:
    """Two digits, with no exponent until the zeros are too many to count."""
    return resolved(value, 10 * value) if 1e-7 <= value < 1e-4 else plain(value, 2)


def expected_loss(name: str, loss: float | None, measured: str) -> str:
    """`loss` is None where it is too small to state."""
    if loss is None:
        return f"The expected loss of choosing {name} is negligible."
    return f"The expected loss of choosing {name} is {_in_full(loss)} in the {measured}."


def chance_of_better(name: str, baseline: str, goal: str, chance: float, margin: str | None) -> str:
    side, sure = "higher" if goal == "max" else "lower", percent(chance)
    if margin:
        return f"With {sure} probability, {name} is {side} than {baseline} by more than {margin}."
    return f"With {sure} probability, {name} is better: {side} than {baseline}."


def waiting(names: Sequence[str]) -> str:
    if len(names) == 1:
        return f"The groups cannot be compared until {names[0]} has a posterior."
    listed = ", ".join(names[:5]) + (" and others" if len(names) > 5 else "")
    return f"The groups cannot be compared until {listed} have posteriors."


def broken_split(sizes: Sequence[float], ratio: Sequence[int], probability: float) -> str:
    split = "an even split" if max(ratio) == 1 else f"a {' to '.join(map(str, ratio))} split"
    chance = f"p = {plain(probability, 1)}" if probability > 1e-300 else "p < 1e−300"
    return (
        f"The group sizes, {' against '.join(map(plain, sizes))}, are near {split} but too far "
        f"from it for chance ({chance}). If that split was intended, it is broken (a sample ratio "
        "mismatch): find out how units were assigned or lost before you trust this comparison."
    )
