"""From a file to a scenario: the user checks how it was read, and says which column is what."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from estimation import tables
from estimation.dashboard import widgets
from estimation.dashboard.importer.source import Source
from estimation.dashboard.runtime.elements import Child, Element, element
from estimation.dashboard.runtime.history import Origin
from estimation.dashboard.runtime.page import Screen
from estimation.dashboard.widgets.entries import Context, text_box
from estimation.dashboard.widgets.forms import Form
from estimation.errors import InputError, quoted
from estimation.models import MODELS, Categorical, Model, NormalMeanVariance
from estimation.models.base import OUTCOME
from estimation.scenario import Scenario

_SHOWN_GROUPS = 8
# One for numbers and one for text, if the page's own model does not suit the file.
_FOR_ANY_TABLE = (NormalMeanVariance, Categorical)


class Intake:
    def __init__(
        self, content: bytes, name: str, model: type[Model], screen: Screen, *, grouped: bool
    ) -> None:
        self._grouped = grouped
        self.source, self._screen = Source(content, name, screen), screen
        self._choose_model(model.name)
        self._model_proposed = False

    def _choose_model(self, name: str) -> None:
        self._model = MODELS[name]
        # Left empty: a value that the user never chose must not pass for a known one.
        self._settings = Form(
            self._model, {}, self._model.settings if self._model.kind != "simplex" else ()
        )
        self._columns: tuple[str, ...] = ()
        self._selection = tables.Selection()
        self._read_from: Any = None
        self._outcome: tables.Reading | str = ""

    def _reading(self, table: tables.Table) -> tables.Reading | str:
        """The summary or why there is none, worked out again only when a choice has changed."""
        try:
            if not self._model_proposed:
                self._model_proposed = True
                candidates = (self._model, *_FOR_ANY_TABLE)
                self._choose_model(
                    next((m for m in candidates if tables.suits(table, m)), self._model).name
                )
            if table.columns != self._columns:
                self._columns = table.columns
                self._selection = tables.suggest(table, self._model, grouped=self._grouped)
            settings = self._settings.read()
            if unset := [
                self._settings.entries[name].field.label
                for name, value in settings.items()
                if value is None
            ]:
                return f"Enter a value for “{unset[0]}”."
            if self._read_from != (table, self._selection, settings):
                self._read_from = table, self._selection, settings
                self._screen.progress(0.9, "Summarising")
                self._outcome = tables.summarise(table, self._model, self._selection, **settings)
        except InputError as error:
            self._outcome, self._read_from = error.message, None
        return self._outcome

    def render(
        self, use: Callable[[Scenario, Origin], object], cancel: Callable[[], object]
    ) -> Element:
        table = self.source.table
        reading = self._reading(table) if table is not None else ""
        models = {name: model.title for name, model in MODELS.items()}

        def accept() -> None:
            if isinstance(reading, tables.Reading):
                column, success = self._selection.columns.get("value"), self._selection.success
                counted = f", counting {quoted(success)}" if success else ""
                source = f"{quoted(column)} in {self.source.name}{counted}."
                account = " ".join([source, reading.sentence, *reading.notes])
                # The default prior: one left over from an example must not meet these data.
                use(
                    Scenario(reading.groups, self._model.default_prior),
                    Origin(self, column, account),
                )

        controls = element(
            ".controls",
            element("section", element("h2", "How to read the file"), self.source.controls()),
            element(
                "section.likelihood",
                element("h2", "What it holds"),
                widgets.labelled(
                    "Model",
                    widgets.select(
                        "table.model", "Model", models, self._model.name, self._choose_model
                    ),
                ),
                element(".part", self._roles(table) if table is not None else None),
                element(".part", self._settings.controls("table", Context())),
            ),
        )
        results = element(
            "section.results",
            element("h2.heading", self.source.name),
            element(".stack", self.source.preview()),
            element(".stack", _account(reading)),
            element(
                ".row",
                widgets.button(
                    "table:use",
                    "Use these data",
                    accept,
                    "primary",
                    disabled=isinstance(reading, str),
                ),
                widgets.button("table:cancel", "Cancel", cancel),
            ),
        )
        return element(".bench", controls, results, name="intake")

    def _roles(self, table: tables.Table) -> Child:
        selection = self._selection
        places = {str(place): name for place, name in enumerate(table.columns)}

        def change(**changes: Any) -> None:
            self._selection = replace(self._selection, **changes)

        def picker(
            role: str, chosen: str | None, assign: Callable[[str | None], object]
        ) -> Element:
            options = places if role == "value" else {"": "None", **places}
            current = next((place for place, name in places.items() if name == chosen), "")
            select = widgets.select(
                f"table.{role}",
                role.capitalize(),
                options,
                current,
                lambda place: assign(places.get(place)),
            )
            return widgets.labelled(role.capitalize(), select)

        def assign(role: str, column: str | None) -> None:
            change(columns={**self._selection.columns, role: column}, success=None)

        roles = dict.fromkeys(role for layout in self._model.layouts for role in layout)
        filled = {role for role, column in selection.columns.items() if column is not None}
        layout = next((each for each in self._model.layouts if each.keys() == filled), {})
        success = text_box(
            "table.success",
            "The label that counts as a success",
            selection.success or "",
            lambda text: change(success=text.strip() or None),
            placeholder="Automatic: 1, true or yes",
            tag="input",
        )
        return [
            element(
                ".part",
                [
                    picker(role, selection.columns.get(role), partial(assign, role))
                    for role in roles
                ],
            ),
            widgets.labelled("Success is", success) if OUTCOME in layout.values() else None,
            picker("group", selection.group, lambda column: change(group=column)),
            widgets.switch(
                "table.each_row",
                "Every row is a group",
                selection.each_row,
                lambda on: change(each_row=on),
            ),
        ]


def _account(reading: tables.Reading | str) -> Child:
    if isinstance(reading, str):
        return widgets.notice(reading) if reading else None
    more = len(reading.groups) - _SHOWN_GROUPS
    rows = [[group.name, str(group.data)] for group in reading.groups[:_SHOWN_GROUPS]]
    return [
        element("p.verdict.decided", reading.sentence),
        [widgets.notice(note) for note in reading.notes],
        widgets.table("Groups", ["Group", "Data"], rows),
        widgets.hint(f"And {more} more groups.") if more > 0 else None,
    ]
