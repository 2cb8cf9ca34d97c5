"""Telling a file that Save wrote from a table, and which page it is for."""

import codecs
from typing import Any

import msgspec

from estimation.dashboard.runtime.page import File, Screen
from estimation.dashboard.runtime.routes import DENSITY, EXPLORE, REGRESSION, Route
from estimation.errors import InputError
from estimation.regression.scenario import MODEL


class _Heading(msgspec.Struct):
    model: str = ""
    density: dict[str, str] | None = None


def is_saved(file: File, screen: Screen[Any]) -> bool:
    return file.name.lower().endswith(".json") or _plain(screen.contents[file][:100])[:1] == b"{"


def saved_for(route: Route, file: File, screen: Screen[Any]) -> bytes:
    """The file's content. Refuses one that another page saved, and names that page."""
    content = _plain(screen.contents[file])
    try:
        heading = msgspec.json.decode(content, type=_Heading)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return content  # the page's own reader says what is wrong with it
    if heading.density is not None:
        home = DENSITY
    else:
        home = {MODEL: REGRESSION, "": route}.get(heading.model, EXPLORE)
    if home is not route:
        raise InputError(f"It belongs to the {home.title} page. Go there, and open it again.")
    return content


def _plain(content: bytes | str) -> bytes:
    encoded = content.encode(errors="replace") if isinstance(content, str) else content
    return encoded.removeprefix(codecs.BOM_UTF8).lstrip()
