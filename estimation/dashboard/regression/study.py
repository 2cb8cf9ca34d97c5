"""The Regression page's state."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any, NamedTuple, Self

import msgspec

from estimation import links
from estimation.dashboard.importer.source import Source
from estimation.dashboard.runtime.page import File
from estimation.dashboard.widgets.entries import Entry
from estimation.distributions import Flat
from estimation.distributions.base import LEVEL
from estimation.errors import InputError
from estimation.fields import Number, positive
from estimation.regression.data import DEGREE, FEWEST_ROWS, Rows
from estimation.regression.examples import EXAMPLES, Example
from estimation.regression.penalties import PENALTIES, read_penalty
from estimation.regression.result import SIGMA, Regression
from estimation.regression.scenario import RegressionScenario

_USUAL_WIDTH = 2.5  # standard deviations of y: enough to leave any ordinary slope alone

FIELDS = {
    "degree": DEGREE,
    "width": positive(
        "Width", "How far y may change when a column moves by one standard deviation."
    ),
    "sigma": SIGMA,
    "rows": Number("Rows used", low=FEWEST_ROWS, whole=True),
    "level": replace(LEVEL, span=(0.5, 0.999)),
}
_Place = Annotated[int, msgspec.Meta(ge=1)]


class Settings(msgspec.Struct, frozen=True, omit_defaults=True):
    """All that was chosen for a file's rows. A saved regression has no columns to choose."""

    numbers: dict[str, float]
    family: Annotated[str, msgspec.Meta(pattern=r"\A(flat|normal|laplace)\Z")]
    knows_sigma: bool = False
    pair: tuple[_Place, _Place] = (1, 2)
    column: int = 0
    response: str | None = None
    columns: tuple[str, ...] | None = None


class Awaited(NamedTuple):
    """What it takes to put the page back as it was, once a file is opened again."""

    source: Source
    settings: Settings


class Typed(NamedTuple):
    """The points as they were typed, and why they cannot be used."""

    text: str
    problem: str = ""


@dataclass(frozen=True)
class OwnTable:
    """A visitor's table, and the columns chosen from it; None stands for the proposal."""

    source: Source
    response: str | None = None
    columns: tuple[str, ...] | None = None
    account: tuple[str, ...] = ()
    error: InputError | None = None
    before: "Study | None" = None  # to go back to, for as long as this table has given no rows


@dataclass(frozen=True)
class Study:
    data: Rows
    entries: Mapping[str, Entry]  # degree, width, sigma, rows and level
    family: str
    knows_sigma: bool
    pair: tuple[int, int] = (1, 2)
    column: int = 0  # the one along the chart, where there are several
    tab: str = ""
    example: str = ""  # the one that the data came from, until they are changed
    private: bool = False  # the rows came from a file, so the address does not carry them
    saved_in: str = ""  # the name of the saved regression that has just these rows
    awaited: Awaited | None = None  # after a reload; the rest is then only what was here before
    chosen: frozenset[str] = frozenset()  # the entries that the user has set
    typed: Typed | None = None
    table: OwnTable | None = None
    message: str = field(default="", compare=False)

    @classmethod
    def of(cls, scenario: RegressionScenario, **rest: Any) -> Self:
        penalty, spread = read_penalty(scenario.prior), scenario.data.spread
        values = {
            "degree": scenario.degree,
            "width": penalty.width if penalty else _rounded(_USUAL_WIDTH * spread),
            "sigma": scenario.sigma or _rounded(spread / 2),
            "rows": scenario.rows,
            "level": scenario.level,
        }
        entries = {name: Entry(value) for name, value in values.items()}
        known = scenario.sigma is not None
        return cls(scenario.data, entries, scenario.prior.family, known, scenario.pair, **rest)

    def __getitem__(self, name: str) -> Any:
        return self.entries[name].value

    def with_entry(self, name: str, entry: Entry) -> Self:
        entries = {**self.entries, name: entry}
        return replace(self, entries=entries, chosen=self.chosen | {name}, message="")

    def with_data(self, data: Rows, rows: int | None = None) -> Self:
        changed = self.with_entry("rows", Entry(rows))
        return replace(changed, data=data, example="", saved_in="", typed=None)

    def set_as(self, settings: Settings) -> Self:
        """The file may have changed since, so what its rows no longer allow is left out."""
        study = self.with_entry("rows", Entry())
        for name, value in settings.numbers.items():
            if value != study[name] and (name != "rows" or value <= len(self.data)):
                study = study.with_entry(name, Entry(value))
        pair = settings.pair if len(set(settings.pair)) == 2 else self.pair
        return replace(
            study,
            family=settings.family,
            knows_sigma=settings.knows_sigma,
            pair=pair,
            column=settings.column,
            message="",
        )

    @property
    def settings(self) -> Settings:
        numbers = {name: self[name] for name in FIELDS if self[name] is not None}
        columns = (self.table.response, self.table.columns) if self.table else (None, None)
        return Settings(numbers, self.family, self.knows_sigma, self.pair, self.column, *columns)

    @property
    def to_restore(self) -> Awaited | None:
        """None unless a file holds the rows."""
        source = self.table.source if self.table else self.saved_in and Source(File(self.saved_in))
        return self.awaited or (Awaited(source, self.settings) if source else None)

    def saying(self, message: str) -> Self:
        return replace(self, message=message)

    @property
    def story(self) -> Example | None:
        return EXAMPLES.get(self.example)

    @property
    def is_polynomial(self) -> bool:
        return len(self.data.columns) == 1

    @cached_property
    def scenario(self) -> RegressionScenario:
        """From the last values that could be read."""
        penalty, degree = PENALTIES.get(self.family), self["degree"] if self.is_polynomial else 1
        return RegressionScenario(
            self.data,
            degree if self.data.allows(degree) else 1,
            penalty(self["width"]).prior if penalty else Flat(),
            self["sigma"] if self.knows_sigma else None,
            self["level"],
            self["rows"],
            self.pair,
        )

    @property
    def problem(self) -> str:
        """Why the result is not that of the controls as they stand, if it is not."""
        if self.awaited:
            return "Open the file again first."
        hidden = {
            "width": self.family not in PENALTIES,
            "sigma": not self.knows_sigma,
            "degree": not self.is_polynomial,
        }
        problems = [each.problem for name, each in self.entries.items() if not hidden.get(name)]
        if any(problems) or (self.typed and self.typed.problem):
            return "Correct the marked field."
        if self.is_polynomial and not self.data.allows(self["degree"]):
            return "Powers of x this high are out of range. Lower the degree, or change x's units."
        return "The table cannot be used as it is set." if self.table and self.table.error else ""

    @cached_property
    def draft(self) -> Regression:
        """The result, as exact as a chart needs."""
        return self.scenario.run(draft=True)

    @cached_property
    def result(self) -> Regression:
        return self.scenario.run()

    @cached_property
    def link(self) -> str | None:
        return links.encode_regression(self.scenario)


def _rounded(value: float) -> float:
    return float(f"{min(max(value, 1e-50), 1e50):.2g}")
