"""The colours and the few kinds of trace that every chart is made of."""

import html
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from os.path import commonprefix
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from estimation.formatting import plain, resolved
from estimation.numerics import Interval

Trace: TypeAlias = dict[str, Any]
Figure: TypeAlias = dict[str, Any]


class Style(NamedTuple):
    colour: str
    dash: str = "solid"
    symbol: str = "circle"
    width: float = 2


# Mid-tones that hold a contrast of 3:1 on both the light and the dark background.
PRIOR = Style("#848b9e", "dot", "square")
LIKELIHOOD = Style("#d96d00", "dash", "diamond")
POSTERIOR = Style("#2b7de9", width=3)
OTHER = Style("#0f9b78", "dashdot", "triangle-up")
RULE = Style(PRIOR.colour, width=1)  # stems, and other lines that only guide the eye
GRID = "rgba(132, 139, 158, 0.2)"
_GROUP_COLOURS = (POSTERIOR.colour, OTHER.colour, "#c85aa5", "#a08c00", "#8a6be0", "#1a9bb5")
_GROUP_SYMBOLS = ("circle", "triangle-up", "hexagram", "triangle-down", "pentagon", "cross")


@cache
def group_style(index: int) -> Style:
    place = index % len(_GROUP_COLOURS)
    return POSTERIOR._replace(colour=_GROUP_COLOURS[place], symbol=_GROUP_SYMBOLS[place])


@cache
def faded(colour: str, opacity: float) -> str:
    return "rgba({}, {}, {}, {})".format(*bytes.fromhex(colour[1:]), opacity)


GHOST = POSTERIOR._replace(colour=faded(POSTERIOR.colour, 0.35))  # a pinned posterior


def shortened(text: str, longest: int = 28) -> str:
    """Cut in the middle, as long names tend to differ at their ends."""
    if len(text) <= longest:
        return text
    return f"{text[: longest // 2]}…{text[len(text) - (longest - 1) // 2 :]}"


def told_apart(names: Sequence[str], longest: int = 28) -> list[str]:
    """Each name `shortened`, but never to what another is: those keep the part that differs."""
    labels = [shortened(name, longest) for name in names]
    for label in [label for label, times in Counter(labels).items() if times > 1]:
        alike = [place for place, each in enumerate(labels) if each == label]
        start = len(commonprefix([names[place] for place in alike]))  # noqa: RUF071
        end = len(commonprefix([names[place][start:][::-1] for place in alike]))  # noqa: RUF071
        for place in alike:
            name = names[place]
            middle = name[max(start - 4, 5) : len(name) - max(end - 4, 0)]
            labels[place] = f"{name[:5]}…{shortened(middle, longest - 7)}…"
    uses = Counter(labels)
    return [
        label if uses[label] == 1 else f"{place + 1}: {shortened(label, longest - 5)}"
        for place, label in enumerate(labels)
    ]


def literal(text: str, longest: int = 28) -> str:
    """A user's text as Plotly must get it to show it as it is."""
    return (
        html.escape(shortened(text, longest), quote=False)
        .replace("%{", "%&#123;")
        .replace("$", "&#36;")
    )


def _scatter(x: Any, y: Any, name: str, panel: int, **rest: Any) -> Trace:
    axes = {"xaxis": f"x{panel}", "yaxis": f"y{panel}"} if panel > 1 else {}
    numbers = {"x": np.asarray(x, dtype=float), "y": np.asarray(y, dtype=float)}
    label = {"name": name, "showlegend": bool(name), "hoverinfo": "x+y" if name else "skip"}
    return {"type": "scatter", **numbers, **label, **axes, **rest}


def line(x: Any, y: Any, style: Style, name: str = "", panel: int = 1) -> Trace:
    stroke = {"color": style.colour, "dash": style.dash, "width": style.width}
    return _scatter(x, y, name, panel, mode="lines", line=stroke)


def area(
    x: Any, y: Any, colour: str, name: str = "", panel: int = 1, opacity: float = 0.2
) -> Trace:
    """Closed shapes, parted by NaN."""
    fill = {"fill": "toself", "fillcolor": faded(colour, opacity), "hoverinfo": "skip"}
    return _scatter(x, y, name, panel, mode="none", **fill)


