"""A regression as a report, as CSV and as Python code."""

import numpy as np

from estimation.charts.standalone import untitled
from estimation.formatting import level_percent, plain
from estimation.regression import wording
from estimation.regression.prediction import Prediction
from estimation.regression.result import Regression
from estimation.scenario.heading import Heading
from estimation.sharing.code import HOW_TO_RUN, MOST_NUMBERS, SHOW, assignment
from estimation.sharing.report import report_page
from estimation.sharing.spreadsheets import figures_of, in_words, sentences_of, write_records
from estimation.tables import write_csv
from estimation.wording.sheet import Sheet

MOST_ROWS = 5000  # of predictions, each of which may take a search for its bands
NEEDS_FILE = "The rows are too many for the code: Save them, and keep that file beside it."
_FROM_FILE = """\
import json
from pathlib import Path

import estimation

# The rows are too many to write here. Use Save on the page, and keep that file beside this one.
saved = json.loads(Path(__file__).with_name("regression.json").read_bytes())
x, y = ({{name: column[:{rows}] for name, column in saved[key].items()}} for key in "xy")
"""


def numbers(result: Regression) -> str:
    """A row a coefficient; then the fit's other figures, and all that is said of it."""
    figures = {"rows": len(result.rows), "noise": result.noise, "alpha": result.alpha}
    sheets = result.sheets()
    said = sentences_of([*sheets, in_words(sheets[-1])])
    return write_records([*result.records(), *figures_of(figures), *said])


def predictions(result: Regression) -> str:
    """The first rows, each with the curves and the bands at its place."""
    rows = result.rows
    x, y = rows.x[:MOST_ROWS], rows.y[:MOST_ROWS]
    columns = {key: each for key, each in Prediction(result, x).to_dict().items() if each}
    return write_csv([*rows.columns, rows.response, *columns], [*x.T, y, *columns.values()])


def needs_file(result: Regression) -> bool:
    return result.rows.x.size + len(result.rows) > MOST_NUMBERS


def python_code(result: Regression) -> str:
    rows, penalty = result.rows, result.penalty
    if needs_file(result):
        data = _FROM_FILE.format(rows=len(rows))
    else:
        data = "import estimation\n\n" + "".join(
            assignment(*each) for each in rows.to_dict().items()
        )
    prior = f"estimation.{penalty.family.__name__}(0, {penalty.width!r})" if penalty else None
    settings = f"degree={result.degree}, prior={prior}, sigma={result.sigma}, level={result.level}"
    return (
        f"{HOW_TO_RUN}{data}\nresult = estimation.regress(\n    x, y, {settings}\n)\n{SHOW}\n"
        f"# In scikit-learn, StandardScaler() and then {wording.estimator(result)} give this MAP.\n"
    )


def report(result: Regression, url: str | None, heading: Heading) -> str:
    rows = result.rows
    ranges = [
        [name, *map(plain, (column.min(), float(np.mean(column)), column.max()))]
        for name, column in zip([*rows.columns, rows.response], [*rows.x.T, rows.y], strict=True)
    ]
    header = ["Column", "Least", "Mean", "Greatest"]
    level = f"Intervals and bands are at {level_percent(result.level)}."
    return report_page(
        heading=heading,
        sheets=result.sheets(),
        figure=untitled(result),
        inputs=[Sheet(wording.title(result), header, ranges, [level])],
        method=wording.method(result),
        url=url,
        remark=NEEDS_FILE if needs_file(result) else "The code holds every row.",
        code=python_code(result),
    )


def heading_of(result: Regression, file: str | None) -> Heading:
    return Heading(wording.question(result), f"From {file}." if file else "")
