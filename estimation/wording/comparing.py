"""The tables of a comparison, from the plain values of its result."""

from collections.abc import Mapping, Sequence
from typing import Any

from estimation.distributions import Family
from estimation.formatting import MISSING, level_percent, percent, plain, resolved
from estimation.wording.sheet import Sheet

SKEWED = (
    "Only one of the two intervals holds “no difference”, because this posterior is skewed. The "
    "verdict follows the equal-tailed interval, which says the same on every scale."
)
# Each has a title, and the factor and the unit that it is shown with.
MEASURES = {
    "difference": ("Difference", 1, ""),
    "lift": ("Lift", 100, "%"),
    "ratio": ("Ratio", 1, ""),
    "odds_ratio": ("Odds ratio", 1, ""),
}


def ranking_sheet(
    best: str,
    names: Sequence[str],
    order: Sequence[int],
    result: Mapping[str, Any],
    notes: Sequence[str],
) -> Sheet:
    """`result` is a comparison's JSON."""
    titles = {
        "prob_best": "Probability best",
        "expected_loss": "Expected loss",
        "prob_special": "Probability special",
    }
    keys = [key for key in titles if key in result]

    def show(key: str, value: float | None) -> str:
        if value is None:
            return MISSING
        return plain(value, 3) if key == "expected_loss" else percent(value)

    rows = [[names[i], *(show(key, result[key][i]) for key in keys)] for i in order]
    said = list(dict.fromkeys([result["verdict"], *result["notes"], *notes]))
    return Sheet(f"Which has the {best}?", ["Group", *map(titles.__getitem__, keys)], rows, said)


def show_contrast(measure: str, found: Mapping[str, Any]) -> tuple[str, str, str]:
    """The median, the equal-tailed interval and the HDI, from a contrast's JSON."""
    _, scale, unit = MEASURES[measure]
    low, high = found["equal_tailed"]
    # A ratio's long tail makes its interval far wider than the values at its near end.
    width = min(high - low, 10 * low) if measure.endswith("ratio") and low > 0 else high - low

    def show(*values: float) -> str:
        return " to ".join(resolved(scale * x, scale * width) + unit for x in dict.fromkeys(values))

    pieces = found["hdi"] or []
    pieces = pieces if len(pieces) <= 3 else [(pieces[0][0], pieces[-1][1])]
    hdi = " and ".join(show(*piece) for piece in pieces)
    return show(found["median"]), show(low, high), hdi or MISSING


def pair_sheet(pair: Mapping[str, Any], level: float, measure: str) -> Sheet:
    """`pair` is that part of a comparison's JSON, and `measure` the one that is on show."""
    rows, notes = [], list(pair["notes"])
    for key, (title, _, _) in MEASURES.items():
        if not (found := pair.get(key)):
            continue
        rows.append([title, *show_contrast(key, found)])
        if key == measure or found["margin"]:
            # A ratio's margin is that of the lift.
            notes.append(_on_each_side(key, pair["lift"] if key == "ratio" else found))
    header = ["", "Median", f"{level_percent(level)} equal-tailed", f"{level_percent(level)} HDI"]
    return Sheet(f"{pair['other']} against {pair['baseline']}", header, rows, notes)


def _on_each_side(measure: str, found: Mapping[str, Any]) -> str:
    title, scale, unit = MEASURES[measure]
    margin, even = found["margin"], int(measure.endswith("ratio"))
    below, within, above = (percent(found[side]) for side in ("below", "within", "above"))
    if not margin:
        tie = f" It is exactly {even} with {within}." * bool(found["within"])
        return (
            f"The {title.lower()} is below {even} with probability {below}, and above it with "
            f"{above}.{tie}"
        )
    low, high = (plain(scale * (even + side * margin)) + unit for side in (-1, 1))
    size = plain(margin) if measure == "difference" else f"{plain(100 * margin)}%"
    return (
        f"With a margin of ±{size}, the {title.lower()} is below {low} with probability {below}, "
        f"within the margin with {within}, and above {high} with {above}."
    )


def special_question(ordinary: float, special: float) -> str:
    return (
        "“Special” is a different question from “best”. In place of the prior, it assumes that "
        f"exactly one group has {plain(special)} and all the others {plain(ordinary)}."
    )


def learned_prior(prior: Family) -> str:
    return (
        f"{prior} makes these groups' data most probable. It comes from the same data that it is "
        "applied to, so the intervals are too narrow, the more so the fewer the groups."
    )


def no_learned_prior(reason: str) -> str:
    return f"{reason} The stated prior is used instead."


def learned_sheet(note: str) -> Sheet:
    return Sheet("A prior from the groups", [], [], [note])


def axis_title(measure: str) -> str:
    return {
        "difference": "difference from the baseline",
        "lift": "relative lift over the baseline",
        "ratio": "ratio to the baseline",
        "odds_ratio": "odds ratio to the baseline",
    }[measure]
