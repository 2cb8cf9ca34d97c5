"""A page as a tree of elements. Python builds it; the browser only copies it to the screen.

Text in the tree is always text: nothing in it is ever read as HTML or Markdown.
"""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import Any, TypeAlias

import msgspec


class Element(msgspec.Struct, array_like=True, frozen=True):
    """Never changed once it is made, so drawings can share one."""

    tag: str
    attributes: dict[str, Any]
    children: list["Element | str"]


Child: TypeAlias = "Element | str | Iterable[Child] | None"


class Action:
    """An element's name, and what to do with the value that the browser sends for it."""

    # Not a dataclass, so that the encoder asks us about it instead of writing out its fields.
    __slots__ = ("handle", "name")

    def __init__(self, name: str, handle: Callable[[str], object]) -> None:
        self.name = name
        self.handle = handle


class Beat(Action):
    """Comes again and again, as for a play button. Each time it acts on the latest state."""


def element(selector: str, *children: Child, **attributes: Any) -> Element:
    """`selector` is a tag and classes, as in "p.note". A child of None keeps its place empty."""
    # A reply makes hundreds of these, so it is written for speed.
    tag, classes = _parsed(selector)
    named = {}
    for name, value in attributes.items():
        if value is not None and value is not False:
            named[_spelled(name)] = value
    if classes:
        named["class"] = classes
    return Element(tag, named, _flatten(children, []))


@lru_cache(maxsize=1024)
def _parsed(selector: str) -> tuple[str, str]:
    tag, _, classes = selector.partition(".")
    return tag or "div", classes.replace(".", " ")


@cache
def _spelled(name: str) -> str:
    return name.rstrip("_").replace("_", "-")


def _flatten(children: Iterable[Any], flat: list[Element | str]) -> list[Element | str]:
    for child in children:
        if type(child) is Element or isinstance(child, str):
            flat.append(child)
        elif child is None:
            flat.append("")
        else:
            _flatten(child, flat)
    return flat


def button(
    name: str, label: Child, press: Callable[[], object], style: str = "", **attributes: Any
) -> Element:
    action = name if attributes.get("disabled") else Action(name, lambda _: press())
    return element(f"button.{style}", label, type="button", name=action, **attributes)


def actions_in(view: Element) -> dict[str, Action]:
    """Every control's action, by its name. No two can share one."""
    actions: dict[str, Action] = {}
    nodes = [view]
    for node in nodes:
        if isinstance(action := node.attributes.get("name"), Action):
            first = actions.setdefault(action.name, action)
            if first is not action:
                raise ValueError(f"Two controls are named {action.name}.")
        for child in node.children:
            if type(child) is Element:
                nodes.append(child)
    return actions
