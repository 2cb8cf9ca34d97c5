"""The `priorlab` command."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import msgspec

from estimation import links
from estimation.analysis import Analysis, analyze
from estimation.cli_regression import asks_for_regression, run_regression
from estimation.cli_tables import MODEL_NAMES, saved_content, scenario_from_table, table_options
from estimation.distributions import Family
from estimation.distributions.notation import read_prior_call
from estimation.errors import InputError, inside
from estimation.fields import in_percent_or_not
from estimation.scenario import Scenario
from estimation.wording.sheet import Sheet

_QUESTIONS = (
    *("prior", "level", "goal", "pool", "spread", "dispersion", "floor", "cap"),
    *("margin", "lift_margin", "baseline", "pair", "special"),
)


def main() -> None:
    """Run a command. Bad input of any kind ends in one line on standard error, and status 2."""
    arguments = sys.argv[1:]
    if not arguments or arguments[0].startswith(("--port", "--host")):
        arguments = ["serve", *arguments]
    try:
        commands.main(arguments, prog_name="priorlab", standalone_mode=False)
    except (InputError, OSError, click.ClickException) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else error
        click.echo(f"priorlab: {message}", err=True)
        sys.exit(2)
    except click.Abort:
        sys.exit(130)


class _Once(click.Command):
    """Refuses an option that is given twice, where Click would keep only the last."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        given = self.make_parser(ctx).parse_args(list(args))[2]
        for option in given:
            if given.count(option) > 1 and not option.multiple:
                raise InputError(f"{option.opts[0]} is given twice. Give it once.")
        return super().parse_args(ctx, args)


@click.group()
def commands() -> None:
    """MLE, MAP and the whole posterior. With no command, starts the dashboard."""


@commands.command(cls=_Once)
@click.option("--port", type=click.IntRange(1, 65535), help="By default 8501, or the next free.")
@click.option("--host", default="127.0.0.1", help="By default only this machine can connect.")
def serve(port: int | None, host: str) -> None:
    """Start the dashboard."""
    from estimation.dashboard import server  # Streamlit is slow to import

    server.serve(host, port)


@commands.command(cls=_Once)
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option(
    "--report", type=click.Path(dir_okay=False, path_type=Path), help="Write an HTML report."
)
@click.option("--prior", help="Such as 'beta(2, 2)', 'gamma(shape=2, rate=1)' or 'jeffreys'.")
@click.option(
    "--level",
    type=lambda text: in_percent_or_not(float(text)),
    metavar="X",
    help="Of the intervals: 0.95, the default, or 95.",
)
@click.option("--goal", type=click.Choice(["max", "min"]), help="Whether high or low is best.")
@click.option("--margin", type=float, help="A difference too small to matter.")
@click.option("--lift-margin", type=float, help="A lift too small to matter, such as 0.05.")
@click.option("--baseline", metavar="GROUP", help="By default the control, or the first by name.")
@click.option("--pair", nargs=2, metavar="BASELINE OTHER", help="The two groups to contrast.")
@click.option(
    "--special", type=float, nargs=2, metavar="ORDINARY SPECIAL", help="Which group is the one?"
)
@click.option("--pool", is_flag=True, help="Let the groups learn from each other: partial pooling.")
@click.option("--spread", help="With --pool: a fixed spread, or a prior such as 'normal(0, 5)'.")
@click.option("--learn-prior", is_flag=True, help="Learn the prior from the groups.")
@click.option("--dispersion", type=float, help="By default as the rows show. 1 widens nothing.")
@click.option("--cap", type=float, help="Move larger values down to this one.")
@click.option("--floor", type=float, help="Move smaller values up to this one.")
@table_options
def fit(file: Path, as_json: bool, report: Path | None, **options: Any) -> None:
    """Analyse a scenario (.json), or a table of data with --model."""
    given = {
        name: value
        for name, value in options.items()
        if value not in (None, ()) and value is not False
    }
    if report and report.exists() and report.samefile(file):
        raise InputError("--report names the file being read. Choose another name.")
    run = run_regression if asks_for_regression(file, given) else _run_scenario
    analysis, account = run(file, given, report)
    if as_json:
        result = analysis.to_dict() | ({"table": account} if account else {})
        click.echo(msgspec.json.format(msgspec.json.encode(result)))
        return
    how_read = Sheet(file.name, [], [], account["notes"]).to_text() + "\n\n" if account else ""
    # A plain minus can be pasted anywhere, and shown on a console that lacks other signs.
    text = (how_read + repr(analysis)).replace("−", "-")
    click.echo(text.encode(sys.stdout.encoding, errors="replace").decode(sys.stdout.encoding))


