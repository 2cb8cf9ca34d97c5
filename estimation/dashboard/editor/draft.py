"""A scenario while it is being edited."""

from dataclasses import dataclass, replace
from itertools import count

from estimation.analysis import Analysis
from estimation.dashboard.editor.categories import Categories
from estimation.dashboard.editor.data_draft import DataDraft
from estimation.dashboard.editor.prior_draft import PriorDraft
from estimation.dashboard.runtime.history import Snapshot
from estimation.dashboard.widgets.entries import Entry
from estimation.dashboard.widgets.forms import Form
from estimation.distributions.base import LEVEL
from estimation.errors import InputError, inside
from estimation.fields import Number, fields_of
from estimation.models.base import LABEL
from estimation.scenario import NAME, Group, Scenario, default_name, group_path
from estimation.scenario.options import VIEW_FIELDS, Display, Questions, read_view
from estimation.tables.pasted import read_numbers

_LEVEL = replace(LEVEL, span=(0.5, 0.999))


@dataclass
class GroupDraft:
    name: str
    data: DataDraft
    prior: PriorDraft | None = None


class Draft:
    """`analysis` and `snapshot` are of the last state that was valid."""

    def __init__(self, snapshot: Snapshot) -> None:
        scenario, private = snapshot.scenario, snapshot.private
        self.analysis, self.snapshot = Analysis(scenario), snapshot
        self.outdated = False
        self.origin = snapshot.origin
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
        self.opened = 0  # the group being edited, when there are too many to show
        numbers = [
            name for name, field in fields_of(Questions).items() if isinstance(field, Number)
        ]
        self.view = Form(Questions, vars(scenario.questions), numbers)
        self.view.entries |= Form(Display, vars(scenario.display), ["group", "parameter"]).entries
        self.choices = {
            name: (vars(scenario.questions) | vars(scenario.display))[name]
            for name in VIEW_FIELDS
            if name not in self.view.entries
        }
        self.categories = Categories(self, first.parameters if first.kind == "simplex" else ())

    def settle(self) -> InputError | None:
        """Analyse the scenario as it stands, or give the first problem with it."""
        try:
            self.analysis = Analysis(self._read())
        except InputError as error:
            self.outdated = True
            return error
        private = any(group.data.private for group in self.groups)
        self.snapshot, self.outdated = Snapshot(self.analysis.scenario, private, self.origin), False
        return None

    def _read(self) -> Scenario:
        if self.categories.problem:
            raise InputError(self.categories.problem, "labels")
        settings = self.settings.read() | self.categories.setting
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
            view = read_view(self.choices | self.view.read())
        return Scenario(tuple(groups), shared, level, self.goal, *view)

    def entry(self, name: str) -> Entry:
        """One of the view's numbers."""
        entry = self.view.entries[name]
        assert isinstance(entry, Entry)
        return entry

    def add_group(self) -> None:
        taken = {group.name for group in self.groups}
        name = next(
            name for name in map(default_name, count(len(self.groups))) if name not in taken
        )
        last = self.groups[-1].data
        fields = {name: entry.value for name, entry in last.form.entries.items()}
        try:
            copy = self.model.from_dict(last.observed.to_dict() | fields | self.categories.setting)
        except InputError:
            copy = self.model.from_dict(last.observed.to_dict())
        self.groups.append(GroupDraft(name, DataDraft(copy)))
        self.opened = len(self.groups) - 1

    def remove_group(self, index: int) -> None:
        """What refers to a group by its position goes on referring to the same one."""
        del self.groups[index]
        pair = self.entry("baseline"), self.entry("other")
        if index in (entry.value for entry in pair):
            for entry in pair:
                entry.set(None)
        for entry in (*pair, self.entry("group")):
            if entry.value and entry.value >= index:
                entry.set(entry.value - 1)

    def paste(self, data: DataDraft, text: str) -> None:
        """Set a group's data from typed or pasted observations."""
        cell, problem = self.model.layouts[0]["value"], ""
        data.note_totals()
        try:
            if not text.strip():
                data.forget_values()
            else:
                values, data.remark = (
                    self.categories.read_pasted(data, text)
                    if cell is LABEL
                    else read_numbers(text, cell)
                )
                settings = {name: getattr(data.observed, name) for name in self.model.settings}
                data.observe(self.model.from_values(values, **settings | self.categories.setting))
        except InputError as error:
            problem = error.message
        data.text, data.problem = text, problem
