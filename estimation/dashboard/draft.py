"""A scenario while it is being edited."""

from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from estimation.dashboard.data_draft import DataDraft
from estimation.dashboard.entries import Entry
from estimation.dashboard.forms import Form
from estimation.dashboard.prior_draft import PriorDraft
from estimation.distributions.base import LEVEL
from estimation.errors import InputError, inside
from estimation.fields import Number, fields_of
from estimation.models.base import LABEL
from estimation.scenario import NAME, Group, Scenario, View, default_name, group_path
from estimation.typed import read_labels, read_numbers, write_labels

_LEVEL = replace(LEVEL, span=(0.5, 0.999))


@dataclass
class GroupDraft:
    name: str
    data: DataDraft
    prior: PriorDraft | None = None


class Draft:
    def __init__(self, scenario: Scenario, *, private: bool = False) -> None:
        first = scenario.groups[0].data
        self.model = scenario.model
        self.settings = Form(self.model, first.to_dict(), self.model.settings)
        self.prior = PriorDraft(scenario.prior)
        self.groups = [
            GroupDraft(
                each.name,
                DataDraft(each.data, private=private),
                PriorDraft(each.prior) if each.prior else None,
            )
            for each in scenario.groups
        ]
        self.level = Entry(_LEVEL, scenario.level)
        self.goal = scenario.goal
        self.account = ""  # of how a file was read, if the data came from one
        self.opened = 0  # the group being edited, when there are too many to show
        numbers = [name for name, field in fields_of(View).items() if isinstance(field, Number)]
        self.view = Form(View, vars(scenario.view), numbers)
        self.choices = {
            name: getattr(scenario.view, name)
            for name in fields_of(View)
            if name not in self.view.entries
        }
        self.labels = first.parameters if first.kind == "simplex" else ()
        self.labels_text, self.labels_problem = write_labels(self.labels), ""
        self._pasted_labels: set[str] = set()

    def read(self) -> Scenario:
        """The scenario as it stands, or an InputError at the place of the first problem."""
        if self.labels_problem:
            raise InputError(self.labels_problem, "labels")
        settings = self._settings()
        groups = []
        for index, group in enumerate(self.groups):
            try:
                with inside("name"):
                    name = NAME.check(group.name)
                with inside("prior"):
                    prior = group.prior.read() if group.prior else None
                groups.append(Group(name, group.data.read(settings), prior))
            except InputError as error:
                raise InputError(error.message, group_path(self.model, index, error.path)) from None
        with inside("prior"):
            shared = self.prior.read()
        with inside("level"):
            level = self.level.read()
        with inside("view"):
            view = View(**self.choices, **self.view.read())
        return Scenario(tuple(groups), shared, level, self.goal, view)

    def entry(self, name: str) -> Entry:
        """One of the view's numbers."""
        entry = self.view.entries[name]
        assert isinstance(entry, Entry)
        return entry

    def _settings(self) -> dict[str, Any]:
        return self.settings.read() | ({"labels": self.labels} if self.labels else {})

    def add_group(self) -> None:
        taken = {group.name for group in self.groups}
        name = next(
            name for name in map(default_name, count(len(self.groups))) if name not in taken
        )
        last = self.groups[-1].data
        fields = {name: entry.value for name, entry in last.form.entries.items()}
        labels = {"labels": self.labels} if self.labels else {}
        try:
            copy = self.model.from_dict(last.observed.to_dict() | fields | labels)
        except InputError:
            copy = last.observed
        self.groups.append(GroupDraft(name, DataDraft(copy)))

    def paste(self, data: DataDraft, text: str) -> None:
        """Set a group's data from typed or pasted observations."""
        data.text, data.problem = text, ""
        cell = self.model.layouts[0]["value"]
        try:
            if not text.strip():
                data.forget_values()
                return
            if cell is LABEL:
                values, data.heading = self._places_of_labels(data, text)
            else:
                values, data.heading = read_numbers(text, cell)
            kept = {name: getattr(data.observed, name) for name in self.model.settings}
            data.observe(
                self.model.from_values(
                    values, **kept | ({"labels": self.labels} if self.labels else {})
                )
            )
        except InputError as error:
            data.problem = error.message

    def _places_of_labels(self, data: DataDraft, text: str) -> tuple[list[float], str]:
        names, heading = read_labels(
            text, [each for each in self.labels if each not in self._pasted_labels]
        )
        others = [group.data for group in self.groups if group.data is not data]
        used = {
            label
            for other in others
            for label, count in zip(self.labels, other.form.lists[0].value, strict=False)
            if count
        }
        # Labels that only an earlier, half-typed list brought in do not outlive it.
        kept = [label for label in self.labels if label in used or label not in self._pasted_labels]
        if not used and not set(names) & set(kept):
            kept = []
        labels = list(dict.fromkeys([*kept, *names]))
        if len(labels) < 2:
            raise InputError("There must be at least two different categories.")
        if not kept and all(label.isdecimal() and len(label) < 10 for label in labels):
            labels.sort(key=int)
        data.text = ""  # so that the change of labels does not rewrite what is being typed
        try:
            self._relabel(labels, by_name=True)
        finally:
            data.text = text
        self._pasted_labels = (self._pasted_labels | set(labels) - set(kept)) & set(labels)
        self.labels_text = write_labels(labels)
        places = {label: place for place, label in enumerate(labels)}
        return [places[name] for name in names], heading

    def type_labels(self, text: str) -> None:
        self.labels_text, self.labels_problem = text, ""
        try:
            labels = read_labels(text + ",")[0]
            # Added, dropped or reordered names keep their counts; edited ones keep their places.
            old, new = set(self.labels), set(labels)
            self._relabel(labels, by_name=old <= new or new <= old)
            self._pasted_labels = set()
        except InputError as error:
            self.labels_problem = error.message

    def _relabel(self, labels: list[str], *, by_name: bool) -> None:
        self.model.from_dict({"counts": [0] * len(labels), "labels": labels})
        known = {label: place for place, label in enumerate(self.labels)}
        sources = [
            known.get(label) if by_name else place if place < len(known) else None
            for place, label in enumerate(labels)
        ]
        self.labels = tuple(labels)
        for group in self.groups:
            group.data.rearrange(sources, self.labels)
        for prior in (self.prior, *(group.prior for group in self.groups if group.prior)):
            prior.rearrange(sources)
