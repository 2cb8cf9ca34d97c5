"""The small parts that pages are built from."""

import html
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from estimation.charts.parts import Figure, Trace, shortened
from estimation.dashboard.runtime.elements import Action, Child, Element, element
from estimation.dashboard.runtime.elements import button as button
from estimation.dashboard.widgets.glossary import MEANINGS
from estimation.errors import InputError
from estimation.tables.pasted import MAX_CHARACTERS

_MEANINGS = {term.casefold(): meaning for term, meaning in MEANINGS.items()}
_TERMS = re.compile(rf"\b({'|'.join(MEANINGS)})\b", re.IGNORECASE)
_MARKUP = re.compile(r"([\^_])\{([^{}]*)\}|\{([^{}]*)\}/\{([^{}]*)\}")
_SAVING = element(
    "span.saving.backstage",
    [
        element("button", type="button", data_image=kind.lower(), aria_label=f"Save as {kind}")
        for kind in ("PNG", "SVG")
    ],
)


def switch(name: str, label: str, on: bool, change: Callable[[bool], object]) -> Element:
    return button(name, label, lambda: change(not on), aria_pressed=str(on).lower())


def _among(options: Mapping[str, str], choose: Callable[[str], object]) -> Callable[[str], object]:
    return lambda value: choose(value) if value in options else None


def select(
    name: str, label: str, options: Mapping[str, str], chosen: str, choose: Callable[[str], object]
) -> Element:
    choices = [Element("option", {"value": key}, [text]) for key, text in options.items()]
    action = Action(name, _among(options, choose))
    return element("select.wide", choices, name=action, value=chosen, aria_label=label)


def segments(
    name: str, label: str, options: Mapping[str, str], chosen: str, choose: Callable[[str], object]
) -> Element:
    """A choice among a few, all in view."""
    action = Action(name, _among(options, choose))
    choices = [
        element("button", text, name=action, value=key, aria_pressed=str(key == chosen).lower())
        for key, text in options.items()
    ]
    return element(".segments.wide", choices, role="group", aria_label=label)


def text_box(
    name: str,
    label: str,
    text: str | None,
    change: Callable[[str], object],
    *,
    wrong: bool = False,
    placeholder: str | None = None,
    tag: str = "textarea",
    patient: bool = False,
    longest: int = MAX_CHARACTERS + 1,  # one more, so that a paste cut short is refused
) -> Element:
    """A `text` of None leaves the box as it is. A `patient` one sends nothing until it is left."""
    return element(
        f"{tag}.wide",
        name=Action(name, change),
        value=text,
        **({"rows": 1} if tag == "textarea" else {"type": "text"}),
        placeholder=placeholder,
        data_patient=patient,
        spellcheck="false",
        maxlength=longest,
        aria_label=label,
        aria_invalid="true" if wrong else None,
    )


class Tab(NamedTuple):
    title: str
    view: Callable[[], Child]


def tabs(
    views: Mapping[str, Tab], opened: str, choose: Callable[[str], object], arrivals: int = 0
) -> Child:
    """Further views by their ids. At most one is open, and only that one is computed.

    Each time that `arrivals` grows, the top of the open one is brought into view.
    """
    buttons = [
        button(
            f"tab:{key}", tab.title, partial(choose, key), aria_expanded=str(key == opened).lower()
        )
        for key, tab in views.items()
    ]
    if opened not in views:
        return [element(".tabs", buttons), None]
    arrival = element(".arrival", name=f"arrival:{arrivals}", data_arrive=bool(arrivals))
    content = element(
        ".tab.stack", or_reason(views[opened].view), arrival, name=f"content:{opened}"
    )
    return [element(".tabs", buttons), content]


def or_reason(view: Callable[[], Child]) -> Child:
    """The view, or in its place why there is none."""
    try:
        return view()
    except InputError as error:
        return notice(error.message)


def labelled(label: str | Element, control: Child, message: str = "") -> Element:
    caption = element("span", label) if isinstance(label, str) else label
    return element(".field", caption, control, problem(message))


def problem(message: str) -> Element | None:
    return element("p.problem", message, role="alert") if message else None


def hint(text: Child) -> Element:
    return element("p.hint", text)


def notice(*content: Child) -> Element:
    return element("p.notice", content, role="status")


def message(text: str, dismiss: Callable[[], object]) -> Element | None:
    """Says what has just happened to the user's work."""
    return (
        notice(text, " ", button("message:dismiss", "Dismiss", dismiss, "quiet")) if text else None
    )


