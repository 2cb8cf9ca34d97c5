"""The options of `priorlab fit` that read a table."""

import codecs
import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import click

from estimation import tables
from estimation.errors import InputError
from estimation.file_limits import COMMAND_LIMIT
from estimation.models import MODELS
from estimation.regression import scenario as regression
from estimation.scenario import Scenario, default_prior
from estimation.tables.selection import number_settings

MODEL_NAMES = (*MODELS, regression.MODEL)
_COLUMNS = {
    "trials": "binomial: each row's trials, or a number for every row.",
    "failures": "binomial: each row's failures, in place of --trials.",
    "exposure": "poisson: each row's exposure, or a number for every row.",
    "event": "exponential: true where the event was seen.",
    "censored": "exponential: true where no event was seen.",
    "count": "How many times each row occurred.",
}
_SETTINGS = {
    name: field for each in MODELS.values() for name, field in number_settings(each).items()
}
_OR_COLUMN = "Or a column that holds each row's own, such as its standard error."
_OPTIONS = (
    click.option("--model", type=click.Choice(MODEL_NAMES), help="Reads FILE as a table."),
    click.option(
        "--value",
        "--y",
        "value",
        metavar="COLUMN",
        multiple=True,
        help="The observations, or what to predict. Repeat it if each group has a column.",
    ),
    click.option("--x", metavar="COLUMN", multiple=True, help="linear: a column to predict from."),
    click.option("--degree", type=int, help="linear: of the polynomial in one column."),
    click.option("--group", metavar="COLUMN", help="The group that each row belongs to."),
    click.option("--each-row", is_flag=True, help="Make every row a group."),
    click.option("--success", metavar="LABEL", help="The outcome that counts as a success."),
    *(click.option(f"--{role}", metavar="COLUMN", help=text) for role, text in _COLUMNS.items()),
    *(
        click.option(f"--{name}", help=f"{field.help} {_OR_COLUMN}")
        for name, field in _SETTINGS.items()
    ),
    click.option("--all-events", is_flag=True, help="exponential: no duration is censored."),
    click.option("--where", metavar="COLUMN=VALUE", multiple=True, help="Use only these rows."),
    click.option("--blank-is-zero", is_flag=True, help="An empty value is 0."),
    click.option("--blank-is-missing", is_flag=True, help="An empty value is not known."),
    click.option(
        "--missing", metavar="TEXT", multiple=True, help="A placeholder for missing values."
    ),
    click.option("--leave-out", metavar="ROWS", help="Rows not to use, such as 32,40-45."),
    click.option("--encoding", help="By default, as for the next four, worked out from the file."),
    click.option("--separator", help="One character, 'tab', or '' for a single column."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option("--header", type=int, metavar="ROW", help="The row of column names; 0 for none."),
    click.option("--sheet", help="The sheet of a workbook."),
    click.option("--keep-all", is_flag=True, help="Use rows that look like totals or remarks too."),
)


def table_options(command: Any) -> Any:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def scenario_from_table(file: Path, given: dict[str, Any]) -> tuple[Scenario, dict[str, Any]]:
    """The scenario, and an account of how the table was read."""
    model = MODELS[given.pop("model")]
    layout = layout_of(given)
    selection = _selection(given)
    for name in _SETTINGS.keys() & set(model.settings) & given.keys():
        try:
            given[name] = float(given[name])
        except ValueError:
            selection = replace(selection, columns={**selection.columns, name: given.pop(name)})
    for name in given.keys() - set(model.settings):
        raise InputError(f"--{name} does not apply to the {model.name} model.")
    for name in _SETTINGS.keys() & set(model.settings) - given.keys() - selection.roles:
        raise InputError(f"The {model.name} model needs --{name}. {_SETTINGS[name].help}")
    with opened(file, layout) as table:
        reading = tables.summarise(table, model, selection, **given)
    scenario = Scenario(reading.groups, default_prior(reading.groups), source=reading.source)
    return scenario, account_of(reading)


def saved_content(file: Path) -> bytes:
    if file.stat().st_size > COMMAND_LIMIT:
        raise InputError("A file can be at most 500 MB.")
    return file.read_bytes().removeprefix(codecs.BOM_UTF8)


def layout_of(given: dict[str, Any]) -> tables.Layout:
    if given.get("separator") in ("tab", "\\t"):
        given["separator"] = "\t"
    return tables.Layout(**_taken(given, tables.Layout))


@contextmanager
def opened(file: Path, layout: tables.Layout) -> Iterator["tables.Table"]:
    """The table. A question about it, in the block too, names the options that answer it."""
    try:
        yield tables.read_table(
            file, file.name, layout, limit=COMMAND_LIMIT, progress=_show_progress
        )
    except tables.Question as question:
        raise InputError(_with_options(question.message, question.answers)) from None
    finally:
        _show_progress(1, "")


def account_of(reading: "tables.Reading") -> dict[str, Any]:
    notes = [_with_options(note, reading.answers.get(note, ())) for note in reading.notes]
    return {"used": reading.used, "left_out": reading.left_out, "notes": [reading.sentence, *notes]}


def _selection(given: dict[str, Any]) -> "tables.Selection":
    if given.pop("blank_is_missing", False) and given.setdefault("blank_is_zero", False):
        raise InputError("Give --blank-is-zero or --blank-is-missing, not both.")
    columns = {role: given.pop(role) for role in ("value", *_COLUMNS) if role in given}
    where = read_conditions(given)
    return tables.Selection(columns, where=where, **_taken(given, tables.Selection))


def read_conditions(given: dict[str, Any]) -> list[tuple[str, str]]:
    conditions = [condition.partition("=") for condition in given.pop("where", ())]
    if not all(sign for _, sign, _ in conditions):
        raise InputError("--where takes a column and a value, as in --where device=phone.")
    return [(column.strip(), value) for column, _, value in conditions]


def _taken(given: dict[str, Any], settings: Any) -> dict[str, Any]:
    """Remove and give the options that are fields of a dataclass."""
    return {each.name: given.pop(each.name) for each in fields(settings) if each.name in given}


def _with_options(message: str, answers: Sequence[tables.Answer]) -> str:
    """A message, and each of its answers with the option that gives it."""

    def option(answer: tables.Answer) -> str:
        if answer.value is False:
            return "--blank-is-missing"
        flag = f"--{answer.setting.replace('_', '-')}"
        value = " ".join(str(answer.value).split())
        return flag if answer.value is True else f"{flag} {shlex.quote(value)}"

    return " ".join([message, *(f"[{each.text}: {option(each)}]" for each in answers)])


def _show_progress(share: float, step: str) -> None:
    if sys.stderr.isatty():
        click.echo(f"\r\033[K{step} {share:.0%}" if step else "\r\033[K", nl=False, err=True)
