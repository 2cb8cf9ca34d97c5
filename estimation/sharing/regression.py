"""A regression as a report, as CSV and as Python code."""

from pprint import pformat

import numpy as np

from estimation.charts.standalone import as_plotly
from estimation.regression import wording
from estimation.regression.prediction import Prediction
from estimation.regression.result import Regression
from estimation.sharing.report import report_page
from estimation.tables import write_csv
from estimation.wording.sheet import Sheet

MOST_ROWS = 5000  # of predictions, each of which may take a search for its bands
_MOST_IN_REPORT = 20_000  # numbers


def numbers(result: Regression) -> str:
    records = result.records()
    header = list(dict.fromkeys(name for record in records for name in record))
    return write_csv(header, [[record.get(name) for record in records] for name in header])


def predictions(result: Regression) -> str:
    """The first rows, each with the curves and the bands at its place."""
    rows = result.rows
    x, y = rows.x[:MOST_ROWS], rows.y[:MOST_ROWS]
    columns = {key: each for key, each in Prediction(result, x).to_dict().items() if each}
    return write_csv([*rows.columns, rows.response, *columns], [*x.T, y, *columns.values()])


def python_code(result: Regression, *, values: bool = True) -> str:
    """Without `values`, the code reads the rows from the file that Save writes."""
    rows, penalty = result.rows, result.penalty
    if values:
        # pformat writes every name as a string literal, so none can become code.
        x, y = (
            pformat(each, width=88, compact=True, sort_dicts=False).replace("\n", "\n    ")
            for each in rows.to_dict().values()
        )
        data = f"import estimation\n\nx = {x}\ny = {y}\n"
    else:
        data = (
            "import json\n\nimport estimation\n\n"
            'with open("regression.json", encoding="utf-8") as file:  # from Save, on the page\n'
            "    saved = json.load(file)\n"
            f"x, y = ({{name: column[:{len(rows)}] for name, column in saved[key].items()}}"
            ' for key in "xy")\n'
        )
    prior = f"estimation.{penalty.family.__name__}(0, {penalty.width!r})" if penalty else None
    settings = f"degree={result.degree}, prior={prior}, sigma={result.sigma}, level={result.level}"
    return (
        f"{data}\nresult = estimation.regress(\n    x, y, {settings}\n)\n"
        "print(result)\n"
        "figure = estimation.plot(result)  # figure.show() opens it\n\n"
        f"# In scikit-learn, StandardScaler() and then {wording.estimator(result)} give this MAP.\n"
    )


def report(result: Regression, url: str | None) -> str:
    rows = result.rows
    ranges = [
        [name, *(f"{value:.6g}" for value in (column.min(), np.mean(column), column.max()))]
        for name, column in zip([*rows.columns, rows.response], [*rows.x.T, rows.y], strict=True)
    ]
    return report_page(
        summary=wording.sentence(result),
        figure=as_plotly(result),
        inputs=Sheet(wording.title(result), ["Column", "Least", "Mean", "Greatest"], ranges),
        results=result,
        method=wording.method(result),
        url=url,
        code=python_code(result, values=rows.x.size <= _MOST_IN_REPORT),
    )
