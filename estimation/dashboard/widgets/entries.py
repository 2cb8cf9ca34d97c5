"""Numbers while they are being edited: what was typed stays, even when it cannot be used."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from estimation.dashboard import widgets
from estimation.dashboard.runtime.elements import Action, Element, element
from estimation.dashboard.widgets.slider_scales import Linear, Stops, track_for
from estimation.errors import InputError
from estimation.fields import Number, Several
from estimation.numerics import Interval
from estimation.tables.pasted import MAX_CHARACTERS, read_number, read_numbers, write_numbers

MOST_SLIDERS = 12  # a longer list is edited as text alone


@dataclass
class Context:
    """What the controls of one drawing share."""

    span: Interval = (0, 1)  # the values of the parameter that are worth sliding over
    error: InputError | None = None

    def claim(self, path: str) -> str:
        """The error's message, for the first control to ask that is at or above its place."""
        if self.error is None or not f"{self.error.path}.".startswith(f"{path}."):
            return ""
        message, self.error = self.error.message, None
        return message


class Entry:
    """One number, with a slider and a box. An `optional` one may be left empty."""

    def __init__(self, field: Number, value: float | None, *, optional: bool = False) -> None:
        self.field = field
        self.optional = optional
        self.on_change: Callable[[], object] = lambda: None
        self._cleared = False
        self._suggested: float | None = None
        self._track: Linear | Stops | None = None
        self.set(value)

    def set(self, value: float | None) -> None:
        self.value: Any = value
        self.text = "" if value is None else _as_text(value)
        self.problem = ""

    def suggest(self, value: float, *, hold: bool = False) -> Any:
        """The user's number, or else `value`, which is shown but not stored.

        With `hold`, as during a drag, the suggestion that is showing stays.
        """
        if self.value is not None:
            return self.value
        if self._suggested is None or not hold:
            self._suggested = min(max(value, self.field.low), self.field.high)
            self._track = None
        if not self.problem and not self._cleared:
            self.text = _as_text(self._suggested)
        return self._suggested

    def accept_suggestion(self) -> None:
        if self.value is None:
            self.set(self._suggested)

    def type(self, text: str) -> None:
        if text == self.text:  # the box shows fewer digits than the value may have
            return
        self.text, self.problem = text[:100], ""
        try:
            self._cleared = self.optional and not text.strip()
            self.value = None if self._cleared else read_number(text, self.field)
        except InputError as error:
            self.problem = error.message
        else:
            self.on_change()

    def read(self) -> Any:
        if self.problem:
            raise InputError(self.problem)
        return self.value

    def control(
        self,
        path: str,
        context: Context,
        label: str = "",
        *,
        span: Interval | None = None,
        floor: float = -math.inf,
        ceiling: float = math.inf,
    ) -> Element:
        """The slider stops at `floor` and `ceiling`, which other fields set; the box does not."""
        field, label = self.field, label or self.field.label
        span = span or (context.span if field.scale == "location" else field.span)
        shown = next(each for each in (self.value, self._suggested, span[0]) if each is not None)
        track = self._fitted_track(shown, span, ceiling)

        def slide(position: str) -> None:
            try:
                self.set(field.check(max(track.value(float(position)), floor)))
            except ValueError:
                return
            self.on_change()

        low, high, step = track.bounds
        message = context.claim(path)
        message = self.problem or message
        slider = element(
            "input",
            type="range",
            min=low,
            max=high,
            step=step,
            value=track.position(shown),
            name=Action(path, slide),
            aria_label=label,
            aria_valuetext=self.text,
        )
        box = element(
            "input.long" if len(self.text) > 8 else "input",
            type="text",
            title=self.text if len(self.text) > 8 else None,
            inputmode="decimal" if field.low >= 0 else "text",
            value=self.text,
            name=Action(f"{path}:typed", self.type),
            aria_label=f"{label}, exact value",
            aria_invalid="true" if message else None,
            autocomplete="off",
        )
        caption = element("span", label, title=field.help or label)
        return widgets.labelled(caption, [slider, box], message)

    def _fitted_track(self, value: float, span: Interval, ceiling: float) -> Linear | Stops:
        if self._track is None or not self._track.covers(value):
            if ceiling < math.inf:
                span = (0, max(span[1], 10 ** math.ceil(math.log10(2 * value + 1))))
            self._track = track_for(self.field, value, span)
        if isinstance(self._track, Linear) and ceiling < self._track.high:
            return Linear(self._track.low, max(ceiling, value), self._track.step)
        return self._track


