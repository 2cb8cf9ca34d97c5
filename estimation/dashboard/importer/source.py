"""A visitor's file, how it is being read, and a preview of that."""

from dataclasses import replace
from functools import partial
from typing import Any

from estimation import tables
from estimation.dashboard import widgets
from estimation.dashboard.runtime.elements import Child, Element, element
from estimation.dashboard.runtime.page import Screen
from estimation.dashboard.widgets.entries import text_box
from estimation.errors import InputError, quoted

_MOST_COLUMNS = 40  # in the preview


class Source:
    """The file is read when `table` is first asked for, and again only if the layout changes."""

    def __init__(self, content: bytes, name: str, screen: Screen) -> None:
        self.name = name
        self._content, self._screen = content, screen
        self._layout = tables.Layout()
        self._typed = {"header": "", "missing": ""}
        self._table: tables.Table | None = None
        self._sheets: tuple[str, ...] = ()
        self.problem = ""

    @property
    def table(self) -> tables.Table | None:
        """None if the file cannot be read as it is set; `problem` then says why."""
        if self._table is None and not self.problem:
            try:
                self._table = tables.read_table(
                    self._content,
                    self.name,
                    self._layout,
                    progress=lambda share, _: self._screen.progress(share, "Reading the file"),
                )
                self._sheets = self._table.sheets
            except InputError as error:
                self.problem = str(error)
        return self._table

    def _change(self, setting: str, value: Any) -> None:
        self._layout = replace(self._layout, **{setting: value})
        self._table, self.problem = None, ""

    def _type(self, setting: str, text: str) -> None:
        self._typed[setting] = text
        if setting == "missing":
            self._change(setting, tuple(part.strip() for part in text.split(";") if part.strip()))
        elif not text.strip() or (text.strip().isdecimal() and len(text) < 9):
            self._change(setting, int(text) if text.strip() else None)
        else:
            self._table, self.problem = None, f"The header row is a number, not {quoted(text)}."

    def controls(self) -> Element:
        settled = self.table.layout if self.table else tables.Layout()

        def choice(label: str, setting: str, options: dict[str, str]) -> Element:
            chosen, found = getattr(self._layout, setting), getattr(settled, setting)
            # Options go by position, as one of the values is empty and another a tab.
            values = [None, *options]
            automatic = (
                f"Automatic: {options[found]}"
                if chosen is None and found in options
                else "Automatic"
            )
            names = {str(place): name for place, name in enumerate([automatic, *options.values()])}
            choose = lambda place: self._change(setting, values[int(place)])  # noqa: E731
            return widgets.labelled(
                label,
                widgets.select(f"table.{setting}", label, names, str(values.index(chosen)), choose),
            )

        def typed(label: str, setting: str, prompt: str) -> Element:
            change = partial(self._type, setting)
            box = text_box(
                f"table.{setting}",
                label,
                self._typed[setting],
                change,
                placeholder=prompt,
                tag="input",
            )
            return widgets.labelled(label, box)

        header = (
            "0 for none" if settled.header is None else f"Automatic: {settled.header or 'none'}"
        )
        text_only = [
            choice("Encoding", "encoding", tables.ENCODINGS),
            choice("Separator", "separator", tables.SEPARATORS),
        ]
        return element(
            ".part",
            element(
                ".part",
                choice("Sheet", "sheet", {name: name for name in self._sheets})
                if self._sheets
                else text_only,
            ),
            choice("Decimal", "decimal", tables.DECIMALS),
            typed("Header row", "header", header),
            typed("Missing", "missing", "such as -999; unknown"),
            widgets.switch(
                "table.keep_all",
                "Use rows that look like totals",
                self._layout.keep_all,
                partial(self._change, "keep_all"),
            ),
        )

    def preview(self) -> Child:
        if (table := self.table) is None:
            return widgets.notice(self.problem)
        columns = dict(list(table.preview(8).items())[:_MOST_COLUMNS])
        cells = [[cell[:60] for cell in column] for column in columns.values()]
        rows = list(zip(map(str, table.row_numbers[:8]), *cells, strict=True))
        size = f"{len(table):,} rows and {len(table.columns):,} columns"
        return [
            widgets.table("Preview", ["Row", *columns], rows, explain=False),
            widgets.hint(f"{size}; these are the first."),
        ]
