"""How a model or a family describes its fields. Validation, controls and JSON follow from it."""

import math
import numbers
from abc import ABCMeta
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import MISSING, dataclass
from functools import cache
from typing import Any, ClassVar, Literal, Self, TypeVar, get_type_hints

import numpy as np

from estimation.errors import InputError, inside, quoted

_Result = TypeVar("_Result")

MAX_COUNT = 10**12
# Squares and products of such sizes still fit in a double.
SMALLEST, LARGEST = 1e-50, 1e50


@dataclass(frozen=True)
class Field:
    label: str
    help: str = ""

    def check(self, value: Any) -> Any:
        """The value in its stored form, or an InputError."""
        raise NotImplementedError


@dataclass(frozen=True)
class Number(Field):
    """A number from `low` to `high`. `span` is where its slider starts out."""

    low: float = -LARGEST
    high: float = LARGEST
    whole: bool = False
    scale: Literal["linear", "logarithmic", "location"] = "linear"
    span: tuple[float, float] = (0, 1)
    at_most: str = ""  # the name of a sibling field that caps this one

    def check(self, value: Any) -> float:
        if type(value) not in (int, float):
            if isinstance(value, bool) or not isinstance(value, numbers.Real):
                raise InputError(f"{self.label} must be a number, not {quoted(value)}.")
            value = float(value)
        if not self.low <= value <= self.high:
            raise InputError(f"{self.label} {self._complaint(value)}.")
        if not self.whole:
            return float(value)
        if value != int(value):
            raise InputError(f"{self.label} must be a whole number, not {value}.")
        return int(value)

    def check_each(self, values: Any) -> Any:
        """A number as a float, or an array of them in its own shape."""
        if isinstance(values, str) or not np.iterable(values):
            return self.check(values[()] if isinstance(values, np.ndarray) else values)
        array = np.asarray(values)
        if array.dtype.kind not in "fiu" or not np.all((array >= self.low) & (array <= self.high)):
            for value in array.ravel().tolist():
                self.check(value)
        return array.astype(float)

    def _complaint(self, value: float) -> str:
        if value > self.high:
            return f"can be at most {_limit(self.high)}"
        if math.isnan(max(value, -LARGEST)):
            return "must be a number, not NaN"
        if value <= 0 < self.low:
            return "must be greater than 0"
        return "cannot be negative" if self.low == 0 else f"must be at least {_limit(self.low)}"


@dataclass(frozen=True)
class Percentage(Number):
    """A probability that people also write in percent without the sign: 95 means 0.95."""

    def check(self, value: Any) -> float:
        return super().check(in_percent_or_not(value))


def in_percent_or_not(probability: float) -> float:
    return float(f"{probability / 100:.14g}") if 10 <= probability < 100 else probability


@dataclass(frozen=True)
class Text(Field):
    longest: int = 200

    def check(self, value: Any) -> str:
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            raise InputError(f"{self.label} must be text, not {quoted(value)}.")
        # Half a surrogate pair, which JSON allows, could not be written out again.
        text = str(value).encode(errors="replace").decode()
        if len(text) > self.longest:
            raise InputError(f"{self.label} can be at most {self.longest} characters long.")
        return text


@dataclass(frozen=True)
class Choice(Field):
    options: tuple[str, ...] = ()

    def check(self, value: Any) -> str:
        if not isinstance(value, str) or value not in self.options:
            options = ", ".join(self.options)
            raise InputError(f"{self.label} must be one of {options}; not {quoted(value)}.")
        return value


@dataclass(frozen=True, kw_only=True)
class Several(Field):
    """A list of `fewest` to `most` entries."""

    entry: Field
    fewest: int = 1
    most: int

    def check(self, value: Any) -> tuple[Any, ...]:
        entries = as_list(value, self.label)
        if len(entries) < self.fewest:
            raise InputError(f"{self.label} must have at least {self.fewest} in the list.")
        if len(entries) > self.most:
            raise InputError(f"{self.label} can have at most {self.most:,} in the list.")
        checked: list[Any] = []
        try:
            checked.extend(self.entry.check(entry) for entry in entries)
        except InputError:
            with inside(str(len(checked))):
                raise
        return tuple(checked)


def count(label: str, help: str = "", *, span: float = 1000, at_most: str = "") -> Number:
    scale: Any = "linear" if at_most else "logarithmic"
    return Number(label, help, 0, MAX_COUNT, True, scale, (0, span), at_most)