def _run_scenario(
    file: Path, given: dict[str, Any], report: Path | None
) -> tuple[Analysis, dict[str, Any]]:
    """The result, and an account of how its table was read."""
    learn_prior = given.pop("learn_prior", False)
    questions = {name: given.pop(name) for name in _QUESTIONS if name in given}
    with inside("--prior"):
        prior = read_prior_call(questions.pop("prior")) if "prior" in questions else None
    scenario, account = (
        scenario_from_table(file, given) if "model" in given else (_from_scenario(file, given), {})
    )
    analysis = analyze(_asked(scenario, prior, **questions), learn_prior=learn_prior)
    if report:
        _write_report(analysis, report, from_table=bool(account))
    return analysis, account


def _write_report(analysis: Analysis, file: Path, *, from_table: bool) -> None:
    from estimation.sharing.report import report  # loads Plotly

    private = from_table or analysis.scenario.source is not None
    link = links.encode(analysis.scenario, values=not private)
    page = "compare" if analysis.comparison else ""
    url = f"http://localhost:8501/{page}?{links.PARAMETER}={link}" if link else None
    file.write_text(report(analysis, url, private=private), encoding="utf-8")


def _from_scenario(file: Path, given: dict[str, Any]) -> Scenario:
    if given or file.suffix.lower() in (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods"):
        raise InputError(f"To read a table, say which --model it holds: {', '.join(MODEL_NAMES)}.")
    return Scenario.from_json(saved_content(file))


def _read_spread(text: str) -> float | Family:
    try:
        return float(text)
    except ValueError:
        return read_prior_call(text)


def _asked(scenario: Scenario, prior: Family | None, **questions: Any) -> Scenario:
    """`scenario` with what the command line asks of it."""
    if questions.keys() & {"floor", "cap"}:
        scenario = scenario.capped(questions.pop("floor", None), questions.pop("cap", None))
    if "dispersion" in questions:
        scenario = scenario.with_dispersion(questions.pop("dispersion"))
    view: dict[str, Any] = {
        name: questions.pop(name) for name in ("margin", "lift_margin") if name in questions
    }
    if "special" in questions:
        view["ordinary"], view["special"] = questions.pop("special")
    if {"baseline", "pair"} <= questions.keys():
        raise InputError("--pair names the baseline too. Give it or --baseline, not both.")
    if "baseline" in questions:
        view["baseline"], view["other"] = scenario.position(questions.pop("baseline")), None
    if "pair" in questions:
        view["baseline"], view["other"] = map(scenario.position, questions.pop("pair"))
    if "baseline" in view:
        view.setdefault("margin", scenario.questions.margin or 0)
    if view and (len(scenario.groups) < 2 or not scenario.model.can_be_ranked):
        raise InputError(
            "A margin, --baseline, --pair and --special need two or more groups, not categories."
        )
    if questions.pop("pool", False):
        questions["pooling"] = "partial"
    if "spread" in questions:
        if questions.get("pooling", scenario.pooling) != "partial":
            raise InputError("--spread is the spread between pooled groups, so it needs --pool.")
        with inside("--spread"):
            questions["spread"] = _read_spread(questions["spread"])
    scenario = replace(scenario, questions=replace(scenario.questions, **view), **questions)
    return scenario.with_prior(prior) if prior else scenario