class Entries:
    """A list of numbers: a box for the whole list, and while it is short a slider for each."""

    def __init__(self, field: Several, values: Sequence[float]) -> None:
        assert isinstance(field.entry, Number)
        self.field, self._number = field, field.entry
        self.on_change: Callable[[], object] = lambda: None
        self.entries: list[Entry] = []
        self.set(values)

    def set(self, values: Sequence[float]) -> None:
        self._text: str | None = None
        self.problem = ""
        del self.entries[len(values) :]
        for entry, value in zip(self.entries, values, strict=False):
            entry.set(value)
        for value in values[len(self.entries) :]:
            self.entries.append(Entry(self._number, value))
            self.entries[-1].on_change = self._entry_changed

    def _entry_changed(self) -> None:
        self._text, self.problem = None, ""
        self.on_change()

    @property
    def value(self) -> list[float]:
        return [entry.value for entry in self.entries]

    def rearrange(self, sources: Sequence[int | None], filler: float) -> None:
        old = dict(enumerate(self.value))
        self.set([filler if source is None else old.get(source, filler) for source in sources])

    def type(self, text: str) -> None:
        try:
            self.set(self.field.check(read_numbers(text, self._number).values))
        except InputError as error:
            self.problem = error.message
        self._text = text
        if not self.problem:
            self.on_change()

    def read(self) -> list[float]:
        if self.problem:
            raise InputError(self.problem)
        for place, entry in enumerate(self.entries):
            if entry.problem:
                raise InputError(entry.problem, str(place))
        return self.value

    def control(self, path: str, context: Context, labels: Sequence[str] = ()) -> Element:
        """With `labels`, the list's length is not the user's to change here."""
        short = len(self.entries) <= MOST_SLIDERS
        names = labels or [f"{self._number.label} {n + 1}" for n in range(len(self.entries))]
        sliders = [
            entry.control(f"{path}.{place}", context, name)
            for place, (entry, name) in enumerate(zip(self.entries, names, strict=False))
            if short
        ]
        message = context.claim(path)
        message = self.problem or message
        if short and labels and len(labels) == len(self.entries):
            return element(".part", widgets.problem(message), sliders)
        text = write_numbers(self.value) if self._text is None else self._text
        box = text_box(f"{path}:typed", self.field.label, text, self.type, wrong=bool(message))
        return element(".part", widgets.labelled(self.field.label, box, message), sliders)


def text_box(
    name: str,
    label: str,
    text: str | None,
    change: Callable[[str], object],
    *,
    wrong: bool = False,
    placeholder: str | None = None,
    tag: str = "textarea",
    patient: bool = False,
) -> Element:
    """A `text` of None leaves the box as it is. A `patient` one sends nothing until it is left."""
    return element(
        f"{tag}.wide",
        name=Action(name, change),
        value=text,
        **({"rows": 1} if tag == "textarea" else {"type": "text"}),
        placeholder=placeholder,
        data_patient=patient,
        spellcheck="false",
        maxlength=MAX_CHARACTERS + 1,  # one more, so that a paste cut short is refused
        aria_label=label,
        aria_invalid="true" if wrong else None,
    )


def _as_text(value: float) -> str:
    """Short if that is exact; else six digits, or as many as a large whole part needs."""
    exact = f"{value:.15g}"
    if len(exact.replace(".", "").strip("-0")) > 12 and abs(value) < 1e5:
        exact = f"{value:.6g}"
    if len(exact) > 8 and len(short := f"{value:.3g}") < 9 and float(short) == value:
        exact = short
    return exact.replace("e-0", "e-").replace("e+", "e")
