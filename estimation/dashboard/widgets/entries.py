"""Numbers while they are being edited: what was typed stays, even when it cannot be used."""

import dataclasses
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self, TypeVar

from estimation.dashboard import widgets
from estimation.dashboard.runtime.elements import Action, Element, element
from estimation.dashboard.widgets.slider_scales import Scale, scale_for
from estimation.errors import InputError, inside
from estimation.fields import Number, Several
from estimation.numerics import Interval
from estimation.tables.pasted import read_number, read_numbers, write_numbers

_Item = TypeVar("_Item")
MOST_SLIDERS = 12  # a longer list is edited as text alone


@dataclass
class Context:
    """What the controls of one drawing share."""

    span: Interval = (0, 1)  # the values of the parameter that are worth sliding over
    error: InputError | None = None
    dragged: str = ""
    names: Mapping[str, str] = dataclasses.field(default_factory=dict)  # a teacher's, by field

    def claim(self, path: str) -> str:
        """The error's message, for the first control to ask that is at or above its place."""
        if self.error is None or not f"{self.error.path}.".startswith(f"{path}."):
            return ""
        message, self.error = self.error.message, None
        return message


@dataclass(frozen=True)
class Entry:
    """One number. While the `text` has a `problem`, `value` is the last that had none."""

    value: Any = None
    text: str | None = None  # as typed
    problem: str = ""
    scale: Scale | None = None  # the one that it was dragged along

    def read(self) -> Any:
        if self.problem:
            raise InputError(self.problem)
        return self.value

    def control(
        self,
        path: str,
        field: Number,
        put: Callable[["Entry"], object],
        context: Context | None = None,
        *,
        label: str = "",
        span: Interval | None = None,
        scale: Scale | None = None,
        limits: Interval = (-math.inf, math.inf),
        suggested: float | None = None,
        optional: bool = False,
        open_at: float | None = None,
    ) -> Element:
        """A slider and a box. `put` gives the page's state with this entry changed.

        The slider stops at the `limits` that other fields set; the box does not. An entry without
        a value shows the `suggested` one. An `optional` one may be emptied, and then
        its slider rests at `open_at`.
        """
        context, label = context or Context(), label or field.label
        span = span or (context.span if field.scale == "location" else field.span)
        value = suggested if self.value is None else self.value
        text = self.text if self.text is not None else "" if value is None else _as_text(value)
        value = next(each for each in (value, open_at, span[0]) if each is not None)
        along = scale or self.scale or scale_for(field, value, span)

        def slide(position: str) -> object:
            try:
                moved = field.check(min(max(along.value(float(position)), limits[0]), limits[1]))
            except ValueError:
                return None
            return put(Entry(moved, scale=along))

        def write(typed: str) -> object:
            if typed == text:  # the box shows fewer digits than the value may have
                return None
            try:
                read = None if optional and not typed.strip() else read_number(typed, field)
            except InputError as error:
                return put(replace(self, text=typed[:100], problem=error.message))
            return put(Entry(read, None if read is None else typed))

        low, high, step = along.bounds
        message = context.claim(path)
        message = self.problem or message
        slider = element(
            "input",
            type="range",
            min=low,
            max=high,
            step=step,
            value=along.position(value),
            name=Action(path, slide),
            aria_label=label,
            aria_valuetext=text,
        )
        box = element(
            "input.long" if len(text) > 8 else "input",
            type="text",
            title=text if len(text) > 8 else None,
            inputmode="decimal" if field.low >= 0 else "text",
            value=text,
            name=Action(f"{path}:typed", write),
            aria_label=f"{label}, exact value",
            aria_invalid="true" if message else None,
            autocomplete="off",
        )
        caption = element("span", label, title=field.help or label)
        return widgets.labelled(caption, [slider, box], message)


@dataclass(frozen=True)
class Entries:
    """A list of numbers: a box for the whole list, and while it is short a slider for each."""

    items: tuple[Entry, ...]
    text: str | None = None
    problem: str = ""

    @classmethod
    def of(cls, values: Sequence[float]) -> Self:
        return cls(tuple(map(Entry, values)))

    @property
    def value(self) -> list[float]:
        return [item.value for item in self.items]

    def rearranged(self, sources: Sequence[int | None], filler: float | None = None) -> "Entries":
        """`sources` gives each entry's old place. One that had none is `filler`, or the average."""
        known = dict(enumerate(self.items))
        new = Entry(float(f"{sum(self.value) / len(known):.3g}") if filler is None else filler)
        return Entries(tuple(new if place is None else known.get(place, new) for place in sources))

    def with_item(self, place: int, item: Entry) -> "Entries":
        return Entries(swapped(self.items, place, item))

    def read(self) -> list[float]:
        if self.problem:
            raise InputError(self.problem)
        for place, item in enumerate(self.items):
            if item.problem:
                with inside(str(place)):
                    item.read()
        return self.value

    def control(
        self,
        path: str,
        field: Several,
        put: Callable[["Entries"], object],
        context: Context,
        labels: Sequence[str] = (),
    ) -> Element:
        """With `labels`, the list's length is not the user's to change here."""
        number = field.entry
        assert isinstance(number, Number)

        def put_item(place: int, item: Entry) -> object:
            return put(self.with_item(place, item))

        def write(typed: str) -> object:
            try:
                read = Entries.of(field.check(read_numbers(typed, number).values))
            except InputError as error:
                return put(replace(self, text=typed, problem=error.message))
            return put(replace(read, text=typed))

        short = self.items if len(self.items) <= MOST_SLIDERS else ()
        names = labels or [f"{number.label} {place + 1}" for place in range(len(short))]
        sliders = [
            item.control(f"{path}.{place}", number, partial(put_item, place), context, label=name)
            for place, (item, name) in enumerate(zip(short, names, strict=False))
        ]
        message = context.claim(path)
        message = self.problem or message
        if short and len(labels) == len(short):
            return element(".part", widgets.problem(message), sliders)
        text = write_numbers(self.value) if self.text is None else self.text
        box = widgets.text_box(
            f"{path}:typed",
            field.label,
            text,
            write,
            wrong=bool(message),
            tag="input",
            patient=True,
        )
        return element(".part", widgets.labelled(field.label, box, message), sliders)


def swapped(items: tuple[_Item, ...], place: int, item: _Item) -> tuple[_Item, ...]:
    return (*items[:place], item, *items[place + 1 :])


def _as_text(value: float) -> str:
    """Short if that is exact; else six digits, or as many as a large whole part needs."""
    exact = f"{value:.15g}"
    if len(exact.replace(".", "").strip("-0")) > 12 and abs(value) < 1e5:
        exact = f"{value:.6g}"
    if len(exact) > 8 and len(short := f"{value:.3g}") < 9 and float(short) == value:
        exact = short
    return exact.replace("e-0", "e-").replace("e+", "e")
