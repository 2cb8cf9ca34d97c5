"""The options of `priorlab fit` that read a table."""

import sys
from pathlib import Path
from typing import Any

import click

from estimation.errors import InputError
from estimation.fields import Number, fields_of
from estimation.file_limits import COMMAND_LIMIT
from estimation.models import MODELS
from estimation.scenario import Scenario, default_prior

_COLUMNS = {
    role: cell
    for model in MODELS.values()
    for layout in model.layouts
    for role, cell in layout.items()
    if role != "value"
}
_SETTINGS = {
    name: field
    for model in MODELS.values()
    for name, field in fields_of(model).items()
    if name in model.settings and isinstance(field, Number)
}
_LAYOUT = ("encoding", "separator", "decimal", "header", "sheet", "missing", "keep_all")


def _model_options(command: Any) -> Any:
    """An option for each further column, and each number, that some model takes."""
    for role, cell in reversed(_COLUMNS.items()):
        users = [each.name for each in MODELS.values() if any(role in one for one in each.layouts)]
        text = f"{', '.join(users)}: each row's {role}, {cell.help}."
        command = click.option(f"--{role}", metavar="COLUMN", help=text)(command)
    for name, field in _SETTINGS.items():
        command = click.option(f"--{name}", type=float, help=field.help)(command)
    return command


def table_options(command: Any) -> Any:
    for option in reversed(
        [
            click.option("--model", type=click.Choice(list(MODELS)), help="Reads FILE as a table."),
            click.option("--value", metavar="COLUMN", help="The observations."),
            click.option("--group", metavar="COLUMN", help="The group that each row belongs to."),
            click.option("--each-row", is_flag=True, help="Make every row a group."),
            click.option(
                "--success", metavar="LABEL", help="The outcome that counts as a success."
            ),
            _model_options,
            click.option(
                "--missing", metavar="TEXT", multiple=True, help="A placeholder for missing values."
            ),
            click.option(
                "--encoding", help="By default, as for the next four, worked out from the file."
            ),
            click.option("--separator", help="One character, 'tab', or '' for a single column."),
            click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
            click.option(
                "--header", type=int, metavar="ROW", help="The row of column names; 0 for none."
            ),
            click.option("--sheet", help="The sheet of a workbook."),
            click.option(
                "--keep-all", is_flag=True, help="Use rows that look like totals or remarks too."
            ),
        ]
    ):
        command = option(command)
    return command


def scenario_from_table(file: Path, given: dict[str, Any]) -> tuple[Scenario, dict[str, Any]]:
    """The scenario, and an account of how the table was read."""
    from estimation import tables  # slow to import, and a scenario file does not need it

    model = MODELS[given.pop("model")]
    if given.get("separator") in ("tab", "\\t"):
        given["separator"] = "\t"
    layout = tables.Layout(**{name: given.pop(name) for name in _LAYOUT if name in given})
    columns = {role: given.pop(role) for role in ("value", *_COLUMNS) if role in given}
    choices = {name: given.pop(name) for name in ("group", "success", "each_row") if name in given}
    for name in given.keys() - set(model.settings):
        raise InputError(f"--{name} does not apply to the {model.name} model.")
    for name in _SETTINGS.keys() & set(model.settings) - given.keys():
        raise InputError(f"The {model.name} model needs --{name}. {_SETTINGS[name].help}")
    try:
        table = tables.read_table(
            file, file.name, layout, limit=COMMAND_LIMIT, progress=_show_progress
        )
        reading = tables.summarise(table, model, tables.Selection(columns, **choices), **given)
    finally:
        _show_progress(1, "")
    account = {
        "used": reading.used,
        "left_out": reading.left_out,
        "notes": [reading.sentence, *reading.notes],
    }
    return Scenario(reading.groups, default_prior(reading.groups)), account


def _show_progress(share: float, step: str) -> None:
    if sys.stderr.isatty():
        click.echo(f"\r\033[K{step} {share:.0%}" if step else "\r\033[K", nl=False, err=True)
