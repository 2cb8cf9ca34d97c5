"""Partial pooling in words."""

import math
from collections.abc import Mapping
from typing import Any

from estimation.formatting import level_percent, plain, resolved
from estimation.numerics import Interval
from estimation.wording.sheet import Sheet

NO_CENTRE = (
    "There is nothing to pool yet. At least one group needs data, and a rate needs an event."
)
NO_STANDARD_ERROR = (
    "Pooling needs a standard error for this group, so at least two measurements that differ. "
    "If you know the standard error, use the model in which σ is known."
)
NO_EVIDENCE = "Pooled groups depend on each other, so none has a log evidence of its own."
PRIOR_SET_ASIDE = (
    "Under partial pooling the population is every group's prior, so the prior that you stated is "
    "not used."
)
STANDARD_ERRORS = (
    "Each mean enters with its standard error, widened so that alone it would have its 95% t "
    "interval. The variances are not pooled."
)
INVITATION = (
    "Partial pooling treats the groups as members of one population, so that each learns from the "
    "rest. This is what it would give."
)
BORROWING = (
    "A new group can start from what these have shown, as a trial borrows from historical "
    "controls. On Explore, “Make robust” allows for the new group being different."
)
IF_POOLED = "What partial pooling would give, which is not in use"
NEW_GROUP = "New group"
_ASK = "State a proper prior for the spread between groups, or fix the spread."


def needs_a_spread(limits: Interval, groups: int) -> str:
    if groups == 1:
        return f"With one group, the spread could be anything. {_ASK}"
    if limits[0] < 0:
        return f"With fewer than three groups that have data, the spread could be anything. {_ASK}"
    if limits[1] == math.inf:
        return f"With fewer than two groups that have events, the spread could be anything. {_ASK}"
    return f"With no group that has both outcomes, the spread could be anything. {_ASK}"


def meaning_of_spread(limits: Interval) -> str:
    if limits[0] < 0:
        return "The spread is the standard deviation τ of the groups' true means."
    if limits[1] == math.inf:
        return "The spread is the standard deviation of the groups' true rates, over their mean."
    return "The spread is 1/√(α + β): at 0.1, the population counts for 100 trials in each group."


def about_spread(stated: object) -> str:
    if stated is None:
        return "The centre and the spread have flat priors, and are learned from the groups."
    if isinstance(stated, float):
        return f"The spread is fixed at {plain(stated)}, so intervals leave out any doubt about it."
    return f"The spread has the prior {stated}, cut to values above 0."


def figure(found: Mapping[str, Any]) -> tuple[str, str]:
    """A median and its interval."""
    low, high = found["equal_tailed"]

    def show(value: float) -> str:  # a long tail would round away the values at its near end
        return resolved(value, min(high - low, 10 * value) if low >= 0 < value else high - low)

    return show(found["median"]), f"{show(low)} to {show(high)}"


def complete(found: Mapping[str, Any], level: float) -> str:
    median, interval = figure(found)
    return (
        f"Complete pooling would give every group {median}, with a {level_percent(level)} "
        f"interval of {interval}."
    )


def population_sheet(result: Mapping[str, Any], level: float, notes: list[str]) -> Sheet:
    """`result` is the JSON of a population."""
    rows = [
        ["Centre", *figure(result["population"]["centre"])],
        ["Spread", *figure(result["population"]["spread"])],
        ["A new group", *figure(result["new_group"])],
    ]
    header = ["", "Median", f"{level_percent(level)} equal-tailed"]
    return Sheet("The population, under partial pooling", header, rows, notes)