def shade(x: Any, y: Any, colour: str, meaning: str, panel: int = 1, opacity: float = 0.2) -> Trace:
    """An area that the page explains beside the chart, and a saved picture in its key."""
    return area(x, y, colour, f"Shaded: {meaning}", panel, opacity) | {"showlegend": False}


def dots(x: Any, y: Any, style: Style, name: str = "", panel: int = 1, size: float = 10) -> Trace:
    marker = {"color": style.colour, "symbol": style.symbol, "size": size}
    return _scatter(x, y, name, panel, mode="markers", marker=marker, cliponaxis=False)


def labels(entries: Sequence[tuple[float, float, str, str]], panel: int = 1) -> Trace:
    """From entries of (x, y, text, position)."""
    x, y, texts, positions = ([entry[part] for entry in entries] for part in range(4))
    return _scatter(
        x, y, "", panel, mode="text", text=texts, textposition=positions, cliponaxis=False
    )


def bars(x: Any, y: Any, style: Style, name: str, width: float, panel: int = 1) -> Trace:
    hatch = {"solid": "", "dash": "/", "dot": "."}.get(style.dash, "x")
    marker: dict[str, Any] = {"color": style.colour}
    if hatch:
        paper = faded(style.colour, 0.45)
        marker["pattern"] = {"shape": hatch, "bgcolor": paper, "fgcolor": style.colour}
    return _scatter(x, y, name, panel, marker=marker, width=width) | {"type": "bar"}


def segments(ends: Iterable[tuple[float, float, float, float]]) -> tuple[Any, Any]:
    """The x and y of one trace that draws many (x0, x1, y0, y1) lines: fewer traces draw faster."""
    x: list[float] = []
    y: list[float] = []
    for x0, x1, y0, y1 in ends:
        x += x0, x1, math.nan
        y += y0, y1, math.nan
    return np.array(x), np.array(y)


def joined(pieces: Iterable[tuple[Any, Any]]) -> tuple[Any, Any]:
    """The x and y of one trace that draws several curves."""
    curves, gap = list(pieces), np.array([np.nan])
    x, y = (
        np.concatenate([[], *(part for curve in curves for part in (curve[side], gap))])
        for side in (0, 1)
    )
    return x, y


def axis(span: Interval, title: str = "", **rest: Any) -> dict[str, Any]:
    return {
        "type": "linear",
        "range": [float(span[0]), float(span[1])],
        "fixedrange": True,
        "zeroline": False,
        "gridcolor": GRID,
        "linecolor": GRID,
        "exponentformat": "none",
        **({} if 1e-4 < max(map(abs, span)) < 1e9 else {"tickformat": "~e"}),
        **_offset_ticks(span),
        **({"title": {"text": title, "standoff": 6}} if title else {}),
        **rest,
    }


def _offset_ticks(span: Interval) -> dict[str, Any]:
    """Where ticks would differ only in their last digits: one in full, and steps from it."""
    width, middle = abs(span[1] - span[0]), (span[0] + span[1]) / 2
    if not 0 < width < 2e-5 * abs(middle):
        return {}
    step = float(f"{0.33 * width:.1g}")
    center = round(middle, -math.floor(math.log10(step)))
    texts = [f"−{plain(step)}", resolved(center, 100 * step), f"+{plain(step)}"]
    return {"tickvals": [center - step, center, center + step], "ticktext": texts, "tickangle": 0}


def bare_axis(span: Interval, title: str = "", **rest: Any) -> dict[str, Any]:
    """An axis on which only the shape matters."""
    return axis(span, title, showticklabels=False, showgrid=False, **rest)


def figure(traces: Iterable[Trace], description: str, **layout: Any) -> Figure:
    """`description` says in words what the chart shows."""
    clear = "rgba(0, 0, 0, 0)"
    return {
        "data": list(traces),
        "layout": {
            "margin": {"l": 28, "r": 16, "t": 10, "b": 44},
            "paper_bgcolor": clear,
            "plot_bgcolor": clear,
            "barmode": "overlay",
            "dragmode": False,
            "meta": {"description": description},
            **layout,
        },
    }
