"""One group's data while they are being edited."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from estimation.dashboard import widgets
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.widgets.entries import Context
from estimation.dashboard.widgets.forms import Form
from estimation.errors import InputError, quoted
from estimation.fields import fields_of
from estimation.formatting import counted
from estimation.models import Model
from estimation.models.base import AMOUNT, COUNT, LABEL, OUTCOME
from estimation.tables.pasted import write_labels, write_numbers
from estimation.wording import checks

_MOST_SHOWN = 5000  # more values than this are kept, but not written out in the box
_DERIVED = ("remainder", "dispersion", "measured_on")  # these come from single values
_PROMPTS = {
    OUTCOME: "HTTHH or 1 0 1",
    LABEL: "1, 3, 6 or red, blue",
    COUNT: "2, 0, 3",
    AMOUNT: "4.5, 12, 0.8",
}


@dataclass(frozen=True)
class DataDraft:
    """The summary's sliders, and the box of single values that can set them."""

    observed: Model  # the last whole set of data
    form: Form
    text: str
    private: bool = False  # from a file: the values stay out of links
    moved: bool = False  # the sliders have left `observed`
    problem: str = ""
    remark: str = ""
    totals: Form | None = None  # from before the box was filled; emptying it brings them back

    @classmethod
    def of(cls, data: Model, *, private: bool = False, text: str | None = None) -> Self:
        model = type(data)
        names = [name for name in fields_of(model) if name not in (*data.settings, *_DERIVED)]
        form = Form.of(model, data.to_dict(), names)
        return cls(data, form, _written(data) if text is None else text, private)

    def pasted(self, data: Model, text: str, remark: str) -> Self:
        totals = self.totals if self.text.strip() else self.form
        return replace(self.of(data, private=self.private, text=text), remark=remark, totals=totals)

    def emptied(self) -> "DataDraft":
        summary = self.observed.from_dict(self.observed.to_dict())
        earlier = None if self.moved else self.totals
        if earlier and summary.dispersion != 1:  # it came with the rows, and goes with them
            summary = summary.with_fields(dispersion=1)
        return DataDraft(summary, earlier or self.form, "", moved=self.moved or bool(earlier))

    def rearranged(self, sources: Sequence[int | None], labels: Sequence[str]) -> Self:
        """Follow a change of categories. `sources` gives each one's old place, if it had one."""
        before, form = self.observed, self.form.rearranged(sources, 0)
        places = {source: place for place, source in enumerate(sources)}
        values = before.values
        whole = values is not None and set(np.unique(values)) <= places.keys()
        if values is not None and whole:
            moves = np.array([places.get(old, 0) for old in range(len(before.parameters))])
            observed = before.from_values(moves[values.astype(int)], labels=labels)
        else:
            observed = before.from_dict({"counts": [0] * len(labels), "labels": labels})
        stale = self.text and not self.problem and not set(before.parameters) <= set(labels)
        return replace(
            self,
            observed=observed,
            form=form,
            text=_written(observed) if stale else self.text,
            moved=self.moved or not whole,
            totals=self.totals and self.totals.rearranged(sources, 0),
        )

    def with_dispersion(self, dispersion: float) -> Self:
        return replace(self, observed=self.observed.with_fields(dispersion=dispersion))

    def read(self, settings: dict[str, Any]) -> Model:
        # Kept, as every frame of a drag reads every group, and moves at most one.
        last = self.__dict__.get("_last_read")
        if last is None or last[0] != settings:
            last = self.__dict__["_last_read"] = dict(settings), self._read(settings)
        data: Model = last[1]
        return data

    def _read(self, settings: dict[str, Any]) -> Model:
        if self.problem:
            raise InputError(self.problem, "values")
        fields = self.form.read() | settings
        if self.observed.dispersion != 1:
            fields["dispersion"] = self.observed.dispersion
            fields["measured_on"] = self.observed.measured_on
        return (
            self.observed.from_dict(fields) if self.moved else self.observed.with_fields(**fields)
        )

    def controls(
        self,
        path: str,
        put: Callable[[Self], object],
        paste: Callable[[str], object],
        context: Context,
        labels: Sequence[str],
    ) -> Child:
        def slide(form: Form) -> object:
            return put(replace(self, form=form, moved=True, problem=""))

        sliders = self.form.controls(path, slide, context, labels)
        context.claim(f"{path}.values")
        box = widgets.text_box(
            f"{path}.values",
            "Observations, typed or pasted",
            None if context.dragged and len(self.text) > 200 else self.text,
            paste,
            wrong=bool(self.problem),
            placeholder="or paste: "
            + _PROMPTS.get(self.observed.layouts[0]["value"], "4.1, 5.3, 4.8"),
        )
        status = self._status(path, put, paste, bool(labels))
        return [
            element(".part", sliders),
            box,
            widgets.problem(self.problem),
            status,
            self._dispersion(path, put),
        ]

    def _dispersion(self, path: str, put: Callable[[Self], object]) -> Child:
        used, measured = self.observed.dispersion, self.observed.measured_dispersion
        if used == measured == 1:
            return None
        label, other = ("Use it", measured) if used == 1 else ("Set to 1", 1)
        change = lambda: put(self.with_dispersion(other))  # noqa: E731
        button = widgets.button(f"{path}:dispersion", label, change, "quiet")
        return widgets.hint([checks.factor(self.observed), " ", button])

    def _status(
        self, path: str, put: Callable[[Self], object], paste: Callable[[str], object], named: bool
    ) -> Child:
        values = self.observed.values
        if values is None or self.problem or not len(values):
            return None
        if self.moved:
            back = replace(self, form=self.of(self.observed, text="").form, moved=False)
            restore = widgets.button(
                f"{path}:restore", "Go back to them", lambda: put(back), "quiet"
            )
            return widgets.hint(["The totals no longer match your observations. ", restore])
        if self.remark:
            return widgets.hint(self.remark)
        first, _, rest = self.text.strip().partition("\n")
        if named and rest and (values == values[0]).sum() == 1 and "," not in first:
            drop = widgets.button(f"{path}:heading", "Leave it out", lambda: paste(rest), "quiet")
            return widgets.hint([f"Is {quoted(first)} a heading? It was counted. ", drop])
        if not self.text:
            return widgets.hint(f"{counted(len(values), 'observation')}, kept in order.")
        return None


def _written(data: Model) -> str:
    if data.values is None or len(data.values) > _MOST_SHOWN:
        return ""
    if data.layouts[0]["value"] is LABEL:
        return write_labels([data.parameters[int(place)] for place in data.values])
    return write_numbers(data.values.tolist())
