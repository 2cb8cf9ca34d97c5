"""The `priorlab` command."""

import sys
from pathlib import Path

import click
import msgspec

from estimation.analysis import analyze
from estimation.errors import InputError
from estimation.scenario import Scenario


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


@click.group()
def commands() -> None:
    """MLE, MAP and the whole posterior. With no command, starts the dashboard."""


@commands.command()
@click.option("--port", type=click.IntRange(1, 65535), help="By default 8501, or the next free.")
@click.option("--host", default="127.0.0.1", help="By default only this machine can connect.")
def serve(port: int | None, host: str) -> None:
    """Start the dashboard."""
    from streamlit.web.cli import main as streamlit

    package = Path(__file__).parent
    # A wheel carries the pages inside the package; a clone has them beside it.
    site = package / "site" if (package / "site").is_dir() else package.parent
    options = ["--server.address", host, *(["--server.port", str(port)] if port else [])]
    streamlit(["run", str(site / "app.py"), *options], prog_name="streamlit")


@commands.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def fit(file: Path, as_json: bool) -> None:
    """Analyse a scenario file."""
    analysis = analyze(Scenario.from_json(file.read_bytes()))
    click.echo(
        msgspec.json.format(msgspec.json.encode(analysis.to_dict())) if as_json else repr(analysis)
    )
