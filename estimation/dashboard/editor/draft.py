"""A scenario while it is being edited. It need not be valid."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, Self

from estimation.dashboard.editor.categories import Categories
from estimation.dashboard.editor.data_draft import DataDraft
from estimation.dashboard.editor.prior_draft import PriorDraft
from estimation.dashboard.widgets.entries import Entry, swapped
from estimation.dashboard.widgets.forms import Form
from estimation.errors import InputError, inside, quoted
from estimation.models import Model
from estimation.scenario import NAME, Group, Scenario, default_name, group_path, own_settings
from estimation.scenario.options import read_view
from estimation.scenario.provenance import Provenance
from estimation.tables.pasted import read_labels, read_numbers, read_observed_labels

_EDITED = ("groups", "prior", "level", "questions", "display")


@dataclass(frozen=True)
class GroupDraft:
    id: int
    name: str
    data: DataDraft
    prior: PriorDraft | None = None
    typed: str | None = None  # a name that cannot be used
    problem: str = ""
    settings: Form | None = None  # its own, such as a standard error


@dataclass(frozen=True)
class Draft:
    settings: Form
    categories: Categories
    prior: PriorDraft
    groups: tuple[GroupDraft, ...]
    level: Entry
    options: Mapping[str, Any]  # the scenario's questions and display
    others: Mapping[str, Any]  # its remaining fields, such as the goal
    opened: int = 0  # the id of the group being edited, when there are too many to show
    entries: Mapping[str, Entry] = field(default_factory=dict)  # options, as typed or dragged
    shelved: "Draft | None" = None  # from before a paste replaced all the categories

    @classmethod
    def of(cls, scenario: Scenario, *, private: bool = False) -> Self:
        first = scenario.groups[0].data
        names = own_settings(type(first))
        apart = len({tuple(getattr(g.data, name) for name in names) for g in scenario.groups}) > 1
        groups = (
            GroupDraft(
                place,
                group.name,
                DataDraft.of(group.data, private=private),
                PriorDraft.of(group.prior) if group.prior else None,
                settings=Form.of(type(first), group.data.to_dict(), names) if apart else None,
            )
            for place, group in enumerate(scenario.groups)
        )
        return cls(
            Form.of(type(first), first.to_dict(), first.settings),
            Categories.of(first.parameters if first.has_categories else ()),
            PriorDraft.of(scenario.prior),
            tuple(groups),
            Entry(scenario.level),
            scenario.questions.to_dict() | scenario.display.to_dict(),
            {name: value for name, value in vars(scenario).items() if name not in _EDITED},
            scenario.looked_at,
        )

    @property
    def model(self) -> type[Model]:
        return type(self.groups[0].data.observed)

    @property
    def private(self) -> bool:
        return any(group.data.private for group in self.groups)

    @property
    def source(self) -> Provenance | None:
        """The table that the groups were read from."""
        source: Provenance | None = self.others.get("source")
        return source

    def _renaming(self, old: str | None, new: str | None) -> Self:
        return self.with_others(source=self.source and self.source.renaming(old, new))

    @property
    def _labels(self) -> dict[str, tuple[str, ...]]:
        return {"labels": self.categories.labels} if self.categories.members else {}

    def read(self) -> Scenario:
        if self.categories.problem:
            raise InputError(self.categories.problem, "labels")
        settings = self.settings.read() | self._labels
        groups = []
        for index, group in enumerate(self.groups):
            with inside(f"groups.{index}"):
                own = group.settings.read() if group.settings else {}
            try:
                with inside("prior"):
                    prior = group.prior.read() if group.prior else None
                groups.append(Group(group.name, group.data.read(settings | own), prior))
            except InputError as error:
                raise InputError(error.message, group_path(self.model, index, error.path)) from None
        with inside("prior"):
            shared = self.prior.read()
        with inside("level"):
            level = self.level.read()
        with inside("view"):
            questions, display = read_view(self.options)
        # Data that have all been set by hand are no longer the table's.
        by_hand = all(group.data.moved or group.data.totals for group in self.groups)
        others = {**self.others, "source": None} if by_hand else self.others
        return Scenario(
            tuple(groups), shared, level, questions=questions, display=display, **others
        )

    def with_options(self, **options: Any) -> Self:
        entries = {key: entry for key, entry in self.entries.items() if key not in options}
        return replace(self, options={**self.options, **options}, entries=entries)

    def with_others(self, **fields: Any) -> Self:
        return replace(self, others={**self.others, **fields})

    def with_group(self, place: int, **changes: Any) -> Self:
        group = replace(self.groups[place], **changes)
        return replace(self, groups=swapped(self.groups, place, group), opened=group.id)

    def with_settings(self, settings: Form) -> Self:
        try:
            data = self.groups[0].data.observed.with_fields(**settings.values)
        except InputError:
            return replace(self, settings=settings)
        groups = (replace(g, prior=g.prior and g.prior.restated(data)) for g in self.groups)
        return replace(
            self, settings=settings, prior=self.prior.restated(data), groups=tuple(groups)
        )

    @property
    def settings_are_apart(self) -> bool:
        return all(group.settings for group in self.groups)

    def with_settings_apart(self, apart: bool) -> Self:
        """Give each group its own copy of the settings, or take those away."""
        own = self.settings if apart else None
        groups = (replace(group, settings=own and (group.settings or own)) for group in self.groups)
        return replace(self, groups=tuple(groups))

    def with_new_group(self) -> Self:
        """It has no data, so that it says nothing until the user has."""
        taken = {group.name for group in self.groups}
        name = next(name for name in map(default_name, count(len(taken))) if name not in taken)
        empty = self.model.from_values([], **self.settings.values | self._labels)
        new = GroupDraft(max(group.id for group in self.groups) + 1, name, DataDraft.of(empty))
        new = replace(new, settings=self.groups[-1].settings)
        return replace(self._renaming(None, name), groups=(*self.groups, new), opened=new.id)

    def without_group(self, place: int) -> Self:
        """What refers to a group by its position goes on referring to the same one."""
        options = dict(self.options)
        pair = ("baseline", "other")
        gone = pair if place in map(options.get, pair) else ()
        for key in (*pair, "group"):
            position = options.pop(key, None)
            if position is not None and key not in gone:
                options[key] = max(position - (position >= place), 0)
        draft = self._renaming(self.groups[place].name, None)
        return replace(
            draft, groups=self.groups[:place] + self.groups[place + 1 :], options=options
        )

    def renamed(self, place: int, name: str) -> Self:
        others = self.groups[:place] + self.groups[place + 1 :]
        try:
            if name in (group.name for group in others):
                raise InputError(f"Another group is called {quoted(name)}.")
            draft = self._renaming(self.groups[place].name, NAME.check(name))
            return draft.with_group(place, name=NAME.check(name), typed=None, problem="")
        except InputError as error:
            return self.with_group(place, typed=name, problem=error.message)

    def with_labels(self, text: str) -> Self:
        try:
            labels = read_labels(text + ",")[0]
            self._check(labels)
        except InputError as error:
            return replace(
                self, categories=replace(self.categories, typed=text, problem=error.message)
            )
        return replace(self._with_categories(self.categories.retyped(labels, text)), shelved=None)

    def pasted(self, place: int, text: str) -> "Draft":
        """With one group's data set from typed or pasted observations."""
        data, draft = self.groups[place].data, self
        if not text.strip():
            return self.with_group(place, data=data.emptied())
        try:
            if self.categories.members:
                draft, values, remark = self._holding(place, text)
            else:
                values, remark = read_numbers(text, self.model.layouts[0]["value"])
            observed = self.model.from_values(values, **draft.settings.values | draft._labels)
        except InputError as error:
            return self.with_group(place, data=replace(data, text=text, problem=error.message))
        return draft.with_group(place, data=draft.groups[place].data.pasted(observed, text, remark))

    def _holding(self, place: int, text: str) -> tuple["Draft", list[float], str]:
        """A draft whose categories hold the pasted names, their places among them, and a remark."""
        draft, shelved = self, self.shelved
        names, remark = read_observed_labels(text, (shelved or self).categories.declared)
        used = {
            label
            for group in self.groups[:place] + self.groups[place + 1 :]
            for label, times in zip(
                self.categories.labels, group.data.form.values["counts"], strict=False
            )
            if times
        }
        if shelved and not used and set(names) & set(shelved.categories.declared):
            own = {group.id: group.prior for group in shelved.groups}
            draft = self._with_categories(shelved.categories)
            groups = tuple(replace(each, prior=own.get(each.id)) for each in draft.groups)
            draft = replace(draft, prior=shelved.prior, groups=groups, shelved=None)
        categories = draft.categories.holding(names, used)
        self._check(categories.labels)
        if draft.categories.declared and not categories.declared:
            draft = replace(draft, shelved=draft)
        places = {label: float(position) for position, label in enumerate(categories.labels)}
        return (
            draft._with_categories(categories),
            [places[name] for name in names],
            remark,
        )

    def _check(self, labels: Any) -> None:
        self.model.from_dict({"counts": [0] * len(labels), "labels": labels})

    def _with_categories(self, categories: Categories) -> Self:
        sources = categories.places_in(self.categories)
        groups = (
            replace(
                group,
                data=group.data.rearranged(sources, categories.labels),
                prior=group.prior and group.prior.rearranged(sources),
            )
            for group in self.groups
        )
        looked_at = self.options.get("parameter", 0)
        draft = self.with_options(parameter=sources.index(looked_at) if looked_at in sources else 0)
        prior = self.prior.rearranged(sources)
        return replace(draft, categories=categories, groups=tuple(groups), prior=prior)
