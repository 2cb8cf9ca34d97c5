"""Points that are typed in, or added and dragged on the chart."""

import math
import re
from dataclasses import replace

import numpy as np

from estimation.charts.frames import padded
from estimation.charts.parts import Figure
from estimation.charts.regression.curve import MOST_POINTS
from estimation.dashboard import widgets
from estimation.dashboard.regression.study import Study, Typed
from estimation.dashboard.runtime.elements import Action, Element
from estimation.errors import InputError
from estimation.fields import location
from estimation.formatting import counted
from estimation.regression.data import Rows
from estimation.tables.pasted import read_number

_REACH = 14  # pixels from a point within which a press takes hold of it
_CELL = location("A value")


def can_edit(study: Study) -> bool:
    return study.table is None and len(study.data) <= MOST_POINTS


def text_box(study: Study) -> Element:
    typed = study.typed or Typed(_written(study.data))
    label = "Points, one a line: " + ", ".join([*study.data.columns, study.data.response])
    box = widgets.text_box(
        "points",
        label,
        typed.text,
        lambda text: None if text == typed.text else _typed(study, text),
        wrong=bool(typed.problem),
        placeholder="x, y on each line",
        patient=True,
    )
    return widgets.labelled("Points", box, typed.problem)


def _written(data: Rows) -> str:
    def write() -> str:
        table = np.column_stack([data.x, data.y]).tolist()
        return "\n".join(", ".join(repr(each).removesuffix(".0") for each in row) for row in table)

    return data.remembered("text", write)


def _typed(study: Study, text: str) -> Study:
    try:
        data = _read(text, study.data)
    except InputError as error:
        return replace(study, typed=Typed(text, error.message))
    return replace(study.with_data(data), typed=Typed(text))


def _read(text: str, before: Rows) -> Rows:
    """A point a line, with y last. A first line without digits names the columns."""
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    if len(lines) > MOST_POINTS + 1:
        raise InputError(f"At most {MOST_POINTS} points can be typed. Open more as a table.")
    names = [*before.columns, before.response]
    if lines and not any(re.match(r"[-+−(.]*\d", cell) for cell in _cells(lines[0][1])):
        names = _cells(lines.pop(0)[1])
    table: list[list[float]] = []
    for number, line in lines:
        try:
            table.append([read_number(cell, _CELL) for cell in _cells(line)])
        except InputError as error:
            raise InputError(f"Line {number}: {error.message}") from None
        if len(table[-1]) != max(len(table[0]), 2):
            wanted = counted(max(len(table[0]), 2), "number")
            raise InputError(f"Line {number} should have {wanted}, with y last.")
    if len(table) < 2:
        raise InputError("Type at least two points, one a line, such as 1.5, 3.")
    *x, y = np.transpose(table)
    if len(set(names)) != len(x) + 1:
        return Rows.read(np.transpose(x), y)
    return Rows.read(dict(zip(names, x, strict=False)), {names[-1]: y})


def _cells(line: str) -> list[str]:
    """Cut at the surest separator, so that a decimal comma stays in its number."""
    line = line.strip().strip("()")
    cuts = (re.split(separator, line) for separator in (r"[\t;]", r",\s+", r"\s+", ","))
    return [cell.strip() for cell in next((cut for cut in cuts if len(cut) > 1), [line])]


def dragging(study: Study, figure: Figure) -> Action:
    """A press on a point takes hold of it; anywhere else it adds one."""
    across, up = (padded(figure["layout"][axis]["range"], -0.02) for axis in ("xaxis", "yaxis"))

    def move(value: str) -> Study | None:
        pointer = widgets.read_pointer(value)
        if not pointer or min(pointer.pixel_x, pointer.pixel_y) <= 0:
            return None
        data, used = study.data, study.scenario.used
        gaps = used.x[:, 0] - pointer.start_x, used.y - pointer.start_y
        pixels = np.hypot(gaps[0] / pointer.pixel_x, gaps[1] / pointer.pixel_y)
        place = int(np.argmin(pixels))
        held = pixels[place] <= _REACH
        if held and (pointer.x, pointer.y) == (pointer.start_x, pointer.start_y):
            return None
        x = _placed(pointer.x + held * gaps[0][place], across, pointer.pixel_x)
        y = _placed(pointer.y + held * gaps[1][place], up, pointer.pixel_y)
        if held:
            moved = replace(data, x=data.x.copy(), y=data.y.copy())
            moved.x[place], moved.y[place] = x, y
            return study.with_data(moved, study["rows"])
        if len(data) == MOST_POINTS:
            return study.saying(f"At most {MOST_POINTS} points can be placed by hand.")
        end = len(used)
        longer = replace(data, x=np.insert(data.x, end, x, axis=0), y=np.insert(data.y, end, y))
        return study.with_data(longer, study["rows"] and end + 1)

    return Action("points:drag", move)


def _placed(value: float, frame: tuple[float, float], pixel: float) -> float:
    """Inside the frame, with no more digits than the pointer can mean."""
    return round(float(min(max(value, frame[0]), frame[1])), -math.floor(math.log10(pixel)))
