"""`priorlab fit` for a regression, from a table or from a saved file."""

import codecs
from dataclasses import replace
from pathlib import Path
from typing import Any

from estimation import links
from estimation.cli_tables import account_of, layout_of, opened, read_conditions
from estimation.distributions.notation import read_prior_call
from estimation.errors import InputError, inside
from estimation.file_limits import COMMAND_LIMIT
from estimation.regression.result import Regression
from estimation.regression.scenario import MODEL, RegressionScenario, is_regression

_SETTINGS = ("degree", "prior", "sigma", "level")


def asks_for_regression(file: Path, given: dict[str, Any]) -> bool:
    if "model" in given:
        return bool(given["model"] == MODEL)
    return file.suffix.lower() == ".json" and is_regression(_content(file))


def regression_from(file: Path, given: dict[str, Any]) -> tuple[RegressionScenario, dict[str, Any]]:
    """The scenario, and an account of how its table was read."""
    settings = {name: given.pop(name) for name in _SETTINGS if name in given}
    if "prior" in settings:
        with inside("--prior"):
            settings["prior"] = read_prior_call(settings["prior"])
    if given.pop("model", None) and file.suffix.lower() != ".json":
        return _from_table(file, given, settings)
    _refuse(given)
    return replace(RegressionScenario.from_json(_content(file)), **settings), {}


def _from_table(
    file: Path, given: dict[str, Any], settings: dict[str, Any]
) -> tuple[RegressionScenario, dict[str, Any]]:
    from estimation.tables.regression import read_rows  # loads Arrow
    from estimation.tables.segment import segment

    response, *others = given.pop("value", [None])
    if others:
        raise InputError("A regression has one --value, to predict. Name the others with --x.")
    columns, where = given.pop("x", None), read_conditions(given)
    layout = layout_of(given)
    _refuse(given)
    with opened(file, layout) as table:
        rows, reading = read_rows(segment(table, where), response, columns)
    return RegressionScenario(rows, **settings), account_of(reading)


def report_on(scenario: RegressionScenario, result: Regression) -> str:
    from estimation.sharing.regression import report  # loads Plotly

    link = links.encode_regression(scenario)
    return report(result, link and f"http://localhost:8501/regression?{links.PARAMETER}={link}")


def _content(file: Path) -> bytes:
    if file.stat().st_size > COMMAND_LIMIT:
        raise InputError("A file can be at most 500 MB.")
    return file.read_bytes().removeprefix(codecs.BOM_UTF8)


def _refuse(given: dict[str, Any]) -> None:
    for name in given:
        raise InputError(f"--{name.replace('_', '-')} does not apply to this regression.")