def shape(label: str, help: str = "") -> Number:
    return Number(label, help, 1e-12, 10.0 * MAX_COUNT, scale="logarithmic", span=(0.1, 100))


def positive(label: str, help: str = "") -> Number:
    return Number(label, help, SMALLEST, scale="logarithmic", span=(0.1, 100))


def amount(label: str, help: str = "") -> Number:
    """Like `positive`, but it may be zero."""
    return Number(label, help, 0, scale="logarithmic", span=(0.1, 100))


def location(label: str, help: str = "") -> Number:
    return Number(label, help, scale="location")


def _public(owner: type, names: Iterable[str]) -> list[str]:
    internal = {name for base in owner.__mro__ for name in vars(base).get("_internal", ())}
    return [name for name in names if name not in internal]


class _CuratedType(ABCMeta):
    def __dir__(cls) -> list[str]:
        return _public(cls, super().__dir__())


class Curated(metaclass=_CuratedType):
    """Keeps the `_internal` members, which the package's files share, out of dir() and help()."""

    _internal: ClassVar[Sequence[str]] = ()

    def __dir__(self) -> list[str]:
        return _public(type(self), super().__dir__())


class Validated(Curated):
    """A frozen dataclass whose fields are annotated with a Field, and checked against it."""

    _internal: ClassVar[Sequence[str]] = ("unchecked",)

    def __post_init__(self) -> None:
        state, defaults = self.__dict__, defaults_of(type(self))
        for name, field in fields_of(type(self)).items():
            if state[name] is defaults.get(name, MISSING):
                continue
            try:
                state[name] = field.check(state[name])
            except InputError:
                with inside(name):
                    raise
        self._check_together()

    def _check_together(self) -> None:
        """Refuse fields that are fine alone but not with each other."""

    @classmethod
    def unchecked(cls, **values: Any) -> Self:
        """An instance from computed values, which may lie past the limits set on input."""
        instance = object.__new__(cls)
        instance.__dict__.update(values)
        return instance

    @classmethod
    def from_dict(cls, given: Mapping[str, Any]) -> Self:
        """An instance from the JSON form of its fields."""
        fields = fields_of(cls)
        refuse_unknown(given, fields)
        for name in fields:
            if name not in given and name not in defaults_of(cls):
                raise InputError(f"The key “{name}” is missing.", name)
        return cls(**given)

    def to_dict(self) -> dict[str, Any]:
        """The fields as JSON, without those left at their defaults."""
        defaults = defaults_of(type(self))
        return {
            name: _as_json(value)
            for name in fields_of(type(self))
            if (value := getattr(self, name)) != defaults.get(name, MISSING)
        }


def _per_class(function: Callable[[Any], _Result]) -> Callable[[Any], _Result]:
    return cache(function)


@_per_class
def fields_of(described: Any) -> dict[str, Field]:
    hints = get_type_hints(described, include_extras=True)
    return {
        name: hint.__metadata__[0] for name, hint in hints.items() if hasattr(hint, "__metadata__")
    }


@_per_class
def defaults_of(described: Any) -> dict[str, Any]:
    fields = described.__dataclass_fields__
    return {
        name: fields[name].default
        for name in fields_of(described)
        if fields[name].default is not MISSING
    }


def refuse_unknown(given: Mapping[str, Any], known: Collection[str]) -> None:
    for key in given:
        if key not in known:
            allowed = f"The keys here are: {', '.join(known)}." if known else "None belongs here."
            raise InputError(f"Unknown key {quoted(key)}. {allowed}")


def as_mapping(value: Any, label: str) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"{label} must be an object with named fields, not {quoted(value)}.")
    return value


def as_list(value: Any, label: str) -> Any:
    if isinstance(value, list | tuple | range):
        return value
    if hasattr(value, "__array__") and np.ndim(value) == 1:
        return np.asarray(value)
    raise InputError(f"{label} must be a list, not {quoted(value)}.")


def _as_json(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_as_json(entry) for entry in value]
    if isinstance(value, float) and value % 1 == 0 and abs(value) < 2**53:
        return int(value)
    return value.to_dict() if isinstance(value, Validated) else value


def _limit(bound: float) -> str:
    exponent = math.log10(abs(bound)) if bound else 0
    if abs(exponent) >= 6 and exponent % 1 == 0:
        return f"{'−' if bound < 0 else ''}10^{exponent:.0f}"
    return f"{bound:,.10g}"
