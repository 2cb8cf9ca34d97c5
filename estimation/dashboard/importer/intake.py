"""A table on its way into a scenario: the file, the model, and which column is what."""

from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple, Self

from estimation import tables
from estimation.dashboard.importer.source import Source
from estimation.dashboard.runtime.page import File, Screen
from estimation.dashboard.widgets.entries import Entry
from estimation.dashboard.widgets.forms import Form
from estimation.errors import InputError
from estimation.models import Model
from estimation.tables import Answer, Layout
from estimation.tables.selection import OPPOSITES, Selection, number_settings


class Origin(NamedTuple):
    """The upload that a scenario's data were read from, and what there was to say about it."""

    file: File
    account: tuple[str, ...]


class Choice(NamedTuple):
    model: type[Model]
    selection: Selection
    # A setting starts empty: a value that the user never chose must not pass for a known one.
    settings: Form
    typed: Entry = Entry()  # the number that stands for a column

    @classmethod
    def of(cls, model: type[Model], selection: Selection) -> "Choice":
        return cls(model, selection, Form.of(model, {}, number_settings(model)))

    def selecting(self, **changes: Any) -> "Choice":
        return self._replace(selection=replace(self.selection, **changes))

    def assigning(self, role: str, chosen: str | tuple[str, ...] | float | None) -> "Choice":
        """A column plays one part, and a role gives way to its opposite."""
        rivals = {each for pair in OPPOSITES.items() if role in pair for each in pair}
        columns = {
            other: name
            for other, name in self.selection.columns.items()
            if chosen is None or (other not in rivals and name != chosen)
        }
        selection = replace(self.selection, columns=columns | {role: chosen})
        several = len(selection.names("value")) > 1
        if several or selection.group in selection.names(role):
            selection = replace(selection, group=None, each_row=selection.each_row and not several)
        # What was said of one column does not hold for the next.
        if role == "value" and not several:
            selection = replace(selection, success=None, blank_is_zero=None)
        elif role not in ("value", "count", "exposure"):
            selection = replace(selection, success=None, all_events=False)
        return self._replace(selection=selection, typed=Entry())

    def suits(self, table: "tables.Table") -> bool:
        selection = self.selection
        names = [name for role in selection.columns for name in selection.names(role)]
        names += [selection.group] if selection.group else []
        try:
            selection.cells(self.model)
        except InputError:
            return False
        return {*names, *dict(selection.where)} <= {*table.columns}


@dataclass(frozen=True)
class Intake:
    source: Source
    grouped: bool  # the page is one for comparing groups
    preferred: type[Model] | None = None  # among models that read the same columns
    choice: Choice | None = None  # None while the proposal stands
    same_table: bool = False  # as the one that the scenario came from

    def chosen(self, table: "tables.Table", screen: Screen[Any]) -> Choice:
        """The user's choice while the table has its columns; else a proposal."""
        if self.choice and self.choice.suits(table):
            return self.choice

        def proposal() -> Choice:
            model, selection = tables.propose(table, grouped=self.grouped)
            alike = self.preferred and self.preferred.layouts == model.layouts
            return Choice.of(self.preferred if self.preferred and alike else model, selection)

        return screen.memo("proposal", (self.source.file, self.source.layout), proposal)

    def reading(self, table: "tables.Table", screen: Screen[Any]) -> "tables.Reading":
        """Raises InputError."""
        model, selection, form, typed = self.chosen(table, screen)
        typed.read()
        settings = {} if form.entries.keys() <= selection.roles else form.read()
        for name, field in number_settings(model).items():
            if name not in selection.roles and settings[name] is None:
                raise InputError(f"Enter a value for “{field.label}”, or choose a column for it.")

        def summary() -> "tables.Reading":
            screen.progress(0.9, "Summarising")
            return tables.summarise(table, model, selection, **settings)

        key = self.source.file, self.source.layout, model, selection, settings
        return screen.memo("reading", key, summary)

    def answered(self, answer: Answer, choice: Choice) -> Self:
        if answer.setting in (each.name for each in fields(Layout)):
            return replace(self, source=self.source.answered(answer), choice=choice)
        if answer.setting in (each.name for each in fields(Selection)):
            return replace(self, choice=choice.selecting(**{answer.setting: answer.value}))
        return replace(self, choice=choice.assigning(answer.setting, str(answer.value)))
