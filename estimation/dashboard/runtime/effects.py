"""What a handler can ask of the runtime, in place of giving the page's next state."""

from dataclasses import dataclass
from typing import Self

from estimation.dashboard.runtime.routes import Route


@dataclass(frozen=True)
class Download:
    name: str
    mime: str
    text: str

    @classmethod
    def spreadsheet(cls, stem: str, text: str) -> Self:
        # The mark tells Excel that the file is UTF-8.
        return cls(f"{stem}.csv", "text/csv", "\ufeff" + text)


@dataclass(frozen=True)
class Visit:
    """Go to another page. `handed` reaches its `open`, and can be more than `address` holds."""

    route: Route
    address: dict[str, str] | None = None
    handed: object = None


@dataclass(frozen=True)
class AskForFile:
    """Show the dialog that takes a file or pasted cells."""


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
