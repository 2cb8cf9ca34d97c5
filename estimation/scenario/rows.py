"""A group's `rows`: what a saved file knows of its single `values`, beside the values."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from estimation.errors import inside
from estimation.fields import as_list, as_mapping, count, refuse_unknown
from estimation.models import Model

_LINE = count("A line")
_CAPPED = count("The number of capped rows")


def write_rows(data: Model) -> dict[str, Any]:
    assert data.rows
    columns: dict[str, Any] = {**data.rows.columns, "count": data.rows.count}
    if data.telling_rows:  # others are never named by their line
        columns["lines"] = data.rows.lines
    written = {role: column.tolist() for role, column in columns.items() if column is not None}
    return written | ({"capped": data.rows.capped} if data.rows.capped else {})


def read_rows(model: type[Model], given: Any) -> dict[str, Any]:
    about = dict(as_mapping(given, "The rows"))
    roles = {role for layout in model.layouts for role in layout} - {"value"}
    refuse_unknown(about, (*sorted(roles), "count", "lines", "capped"))
    if "lines" in about:
        with inside("lines"):
            about["lines"] = [_LINE.check(line) for line in as_list(about["lines"], "The lines")]
    with inside("capped"):
        return about | {"capped": _CAPPED.check(about.get("capped", 0))}


def from_rows(model: type[Model], fields: Mapping[str, Any]) -> Model:
    data = model.from_values(**{name: each for name, each in fields.items() if name != "capped"})
    if not fields["capped"] or not data.rows:
        return data
    return replace(data, rows=replace(data.rows, capped=fields["capped"]))
