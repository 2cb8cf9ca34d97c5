"""What a handler can ask of the runtime, in place of giving the page's next state."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Self

from estimation.dashboard.runtime.routes import Route


@dataclass(frozen=True)
class Download:
    """A long `text` is best given in pieces, so that it is never in memory whole."""

    name: str
    mime: str
    text: str | Iterable[str]
    note: str = ""  # what the visitor should know of the file

    @classmethod
    def spreadsheet(cls, stem: str, text: str | Iterable[str]) -> Self:
        # The mark tells Excel that the file is UTF-8.
        return cls(
            f"{stem}.csv", "text/csv", chain("\ufeff", [text] if isinstance(text, str) else text)
        )


@dataclass(frozen=True)
class Visit:
    """Go to another page. `handed` reaches its `open`, and can be more than `address` holds."""

    route: Route
    address: dict[str, str] | None = None
    handed: object = None


@dataclass(frozen=True)
class AskForFile:
    """Show the dialog that takes a file or pasted cells."""

    problem: str = ""  # with the last one


@dataclass(frozen=True)
class Upload:
    """A file has arrived. Pasted cells are text already."""

    name: str
    content: bytes | str


@dataclass(frozen=True)
class Undo:
    pass


@dataclass(frozen=True)
class Redo:
    pass


@dataclass(frozen=True)
class Chrome:
    """How the frame around all pages stands. It is no part of anyone's work, so Undo skips it."""

    presenting: bool = False
    menu: str = ""  # the open one
    asking: AskForFile | None = None
