"""From a large CSV file to a result, in a fresh interpreter, as on the command line."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
MILLION = 10**6

_PROGRAM = """
import resource, sys
from pathlib import Path
from estimation import Scenario, analyze
from estimation.models import MODELS
from estimation.tables import COMMAND_LIMIT, Selection, read_table, summarise

path, model, column = Path(sys.argv[1]), MODELS[sys.argv[2]], sys.argv[3]
table = read_table(path, path.name, limit=COMMAND_LIMIT)
reading = summarise(table, model, Selection({"value": column}, group="version"))
analyze(Scenario(reading.groups, model.default_prior)).to_dict()
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(reading.used, peak * (1 if sys.platform == "darwin" else 1024))
"""


def measure() -> list[tuple[str, str]]:
    figures = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "export.csv"
        for millions in (1, 10):
            _write_export(path, millions)
            size = f"{millions * MILLION:,} rows ({path.stat().st_size / MILLION:.0f} MB)"
            for model, column in (("binomial", "converted"), ("normal", "spent")):
                figure = _run(path, model, column, millions * MILLION)
                figures.append((f"{size}, file to {model} result", figure))
    return figures


def _write_export(path: Path, millions: int) -> None:
    """An A/B test of five columns, one row for each user."""
    random = np.random.default_rng(0)
    columns = (
        random.choice(["control", "treated"], MILLION).tolist(),
        random.poisson(40, MILLION).tolist(),
        random.lognormal(3, 1, MILLION).round(2).tolist(),
        (random.random(MILLION) < 0.2).tolist(),
    )
    rows = "".join(
        f"{user},{version},{rounds},{spent},{converted}\n"
        for user, (version, rounds, spent, converted) in enumerate(zip(*columns, strict=True))
    )
    with path.open("w") as file:
        file.write("user,version,rounds,spent,converted\n")
        file.writelines([rows] * millions)


def _run(path: Path, model: str, column: str, rows: int) -> str:
    command = [sys.executable, "-c", _PROGRAM, str(path), model, column]
    start = time.perf_counter()
    output = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
    seconds = time.perf_counter() - start
    used, peak = map(int, output.split())
    if used != rows:
        raise RuntimeError(f"Only {used:,} of {rows:,} rows were used.")
    return f"{seconds:.1f} s, {peak / 1e9:.2f} GB"
