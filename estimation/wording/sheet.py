"""Results as small tables of text, for a terminal, a notebook, a page or a report."""

import html
import textwrap
import unicodedata
from abc import abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from estimation.distributions import Family
from estimation.fields import Curated
from estimation.formatting import level_percent, plain
from estimation.wording.figures import Figures
from estimation.wording.notes import explain
from estimation.wording.result import Result, peak_title

_WRAPPER = textwrap.TextWrapper(96, subsequent_indent="    ", break_on_hyphens=False)


@dataclass(frozen=True)
class Sheet:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()

    def without(self, said: Collection[str]) -> "Sheet":
        return replace(self, notes=[note for note in self.notes if note not in said])

    def to_text(self) -> str:
        table = [[_printable(cell) for cell in row] for row in (self.header, *self.rows) if row]
        table = table if self.rows else []
        widths = [max(map(_columns, column)) for column in zip(*table, strict=True)]
        lines = [
            "  ".join(cell + " " * (width - _columns(cell)) for cell, width in pairs).rstrip()
            for pairs in (zip(row, widths, strict=True) for row in table)
        ]
        notes = [_WRAPPER.fill(_printable(note)) for note in self.notes]
        return "\n".join([_printable(self.title), *(f"  {line}" for line in lines + notes)])

    def to_html(self) -> str:
        def cells(tag: str, row: Sequence[str]) -> str:
            return "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in row)

        body = "".join(f"<tr>{cells('td', row)}</tr>" for row in self.rows)
        table = f"<table><thead><tr>{cells('th', self.header)}</tr></thead>{body}</table>"
        return cells("h3", [self.title]) + table * bool(self.rows) + cells("p", self.notes)


class Tabular(Curated):
    """A result that prints as its sheets."""

    _internal: ClassVar[Sequence[str]] = ("sheets",)

    @abstractmethod
    def sheets(self) -> list[Sheet]: ...

    def __repr__(self) -> str:
        return "\n\n".join(sheet.to_text() for sheet in self.sheets())

    def _repr_html_(self) -> str:
        return "".join(sheet.to_html() for sheet in self.sheets())


def estimate_header(result: Result) -> list[str]:
    level = level_percent(result.level)
    intervals = [f"{level} HDI", f"{level} equal-tailed", f"{level} confidence"]
    return ["MLE", peak_title(result), "Mean", "Median", "SD", *intervals]


def estimate_cells(estimate: Figures) -> list[str]:
    points = (estimate.map, estimate.mean, estimate.median, estimate.sd)
    intervals = map(estimate.show_interval, (estimate.equal_tailed, estimate.confidence))
    return [estimate.show_mle(), *map(estimate.show, points), estimate.show_hdi(), *intervals]


def estimates_sheet(result: Result) -> Sheet:
    facts = [f"Prior: {result.stated_prior}"]
    if isinstance(result.posterior, Family):
        facts.append(f"Posterior: {result.posterior}")
    if result.log_evidence is not None:
        facts.append(f"Log evidence: {plain(result.log_evidence)}")
    notes = [". ".join(facts) + "."]
    if result.weights:
        shown = ", ".join(plain(weight, 4) for weight in result.weights[:12])
        notes.append(f"Posterior weights: {shown}{', …' * (len(result.weights) > 12)}.")
    header = ["", *estimate_header(result)]
    rows = [[estimate.name, *estimate_cells(estimate)] for estimate in result.parameters]
    if len(rows) <= 2:  # few parameters read better as columns, and fit a narrow terminal
        header, *rows = map(list, zip(header, *rows, strict=True))
    return Sheet(
        f"{result.name}: {result.terms.describe(result.data)}",
        header,
        rows,
        notes + explain(result, result.parameters),
    )


def groups_sheet(fits: Sequence[Result]) -> Sheet:
    """Many groups, a row each."""
    several = len(fits[0].data.parameters) > 1
    rows = [
        [
            f"{fit.name} · {estimate.name}" if several else fit.name,
            *estimate_cells(estimate),
            fit.terms.describe(fit.data),
        ]
        for fit in fits
        for estimate in fit.parameters
    ]
    priors = shared_notes(fits, [[f"Prior: {fit.stated_prior}."] for fit in fits])
    notes = priors + shared_notes(fits, [explain(fit, fit.parameters) for fit in fits])
    return Sheet(f"{len(fits)} groups", ["Group", *estimate_header(fits[0]), "Data"], rows, notes)


def shared_notes(fits: Sequence[Result], notes: Sequence[Sequence[str]]) -> list[str]:
    """Each group's notes, said once, with the names of the groups unless they are about all."""
    owners: dict[str, list[str]] = {}
    for fit, own in zip(fits, notes, strict=True):
        for note in own:
            owners.setdefault(note, []).append(fit.name)
    return [
        note
        if len(names) >= len(fits)
        else f"{', '.join(names[:5])}{', …' * (len(names) > 5)}: {note}"
        for note, names in owners.items()
    ]


def _printable(text: str) -> str:
    """Without control characters, which a terminal would obey."""
    return "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in text)


def _columns(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)
