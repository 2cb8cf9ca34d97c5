"""The controls that say which column is what, and which rows to use."""

from collections.abc import Callable
from functools import partial
from typing import Any

from estimation import tables
from estimation.dashboard import widgets
from estimation.dashboard.importer.intake import Choice
from estimation.dashboard.runtime.elements import Child, Element, element
from estimation.dashboard.runtime.page import Screen
from estimation.dashboard.widgets.entries import Context, Entry
from estimation.models import MODELS
from estimation.models.base import LABEL, OUTCOME
from estimation.tables.selection import CONSTANT_ROLES, cells_of, roles_of

_Put = Callable[[Choice], object]
_ROLES = {
    "value": "Values",
    "trials": "Trials",
    "failures": "Failures",
    "exposure": "Exposure",
    "event": "Event seen",
    "censored": "Censored",
    "sigma": "Std. error",
    "count": "Frequency",
}
_BLANKS = {"": "Ask me if there are many", "zero": "Zero", "missing": "Not known"}
_BLANK_IS_ZERO = {"": None, "zero": True, "missing": False}
_MOST_VALUES = 200  # to choose from; among more, the value is typed


def column_controls(
    table: "tables.Table", choice: Choice, screen: Screen[Any], put: _Put, *, grouped: bool
) -> Child:
    model, selection, settings, _ = choice

    def choose_model(name: str) -> object:
        suggested = tables.suggest(table, MODELS[name], grouped=grouped)
        chosen = Choice.of(MODELS[name], suggested).selecting(where=selection.where)
        if MODELS[name].layouts == model.layouts:
            chosen = chosen._replace(selection=selection)
        return put(chosen)

    models = {name: each.title for name, each in MODELS.items()}
    several = len(selection.names("value")) > 1
    cells = selection.cells(model)
    success = widgets.text_box(
        "table.success",
        "The label that counts as 1",
        selection.success or "",
        lambda text: put(choice.selecting(success=text.strip() or None)),
        placeholder="Automatic: 1, true or yes",
        tag="input",
        patient=True,
    )
    blanks = widgets.select(
        "table.blank",
        "What a blank means",
        _BLANKS,
        next(key for key, value in _BLANK_IS_ZERO.items() if value is selection.blank_is_zero),
        lambda key: put(choice.selecting(blank_is_zero=_BLANK_IS_ZERO[key])),
    )
    splitting = [
        _picker(
            table, "group", "Group", selection.group, lambda name: put(choice.selecting(group=name))
        ),
        widgets.switch(
            "table.each_row",
            "Every row is a group",
            selection.each_row,
            lambda on: put(choice.selecting(each_row=on)),
        ),
    ]
    return [
        widgets.labelled(
            "Model", widgets.select("table.model", "Model", models, model.name, choose_model)
        ),
        element(".part", _values(table, choice, put)),
        element(".part", [_role(table, choice, role, put) for role in roles_of(model)[1:]]),
        widgets.labelled("Counts as 1", success) if OUTCOME in cells.values() else None,
        None if cells["value"] is LABEL else widgets.labelled("Blank is", blanks),
        element(
            ".part",
            None
            if settings.entries.keys() <= selection.roles
            else settings.controls(
                "table", lambda form: put(choice._replace(settings=form)), Context()
            ),
        ),
        element(".part", None if several else splitting),
        element(".part", _conditions(table, choice, screen, put)),
    ]


def _picker(
    table: "tables.Table",
    name: str,
    label: str,
    chosen: object,
    choose: Callable[[Any], object],
    none: str | None = "None",
    *,
    constant: bool = False,
) -> Element:
    """Chooses a column's name or None; or, if a `constant` can stand for the column, 1."""
    places = {str(place): column for place, column in enumerate(table.columns)}
    blank = {} if none is None and chosen else {"": none or "Choose one…"}
    same = {"same": "The same in every row…"} if constant else {}
    values = {**places, "same": 1}
    current = next((key for key, value in values.items() if value == chosen), "")
    select = widgets.select(
        f"table.{name}", label, blank | same | places, current, lambda key: choose(values.get(key))
    )
    return widgets.labelled(label, select)


def _values(table: "tables.Table", choice: Choice, put: _Put) -> Child:
    """One column of values, or one for each group."""
    names = choice.selection.names("value")

    def choose(place: int, name: str | None) -> object:
        chosen = tuple(dict.fromkeys(filter(None, (*names[:place], name, *names[place + 1 :]))))
        return put(choice.assigning("value", chosen[0] if len(chosen) == 1 else chosen))

    first = _picker(
        table, "value", _ROLES["value"], names[0] if names else None, partial(choose, 0), None
    )
    more = [
        _picker(
            table,
            f"value.{place}",
            "And",
            name,
            partial(choose, place),
            "None" if name else "Another group's column…",
        )
        for place, name in enumerate([*names, None])
        if place and place < len(table.columns)
    ]
    return [first, more]


def _role(table: "tables.Table", choice: Choice, role: str, put: _Put) -> Child:
    chosen, label = choice.selection.columns.get(role), _ROLES.get(role, role.capitalize())
    constant = chosen if isinstance(chosen, int | float) else None
    picker = _picker(
        table,
        role + ":column" * (role in choice.model.settings),
        label,
        chosen if constant is None else 1,
        lambda picked: put(choice.assigning(role, picked)),
        constant=role in CONSTANT_ROLES,
    )
    if constant is None:
        return [picker, None]

    def write(entry: Entry) -> object:
        return put(choice.assigning(role, entry.value)._replace(typed=entry))

    cell = cells_of(choice.model, {"value", role})[role]
    entry = choice.typed if choice.typed.value == constant else Entry(constant)
    return [
        picker,
        entry.control(f"table.{role}.each", cell, write, label="Each row", span=(0, 100)),
    ]


def _conditions(table: "tables.Table", choice: Choice, screen: Screen[Any], put: _Put) -> Child:
    where = tuple(choice.selection.where)

    def values(column: str) -> list[str]:
        def distinct() -> list[str]:
            return list(table.texts(column).unique()[: _MOST_VALUES + 1].to_pylist())

        return screen.memo(f"values:{column}", (id(table), table.layout), distinct)

    def change(place: int, column: str | None, value: str | None = None) -> object:
        new = () if column is None else ((column, values(column)[0] if value is None else value),)
        return put(choice.selecting(where=(*where[:place], *new, *where[place + 1 :])))

    def value_control(place: int, column: str, value: str) -> Element:
        name, label, known = (
            f"table.where.{place}.value",
            "The value that rows must have",
            values(column),
        )
        if len(known) > _MOST_VALUES or value not in known:
            return widgets.text_box(
                name, label, value, partial(change, place, column), tag="input", patient=True
            )
        options = {str(at): each[:60] or "(blank)" for at, each in enumerate(known)}
        return widgets.select(
            name,
            label,
            options,
            str(known.index(value)),
            lambda at: change(place, column, known[int(at)]),
        )

    chosen = [
        [
            _picker(table, f"where.{place}", "Only where", column, partial(change, place)),
            widgets.labelled("is", value_control(place, column, value)),
        ]
        for place, (column, value) in enumerate(where)
    ]
    last = len(where)
    return [
        chosen,
        _picker(
            table,
            f"where.{last}",
            "Only where",
            None,
            partial(change, last),
            "Another condition…" if where else "Use all rows",
        ),
    ]
