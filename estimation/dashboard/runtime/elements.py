"""A page as a tree of elements. Python builds it; the browser only copies it to the screen.

Text in the tree is always text: nothing in it is ever read as HTML or Markdown.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeAlias


class Element(NamedTuple):
    tag: str
    attributes: dict[str, Any]
    children: list["Element | str"]


Child: TypeAlias = "Element | str | Iterable[Child] | None"


@dataclass(frozen=True)
class Download:
    name: str
    mime: str
    text: str

    @classmethod
    def spreadsheet(cls, stem: str, text: str) -> Self:
        # The mark tells Excel that the file is UTF-8.
        return cls(f"{stem}.csv", "text/csv", "\ufeff" + text)


class Action:
    """An element's name, and what to do with the value that the browser sends for it."""

    # Not a dataclass, so that the encoder asks us about it instead of writing out its fields.
    def __init__(self, name: str, handle: Callable[[str], object]) -> None:
        self.name = name
        self.handle = handle


class Drawing:
    """A chart's figure, marked so that the encoder can lighten it during a drag."""

    def __init__(self, figure: dict[str, Any]) -> None:
        self.figure = figure


def element(selector: str, *children: Child, **attributes: Any) -> Element:
    """`selector` is a tag and classes, as in "p.note". A child of None keeps its place empty."""
    tag, _, classes = selector.partition(".")
    named = {
        name.rstrip("_").replace("_", "-"): value
        for name, value in attributes.items()
        if value is not None and value is not False
    }
    if classes:
        named["class"] = classes.replace(".", " ")
    flat: list[Element | str] = []
    _flatten(children, flat)
    return Element(tag or "div", named, flat)


def _flatten(children: Iterable[Any], flat: list[Element | str]) -> None:
    for child in children:
        if isinstance(child, Element | str):
            flat.append(child)
        elif child is None:
            flat.append("")
        else:
            _flatten(child, flat)
