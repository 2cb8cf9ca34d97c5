"""A table's groups take the place of a scenario's. What the user had set stays, where it can."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from estimation.dashboard.editor.draft import Draft
from estimation.dashboard.editor.prior_draft import PriorDraft
from estimation.dashboard.editor.work import Work
from estimation.errors import InputError
from estimation.fields import fields_of
from estimation.models import Model
from estimation.scenario import Group, Scenario, default_prior
from estimation.scenario.provenance import Provenance

_POSITIONS = ("baseline", "other", "group")  # options that point at a group


def with_edits(
    work: Work, groups: Sequence[Group], source: Provenance
) -> tuple[tuple[Group, ...], Provenance]:
    """Groups that are read again, with the names, removals and additions that the user made."""
    earlier = work.draft.source
    if earlier is None or earlier.splitting != source.splitting:
        return tuple(groups), source
    named = [(earlier.renamed.get(group.name, group.name), group) for group in groups]
    before = {group.name: group.data for group in work.scenario.groups}
    kept = [
        Group(name, _as_set(group.data, before.get(name)))
        for name, group in named
        if name is not None
    ]
    kind = groups[0].data.name, groups[0].data.parameters
    added = [
        replace(group, prior=None)
        for group in work.scenario.groups
        if group.name in earlier.added and (group.data.name, group.data.parameters) == kind
    ]
    names = [group.name for group in (*kept, *added)]
    if not kept or len(set(names)) < len(names):
        return tuple(groups), source
    return (*kept, *added), source.edited(renamed=earlier.renamed, added=tuple(names[len(kept) :]))


def _as_set(data: Model, before: Model | None) -> Model:
    """The same totals keep the dispersion that the user gave them."""
    if before is None or type(before) is not type(data) or before.dispersion == data.dispersion:
        return data
    same = data.with_fields(dispersion=before.dispersion)
    return same if same == before else data


def adopted(work: Work, groups: tuple[Group, ...], source: Provenance) -> Work:
    """Raises InputError if the groups cannot be analysed."""
    prior = default_prior(groups)
    fresh = replace(Work.of(Scenario(groups, prior, source=source), private=True), borrowed=prior)
    model = fresh.draft.model
    same_model = work.draft.model is model
    earlier = work if same_model else work.aside.get(model.name, work)
    result = fresh
    # A prior with no numbers in it, such as Jeffreys's, serves any model.
    fitting = earlier.draft.model is model or not fields_of(type(earlier.scenario.prior))
    if fitting and has_chosen_prior(earlier):
        result = _trying(fresh, _with_prior(fresh.draft, earlier.draft))
    if has_chosen_prior(work) and not (same_model and result is not fresh):
        lost = f"Your prior, {work.scenario.prior}, does not suit these data. Undo brings it back."
        result = result.saying(lost if result.scenario.prior != work.scenario.prior else "")
    if earlier.draft.model is model:
        result = _trying(result, _with_own_priors(result.draft, earlier))
    if same_model and work.has_own_data:
        result = replace(result, pinned=work.pinned, local=work.local)
    return work.giving_way_to(_with_settings(result, work))


def _with_settings(result: Work, work: Work) -> Work:
    """Each of the user's other settings that is valid. Numbers belong to the scale of a model."""
    example = Draft.of(work.example) if work.example else None
    same_model = result.draft.model is work.draft.model
    result = _trying(result, replace(result.draft, level=work.draft.level))
    for name, value in _own(work.draft.others, example.others if example else {}).items():
        if name != "source" and (same_model or isinstance(value, str)):
            result = _trying(result, result.draft.with_others(**{name: value}))
    for name, value in _own(work.draft.options, example.options if example else {}).items():
        if name in _POSITIONS:
            value = _position(work, result, value)
        if value is not None and (same_model or name in _POSITIONS or isinstance(value, str)):
            result = _trying(result, result.draft.with_options(**{name: value}))
    return result


def has_chosen_prior(work: Work) -> bool:
    """An example's prior, or the default, must not pass for the user's."""
    scenario = work.scenario
    by_default = work.borrowed is None and scenario.prior == default_prior(scenario.groups)
    return work.has_own_prior and not by_default


def _trying(work: Work, draft: Draft) -> Work:
    """`work` with `draft`, if that is valid."""
    edited = work if draft == work.draft else work.edited(draft)
    return work if edited.problem else edited


def _own(settings: Mapping[str, Any], example: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if value != example.get(key)}


def _position(work: Work, fresh: Work, place: int) -> int | None:
    with suppress(InputError, IndexError):
        return fresh.scenario.position(work.scenario.groups[place].name)
    return None


def _carried(prior: PriorDraft, draft: Draft, earlier: Draft) -> PriorDraft:
    """A prior over categories follows their names."""
    old, new = earlier.categories.labels, draft.categories.labels
    if old == new or not (old and new):
        return prior
    return prior.rearranged([old.index(label) if label in old else None for label in new])


def _with_prior(draft: Draft, earlier: Draft) -> Draft:
    return replace(draft, prior=_carried(earlier.prior, draft, earlier))


def _with_own_priors(draft: Draft, earlier: Work) -> Draft:
    stock = {group.name: group.prior for group in earlier.example.groups} if earlier.example else {}
    own = {
        group.name: _carried(group.prior, draft, earlier.draft)
        for group, stated in zip(earlier.draft.groups, earlier.scenario.groups, strict=False)
        if group.prior and stated.prior != stock.get(group.name)
    }
    return replace(
        draft, groups=tuple(replace(each, prior=own.get(each.name)) for each in draft.groups)
    )