def notes(lines: Iterable[str]) -> Element:
    return element(".notes", [element("p", line) for line in lines])


@lru_cache(maxsize=512)
def explained(text: str) -> tuple[Element | str, ...]:
    """Our own wording, with each term of the glossary able to show its meaning."""
    return tuple(
        element("dfn", part, tabindex=0, data_meaning=_MEANINGS[part.casefold()])
        if place % 2
        else part
        for place, part in enumerate(_TERMS.split(text))
        if part
    )


def card(title: str, value: str, detail: Child = None, hue: str = "", name: str = "") -> Element:
    return element(
        f".card.{hue}",
        element("dt", explained(title)),
        element("dd", element("strong", value, data_number=name or None), element("small", detail)),
    )


def cards(*each: Child) -> Element:
    return element("dl.cards", each)


def table(
    title: str,
    header: Sequence[str],
    rows: Iterable[Sequence[Child]],
    chosen: int | None = None,
    *,
    explain: bool = True,
) -> Element:
    """Each row is named by its first cell. `explain` is for headers in our own words."""
    body = []
    for place, (name, *rest) in enumerate(rows):
        cells: list[Element | str] = [
            element("th", shortened(name, 34) if isinstance(name, str) else name, scope="row")
        ]
        # Made directly, as a long table has hundreds.
        cells += [
            Element("td", {}, [cell]) if isinstance(cell, str) else element("td", cell)
            for cell in rest
        ]
        body.append(Element("tr", {"class": "chosen"} if place == chosen else {}, cells))
    head = element(
        "tr", [element("th", explained(name) if explain else name, scope="col") for name in header]
    )
    grid = element("table", element("thead", head), element("tbody", body))
    return element(".scroll", grid, tabindex=0, role="region", aria_label=title)


def meter(share: float, text: str, name: str = "") -> Element:
    """A number over a bar of its size."""
    return element("span.meter", text, style=f"--share: {share:.1%}", data_number=name or None)


def chart(figure: Figure, height: int | None = None, **attributes: Any) -> Element:
    """A figure under its key. The key is ours because Plotly's is slow to draw."""
    entries = {trace["name"]: trace for trace in figure["data"] if trace["showlegend"]}
    description = figure["layout"]["meta"]["description"]
    size = f"--height: {height}px" if height else None
    return element(
        "figure",
        element("ul.key", [_key_entry(trace) for trace in entries.values()]),
        element(
            ".chart", figure=figure, role="img", aria_label=description, style=size, **attributes
        ),
        _SAVING,
    )


class Pointer(NamedTuple):
    """A drag on a chart, in the units of its axes."""

    start_x: float
    start_y: float
    x: float
    y: float
    pixel_x: float
    pixel_y: float


def read_pointer(value: str) -> Pointer | None:
    """What a chart with `data_drag` sends."""
    try:
        pointer = Pointer(*map(float, value.split(",")))
    except (ValueError, TypeError):
        return None
    return pointer if all(map(math.isfinite, pointer)) else None


def _key_entry(trace: Trace) -> Element:
    if "line" in trace:
        dash = {"solid": "solid", "dot": "dotted"}.get(trace["line"]["dash"], "dashed")
        mark = element("i", style=f"border-top: 3px {dash} {trace['line']['color']}")
    else:
        marker = trace.get("marker", {"color": trace.get("fillcolor")})
        shape = "i.dot.diamond" if marker.get("symbol") == "diamond" else "i.dot"
        mark = element(shape, style=f"background: {marker['color']}")
    name = html.unescape(trace["name"])
    return element("li", mark, explained(name))


def formula(text: str) -> Element:
    """Draws the markup of a DerivationLine."""
    pieces: list[Child] = []
    position = 0
    for match in _MARKUP.finditer(text):
        pieces.append(text[position : match.start()])
        if match[1]:
            pieces.append(element("sup" if match[1] == "^" else "sub", match[2]))
        else:
            over = element("span", match[3], element("span.unseen", " over "))
            pieces.append(element("span.fraction", over, element("span", match[4])))
        position = match.end()
    return element("span.formula", pieces, text[position:])


def steps(lines: Iterable[tuple[str, str]]) -> Element:
    pairs = [
        (element("dt", explained(title)), element("dd", formula(text))) for title, text in lines
    ]
    return element("dl.steps", pairs)
