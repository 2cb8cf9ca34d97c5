"""All that went into a result, as tables."""

from collections.abc import Sequence

from estimation.distributions import Family
from estimation.errors import quoted
from estimation.fields import Number, Several, defaults_of, fields_of
from estimation.formatting import MISSING, level_percent, plain
from estimation.scenario import Scenario
from estimation.scenario.provenance import Provenance
from estimation.wording.sheet import Sheet

_MOST_ENTRIES = 200  # of a prior's list


def input_sheets(scenario: Scenario) -> list[Sheet]:
    groups, facts = scenario.groups, [f"Intervals are at {level_percent(scenario.level)}."]
    if len(groups) > 1 and scenario.model.can_be_ranked:
        facts.append("Higher is better." if scenario.goal == "max" else "Lower is better.")
    notes = [*(about_source(scenario.source) if scenario.source else []), " ".join(facts)]
    if scenario.pooling == "partial":
        return [_data(scenario, notes), Sheet("Prior: the population of the groups", [], [])]
    priors = {f"Prior of {group.name}": group.prior for group in groups if group.prior}
    if len(priors) < len(groups):
        priors["Prior of the others" if priors else "Prior"] = scenario.prior
    labels = groups[0].data.parameters if scenario.model.has_categories else ()
    return [_data(scenario, notes), *(_prior(*each, labels) for each in priors.items())]


def about_source(source: Provenance) -> list[str]:
    said = [f"File: {source.file}."]
    for role, given in source.columns.items():
        names = ", ".join(map(_cell, given if isinstance(given, tuple) else [given]))
        said.append(f"{role.capitalize()}: {names}.")
    if source.group:
        said.append(f"Groups: {source.group}.")
    if source.success:
        said.append(f"A success is {quoted(source.success)}.")
    said += [f"Only rows where {column} is {quoted(value)}." for column, value in source.where]
    said += ["An empty value counts as 0."] * bool(source.blank_is_zero)
    said += [
        f"{quoted(old)} is called {quoted(new)}." if new else f"{quoted(old)} was left out."
        for old, new in source.renamed.items()
    ]
    return [" ".join(said)]


def _data(scenario: Scenario, notes: Sequence[str]) -> Sheet:
    model, groups = scenario.model, scenario.groups
    if model.has_categories:
        counts = [group.data.to_dict()["counts"] for group in groups]
        rows = [[*map(_cell, row)] for row in zip(groups[0].data.parameters, *counts, strict=True)]
        return Sheet(model.title, ["Category", *(group.name for group in groups)], rows, notes)
    unsaid = defaults_of(model)
    shown = {
        name: field.label
        for name, field in fields_of(model).items()
        if isinstance(field, Number)
        and name != "remainder"  # the digits of the mean that a double cannot hold
        and any(getattr(group.data, name) != unsaid.get(name) for group in groups)
    }
    rows = [[each.name, *(_cell(getattr(each.data, name)) for name in shown)] for each in groups]
    return Sheet(model.title, ["Group", *shown.values()], rows, notes)


def _prior(title: str, prior: Family, labels: Sequence[str]) -> Sheet:
    """One with lists, which its name cuts short, gets a row for each entry."""
    columns = {"Category": labels} if labels else {}
    lists = {
        field.label: getattr(prior, name)
        for name, field in fields_of(type(prior)).items()
        if isinstance(field, Several)
    }
    entries = list(zip(*(columns | lists).values(), strict=False)) if lists else []
    rows = [[*map(_cell, entry)] for entry in entries[:_MOST_ENTRIES]]
    rest = [f"The code below lists all {len(entries):,}."] * (len(entries) > len(rows))
    return Sheet(f"{title}: {prior}", [*columns, *lists], rows, rest)


def _cell(value: object) -> str:
    if value is None:
        return MISSING
    return plain(value, 10) if isinstance(value, int | float) else str(value)
