"""`priorlab fit` for a regression, from a table or from a saved file."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from estimation import links
from estimation.cli_tables import account_of, layout_of, opened, read_conditions, saved_content
from estimation.distributions.notation import read_prior_call
from estimation.errors import InputError, inside
from estimation.regression.result import SIGMA, Regression
from estimation.regression.scenario import MODEL, RegressionScenario, is_regression
from estimation.tables.pasted import read_number

_SETTINGS = ("degree", "prior", "sigma", "level")


def asks_for_regression(file: Path, given: dict[str, Any]) -> bool:
    if "model" in given:
        return bool(given["model"] == MODEL)
    return file.suffix.lower() == ".json" and is_regression(saved_content(file))


def run_regression(
    file: Path, given: dict[str, Any], report: Path | None
) -> tuple[Regression, dict[str, Any]]:
    """The result, and an account of how its table was read."""
    settings = {name: given.pop(name) for name in _SETTINGS if name in given}
    for name, read in (("prior", read_prior_call), ("sigma", partial(read_number, field=SIGMA))):
        if name in settings:
            with inside(f"--{name}"):
                settings[name] = read(str(settings[name]))
    if given.pop("model", None) and file.suffix.lower() != ".json":
        scenario, account = _from_table(file, given, settings)
    else:
        _refuse(given)
        scenario = replace(RegressionScenario.from_json(saved_content(file)), **settings)
        account = {}
    result = scenario.run()
    if report:
        from estimation.sharing import regression as sharing  # loads Plotly

        link = links.encode_regression(scenario)
        url = link and f"http://localhost:8501/regression?{links.PARAMETER}={link}"
        heading = sharing.heading_of(result, file.name)
        report.write_text(sharing.report(result, url, heading), encoding="utf-8")
    return result, account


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


def _refuse(given: dict[str, Any]) -> None:
    for name in given:
        raise InputError(f"--{name.replace('_', '-')} does not apply to this regression.")
