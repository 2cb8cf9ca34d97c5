"""One group's data while they are being edited."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from estimation.dashboard import widgets
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.widgets.entries import Context, text_box
from estimation.dashboard.widgets.forms import Form
from estimation.errors import InputError, quoted
from estimation.fields import fields_of
from estimation.formatting import counted
from estimation.models import Model
from estimation.models.base import AMOUNT, COUNT, LABEL, OUTCOME
from estimation.tables.pasted import write_labels, write_numbers

_MOST_SHOWN = 5000  # more values than this are kept, but not written out in the box
_PROMPTS = {
    OUTCOME: "HTTHH or 1 0 1",
    LABEL: "1, 3, 6 or red, blue",
    COUNT: "2, 0, 3",
    AMOUNT: "4.5, 12, 0.8",
}


class DataDraft:
    """The summary's sliders, and the box of single values that can set them.

    `observed` is the last whole set of data. It counts while the sliders still agree with it.
    """

    def __init__(self, data: Model, *, private: bool = False) -> None:
        self.model = type(data)
        names = [
            name for name in fields_of(self.model) if name not in (*data.settings, "remainder")
        ]
        self.form = Form(self.model, data.to_dict(), names)
        self.observed = data
        self.private = private  # from a file: the values stay out of links
        self.text = _written(data)
        self.problem = self.remark = ""
        self._moved = False
        self._totals: dict[str, Any] = {}
        for entry in self.form.entries.values():
            entry.on_change = self._slid

    def _slid(self) -> None:
        self._moved, self.problem = True, ""

    def observe(self, data: Model) -> None:
        self.observed, self._moved = data, False
        self.form.set(data.to_dict())

    def replace(self, data: Model) -> None:
        self.observe(data)
        self._totals = {}
        self.text, self.problem, self.remark = _written(data), "", ""

    def note_totals(self) -> None:
        """Before the first observation is typed, so that emptying the box brings them back."""
        if not self.text.strip():
            self._totals = {name: entry.value for name, entry in self.form.entries.items()}

    def forget_values(self) -> None:
        self.observed = self.model.from_dict(self.observed.to_dict())
        self.remark, self.private = "", False
        if self._totals and not self._moved and self.model.kind != "simplex":
            self.form.set(self._totals)
            self._moved = True

    def rearrange(self, sources: Sequence[int | None], labels: Sequence[str]) -> None:
        """Follow a change of categories. `sources` gives each one's old place, if it had one."""
        [counts] = self.form.lists
        counts.rearrange(sources, 0)
        before = self.observed
        places = {source: place for place, source in enumerate(sources)}
        if before.values is not None and set(np.unique(before.values)) <= places.keys():
            moves = np.array([places.get(old, 0) for old in range(len(before.parameters))])
            self.observed = self.model.from_values(moves[before.values.astype(int)], labels=labels)
        else:
            self.observed = self.model.from_dict({"counts": [0] * len(labels), "labels": labels})
            self._moved = True
        if self.text and not self.problem and not set(before.parameters) <= set(labels):
            self.text = _written(self.observed)

    def read(self, settings: dict[str, Any]) -> Model:
        if self.problem:
            raise InputError(self.problem, "values")
        fields = self.form.read() | settings
        if self._moved:
            return self.model.from_dict(fields)
        return self.observed.with_fields(**fields)

    def controls(
        self,
        path: str,
        context: Context,
        labels: Sequence[str],
        paste: Callable[[str], object],
        dragging: bool,
    ) -> Child:
        sliders = self.form.controls(path, context, labels)
        context.claim(f"{path}.values")
        prompt = _PROMPTS.get(self.model.layouts[0]["value"], "4.1, 5.3, 4.8")
        box = text_box(
            f"{path}.values",
            "Observations, typed or pasted",
            None if dragging and len(self.text) > 200 else self.text,
            paste,
            wrong=bool(self.problem),
            placeholder=f"or paste: {prompt}",
        )
        return [
            element(".part", sliders),
            box,
            widgets.problem(self.problem),
            self._status(path, paste),
        ]

    def _status(self, path: str, paste: Callable[[str], object]) -> Child:
        values = self.observed.values
        if values is None or self.problem:
            return None
        if self._moved:
            restore = widgets.button(
                f"{path}:restore", "Go back to them", lambda: self.observe(self.observed), "quiet"
            )
            return widgets.hint(["The sliders have left the observations. ", restore])
        if self.remark:
            return widgets.hint(self.remark)
        first, _, rest = self.text.strip().partition("\n")
        if (
            self.model.kind == "simplex"
            and rest
            and (values == values[0]).sum() == 1
            and "," not in first
        ):
            drop = widgets.button(f"{path}:heading", "Leave it out", lambda: paste(rest), "quiet")
            return widgets.hint([f"Is {quoted(first)} a heading? It was counted. ", drop])
        if not self.text and len(values):
            return widgets.hint(f"{counted(len(values), 'observation')} held, in order.")
        return None


def _written(data: Model) -> str:
    if data.values is None or len(data.values) > _MOST_SHOWN:
        return ""
    if data.layouts[0]["value"] is LABEL:
        return write_labels([data.parameters[int(place)] for place in data.values])
    return write_numbers(data.values.tolist())
