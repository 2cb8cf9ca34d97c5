"""A visitor's file, how it is being read, and a preview of that."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

import msgspec

from estimation import tables
from estimation.dashboard import widgets
from estimation.dashboard.runtime.effects import AskForFile
from estimation.dashboard.runtime.elements import Child, Element, element
from estimation.dashboard.runtime.page import Address, File, Screen
from estimation.errors import InputError, quoted
from estimation.formatting import counted
from estimation.tables import Answer, Layout, Question

_MOST_COLUMNS = 40  # in the preview
_FIRST_ROWS, _LAST_ROWS = 6, 2


@dataclass(frozen=True)
class Source:
    """Each `put` gives the page's state with this source changed."""

    file: File
    layout: Layout = field(default_factory=Layout)
    mistyped: tuple[str, str, str] | None = None  # a setting, its text, and what is wrong with it

    @classmethod
    def at(cls, address: Address) -> Self | None:
        """The one that an address names. Its file is not held, and has to be asked for."""
        if not (name := address.get("file")):
            return None
        try:
            return cls(File(name), msgspec.json.decode(address.get("layout", "{}"), type=Layout))
        except (msgspec.DecodeError, InputError):
            return cls(File(name))

    @property
    def address(self) -> Address:
        chosen = {k: value for k, value in vars(self.layout).items() if value != getattr(Layout, k)}
        layout = {"layout": msgspec.json.encode(chosen).decode()} if chosen else {}
        return {"file": self.file.name} | layout

    def table(self, screen: Screen[Any]) -> "tables.Table":
        """Raises InputError. The file is parsed again only if its cells could differ."""
        if self.file not in screen.contents:
            raise InputError(f"The rows of {quoted(self.file.name)} are no longer held.")
        plain = replace(self.layout, missing=(), leave_out="", keep_all=False)

        def arranged() -> tables.Table:
            with suppress(InputError):  # leaving a row out may be what mends it
                cells = screen.memo(f"cells:{self.file}", plain, lambda: self._read(plain, screen))
                return cells if plain == self.layout else cells.rearranged(self.layout)
            return self._read(self.layout, screen)

        return screen.memo(f"table:{self.file}", self.layout, arranged)

    def _read(self, layout: Layout, screen: Screen[Any]) -> "tables.Table":
        content = screen.contents[self.file]
        if isinstance(content, str):  # pasted text has no encoding to guess
            content, layout = content.encode(errors="replace"), replace(layout, encoding="utf-8")
        return tables.read_table(
            content,
            self.file.name,
            layout,
            progress=lambda share, _: screen.progress(share, "Reading the file"),
        )

    def with_layout(self, **settings: Any) -> Self:
        return replace(self, layout=replace(self.layout, **settings), mistyped=None)

    def answered(self, answer: Answer) -> Self:
        """With an answer that is about the layout."""
        if answer.setting == "missing":
            return self.with_layout(missing=(*self.layout.missing, answer.value))
        if answer.setting == "leave_out":
            return self.with_layout(
                leave_out=f"{self.layout.leave_out}, {answer.value}".strip(", ")
            )
        return self.with_layout(**{answer.setting: answer.value})

    def _typed(self, setting: str, text: str) -> Self:
        value: object = text.strip()
        try:
            if setting == "missing":
                value = tuple(part.strip() for part in text.split(";") if part.strip())
            elif setting == "header":
                if value and not (text.strip().isdecimal() and len(text) < 10):
                    raise InputError(f"The header row is a number, not {quoted(text)}.")
                value = int(text) if value else None
            return self.with_layout(**{setting: value})
        except InputError as error:
            return replace(self, mistyped=(setting, text, error.message))

    def controls(self, screen: Screen[Any], put: Callable[[Self], object]) -> Element:
        try:
            table = self.table(screen)
            settled, sheets, headers = table.layout, table.sheets, table.tables
        except InputError as error:
            settled, sheets, headers = (
                Layout(encoding="", separator="?"),
                getattr(error, "sheets", ()),
                (),
            )

        def choice(label: str, setting: str, options: dict[Any, str]) -> Element:
            chosen, found = getattr(self.layout, setting), getattr(settled, setting)
            if chosen is not None and chosen not in options:
                options = {**options, chosen: str(chosen)}
            automatic = (
                f"Automatic: {options[found]}"
                if chosen is None and found in options
                else "Automatic"
            )
            # Options go by position, as one of the values is empty and another a tab.
            values = [None, *options]
            names = {str(place): name for place, name in enumerate([automatic, *options.values()])}

            def choose(place: str) -> object:
                # Row numbers mean nothing on another sheet.
                rows = {"header": None, "leave_out": ""} if setting == "sheet" else {}
                return put(self.with_layout(**rows | {setting: values[int(place)]}))

            name = "table.which" if setting == "header" else f"table.{setting}"
            return widgets.labelled(
                label, widgets.select(name, label, names, str(values.index(chosen)), choose)
            )

        def typed(label: str, setting: str, text: str, prompt: str) -> Element:
            wrong = self.mistyped if self.mistyped and self.mistyped[0] == setting else None
            box = widgets.text_box(
                f"table.{setting}",
                label,
                wrong[1] if wrong else text,
                lambda text: put(self._typed(setting, text)),
                wrong=bool(wrong),
                placeholder=prompt,
                tag="input",
                patient=True,
            )
            return widgets.labelled(label, box, wrong[2] if wrong else "")

        is_text = settled.separator is not None and not sheets
        is_pasted = isinstance(screen.contents.get(self.file), str)
        header = (
            "0 for none" if settled.header is None else f"Automatic: {settled.header or 'none'}"
        )
        starts = {row: f"From row {row}" for row in headers[:50]}
        return element(
            ".part",
            choice("Sheet", "sheet", {name: name for name in sheets}) if sheets else None,
            choice("Table", "header", starts) if starts else None,
            choice("Encoding", "encoding", tables.ENCODINGS) if is_text and not is_pasted else None,
            choice("Separator", "separator", tables.SEPARATORS) if is_text else None,
            choice("Decimal", "decimal", tables.DECIMALS),
            typed(
                "Header row",
                "header",
                "" if self.layout.header is None else str(self.layout.header),
                header,
            ),
            typed("Missing", "missing", "; ".join(self.layout.missing), "such as -999; unknown"),
            typed("Leave out", "leave_out", self.layout.leave_out, "rows such as 32, 40-45"),
            widgets.switch(
                "table.keep_all",
                "Use rows that look like totals",
                self.layout.keep_all,
                lambda on: put(self.with_layout(keep_all=on)),
            ),
        )

    def preview(self, screen: Screen[Any], put: Callable[[Self], object]) -> Child:
        """The first and last rows; or why there are none, with the ways to mend that."""
        if self.file not in screen.contents:
            return ask_again(self.file.name)
        try:
            table = self.table(screen)
        except InputError as error:
            return self.problem(error, put)
        columns = table.columns[:_MOST_COLUMNS]

        def row(place: int) -> list[Child]:
            number = table.row_number(place)
            leave = widgets.button(
                f"table.row.{number}:leave",
                "Leave out",
                lambda: put(self.answered(Answer.leaving_out(number))),
                "quiet",
                aria_label=f"Leave out row {number}",
                data_once=True,
            )
            return [str(number), leave, *(table.cell(column, place)[:60] for column in columns)]

        shown = {*range(len(table))[:_FIRST_ROWS], *range(len(table))[-_LAST_ROWS:]}
        size = f"{counted(len(table), 'row')} and {counted(len(table.columns), 'column')}"
        return [
            widgets.table(
                "Preview", ["Row", "Use", *columns], map(row, sorted(shown)), explain=False
            ),
            widgets.hint(
                f"{size}; these are the first and the last."
                if len(shown) < len(table)
                else f"{size}."
            ),
        ]

    def problem(self, error: InputError, put: Callable[[Self], object]) -> Element:
        """Why a column cannot be read, with a button for each answer."""
        answers = error.answers if isinstance(error, Question) else ()
        return asking("table", error.message, answers, lambda answer: put(self.answered(answer)))


def asking(
    name: str, text: str, answers: Sequence[Answer], choose: Callable[[Answer], object]
) -> Element:
    buttons = [
        widgets.button(
            f"{name}:answer.{place}", answer.text, partial(choose, answer), data_once=True
        )
        for place, answer in enumerate(answers)
    ]
    return widgets.notice(text, element("span.row", buttons) if buttons else None)


def is_same(name: str, file: File) -> bool:
    """A browser calls a second download “export (1).csv”."""
    return len({re.sub(r" ?\(\d+\)", "", each) for each in (name, file.name)}) == 1


def ask_again(name: str) -> Element:
    return widgets.notice(
        f"The rows of {quoted(name)} are not kept in links, or after a reload. "
        "Open the file again, and it will be read as it was before. ",
        widgets.button("table:again", "Open it again…", AskForFile),
    )
