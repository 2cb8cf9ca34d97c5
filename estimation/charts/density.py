"""Fitted densities and their uses, drawn over one column of a table or over a pair."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import contourpy
import numpy as np

from estimation.charts import parts
from estimation.charts.frames import padded
from estimation.charts.parts import LIKELIHOOD, PRIOR, Figure, Style, Trace
from estimation.density import Curve, Density, Imputation, Quantization, Regions
from estimation.formatting import plain
from estimation.numerics import Array, Interval

SHARES = (0.25, 0.6, 0.9)  # of the mass, inside each contour
_MOST_DOTS = 500
_RUG = -0.04  # where one column's rows are drawn, as a share of the chart's height
_MARGIN = {"l": 64, "r": 16, "t": 10, "b": 44}  # fixed, as Plotly fits one by drawing twice
_ROWS = Style(PRIOR.colour)
_MARKED = Style("#e5484d", symbol="diamond")


class Contours(NamedTuple):
    lines: list[tuple[Array, Array]]  # one for each of SHARES
    inside: tuple[Array, Array]  # the area within the last


Outline: TypeAlias = Curve | Contours


class Plane:
    """The one or two `columns` of `points` that a chart shows. `whole` keeps far rows in view."""

    def __init__(
        self, points: Array, names: Sequence[str], columns: Sequence[int], *, whole: bool = False
    ) -> None:
        self.columns = list(columns)
        self.names = [names[column] for column in columns]
        self.rows = points[:, self.columns]
        self.flat = len(columns) == 1
        self.spans = [_span(values[~np.isnan(values)], whole) for values in self.rows.T]
        low, high = np.transpose(self.spans)
        self.outside = int(((self.rows < low) | (self.rows > high)).any(axis=1).sum())
        self.visible = ((self.rows >= low) & (self.rows <= high)).all(axis=1)
        self.drawn = thinned(np.flatnonzero(self.visible))
        # Each crossing costs a kernel estimate one term for every row, at every step of a drag.
        self.grid_size = 300 if self.flat else 52 if len(points) <= 200 else 42

    def shape_of(self, density: Density) -> Outline:
        if self.flat:
            return density.curve(self.columns[0], size=self.grid_size, span=self.spans[0])
        # Lines worked out here are kept between drawings, which Plotly's contour trace cannot do.
        grid = density.grid(self.columns, size=self.grid_size, spans=self.spans)
        heights = density.contour_heights(self.columns, SHARES)
        contours: Any = contourpy.contour_generator(*grid)
        lines = [parts.joined(ring.T for ring in contours.lines(each)) for each in heights]
        return Contours(lines, _above(contours, heights[-1]))

    @cached_property
    def histogram(self) -> tuple[Array, Array]:
        """Its outline. Bins hold whole steps of rounded data, or their heights would alternate."""
        values = self.rows[self.visible, 0]
        distinct = np.unique(values)
        width = np.ptp(self.spans[0]) / np.clip(5 * len(values) ** (1 / 3), 10, 80)
        step = max(np.diff(distinct).min(initial=width), width / 1000)
        width = step * round(width / step)
        start = distinct[0] - step / 2
        counts = np.bincount(((values - start) / width).astype(int))
        heights = counts / np.isfinite(self.rows).sum() / width
        edges = start + width * np.arange(len(counts) + 1)
        return edges.repeat(2), np.pad(heights.repeat(2), 1)

    @cached_property
    def top(self) -> float:
        """The height of a one-column chart. It follows the data alone, so no slider moves it."""
        return 1.3 * float(self.histogram[1].max())

    def dots(self, rows: Array, style: Style, name: str, size: float, top: float = 0) -> Trace:
        y = np.full(len(rows), _RUG * (top or self.top)) if self.flat else rows[:, 1]
        return parts.dots(rows[:, 0], y, style, name, size=size) | {"cliponaxis": True}

    def backdrop(self) -> Trace:
        if self.flat:
            return parts.area(*self.histogram, _ROWS.colour, "Histogram", opacity=0.3)
        name = "Rows" if len(self.drawn) == self.visible.sum() else "Some of the rows"
        return self.dots(self.rows[self.drawn], _ROWS, name, 5)

    def figure(self, traces: list[Trace], description: str, *, chances: bool = False) -> Figure:
        """With `chances`, one column's chart shows probabilities in place of densities."""
        titles = [parts.literal(name, 48) for name in self.names]
        if not self.flat:
            upright = parts.axis(self.spans[1], titles[1])
        elif chances:
            upright = parts.axis((2 * _RUG, 1.05), "probability of each class")
        else:
            upright = parts.bare_axis((2 * _RUG * self.top, self.top), "density")
        across = parts.axis(self.spans[0], titles[0])
        margin = _MARGIN | ({"l": 28} if self.flat and not chances else {})
        return parts.figure(traces, description, xaxis=across, yaxis=upright, margin=margin)


def _span(values: Array, whole: bool) -> Interval:
    """All the values, unless a few far ones would squeeze the rest into a corner."""
    least, low, high, most = np.quantile(values, [0, 0.01, 0.99, 1]).tolist()
    if not whole and (reach := high - low):
        least = least if least > low - 2 * reach else low
        most = most if most < high + 2 * reach else high
    return padded((least, most), 0.12)


def thinned(rows: Any, most: int = _MOST_DOTS) -> Any:
    """A seeded selection: every nth row could fall in step with a pattern in the table."""
    if len(rows) <= most:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), most, replace=False))]


def _outline(shape: Outline, style: Style, name: str, *, inner: bool = True) -> Trace:
    x, y = shape if isinstance(shape, Curve) else parts.joined(shape.lines[0 if inner else -1 :])
    return parts.line(x, y, style, name)


def _above(contours: contourpy.ContourGenerator, floor: float) -> tuple[Array, Array]:
    """The outline of where the heights pass `floor`."""
    polygons: Any = contours.filled(floor, math.inf)
    rings: Any = (
        ring.T
        for points, starts in zip(*polygons, strict=True)
        for ring in np.split(points, starts[1:-1])
    )
    return parts.joined(rings)


def fits_chart(
    plane: Plane, fits: Sequence[tuple[str, Style, Outline]], chosen: str, description: str
) -> Figure:
    """Over a pair, the `chosen` fit has all its contours and the others their outermost."""
    traces = [plane.backdrop()]
    for name, style, shape in fits:
        if name == chosen and isinstance(shape, Contours):
            meaning = "inside the contours of the chosen fit"
            traces.insert(0, parts.shade(*shape.inside, style.colour, meaning, opacity=0.1))
        traces.append(_outline(shape, style._replace(width=2.5), name, inner=name == chosen))
    return plane.figure(traces, description)


def _setting(plane: Plane, shape: Outline, style: Style) -> list[Trace]:
    """The rows and the density that a use rests on."""
    outline = _outline(shape, Style(style.colour, width=2 if plane.flat else 1), "Density")
    return [plane.backdrop(), outline]


def outliers_chart(
    plane: Plane, shape: Outline, style: Style, flagged: Any, description: str
) -> Figure:
    """`flagged` are the places of rows, strangest first."""
    traces = _setting(plane, shape, style)
    shown = np.append(flagged[:100], thinned(flagged[100:], 200))
    traces.append(plane.dots(plane.rows[shown], _MARKED, "Flagged", 10))
    return plane.figure(traces, description)


def missing_chart(
    plane: Plane, shape: Outline, style: Style, result: Imputation, description: str
) -> Figure:
    traces = _setting(plane, shape, style)
    rows = thinned(np.flatnonzero(result.filled[:, plane.columns].any(axis=1)), 70)
    values, low, high = (
        each[np.ix_(rows, plane.columns)] for each in (result.values, result.low, result.high)
    )
    across = zip(low[:, 0], high[:, 0], values[:, 1], values[:, 1], strict=True)
    upright = zip(values[:, 0], values[:, 0], low[:, 1], high[:, 1], strict=True)
    name = f"{result.level:.0%} interval"
    traces.append(parts.line(*parts.segments([*across, *upright]), _MARKED._replace(width=1), name))
    traces.append(plane.dots(values, _MARKED, "Filled", 8))
    return plane.figure(traces, description)


def _groups(plane: Plane, codes: Any, names: Sequence[str], top: float = 0) -> list[Trace]:
    """The rows in their groups' colours. Nameless groups of one colour share a trace."""
    rows, codes = plane.rows[plane.drawn], codes[plane.drawn]
    groups: dict[tuple[Style, str], list[int]] = {}
    for code, name in enumerate(names):
        groups.setdefault((parts.group_style(code), parts.literal(name)), []).append(code)
    return [
        plane.dots(rows[(codes[:, None] == members).any(axis=1)], style, name, 7, top)
        for (style, name), members in groups.items()
    ]


def quantisation_chart(
    plane: Plane, shape: Outline, result: Quantization, description: str
) -> Figure:
    backdrop, outline = _setting(plane, shape, _ROWS)
    centers = result.centers[:, plane.columns]
    traces = [outline, *_groups(plane, result.labels, [""] * len(centers))]
    if plane.flat:
        stems = parts.segments((x, x, 0, plane.top) for x in centers[:, 0])
        traces = [backdrop, parts.line(*stems, LIKELIHOOD._replace(width=1.5)), *traces]
    traces.append(plane.dots(centers, LIKELIHOOD, "Representative points", 15))
    return plane.figure(traces, description)


def classes_chart(
    plane: Plane, regions: Regions, classes: Sequence[str], codes: Any, description: str
) -> Figure:
    """`codes` are the rows' places among `classes`."""
    traces = []
    logs = np.log(regions.probabilities.clip(1e-300))
    # Of a ratio's logarithm, unlike a probability, a coarse grid finds the border smoothly.
    leads = logs - np.sort(logs)[..., -2:].mean(axis=-1, keepdims=True)
    for code in range(len(classes)):
        style, x, lead = parts.group_style(code), regions.axes[0], leads[..., code]
        if plane.flat:
            contours = contourpy.contour_generator(x, [0, 1], [lead, lead])
            traces.append(parts.line(x, regions.probabilities[:, code], style))
        else:
            contours = contourpy.contour_generator(x, regions.axes[1], lead)
        meaning = "where the class of that colour is the most probable"
        traces.append(parts.shade(*_above(contours, 0), style.colour, meaning, opacity=0.14))
    traces += _groups(plane, codes, classes, top=1)
    return plane.figure(traces, description, chances=True)


def probed(figure: Figure, x: float, name: str) -> Figure:
    """The figure with one value marked on its x axis."""
    mark = parts.line([x, x], figure["layout"]["yaxis"]["range"], _MARKED, name)
    return figure | {"data": [*figure["data"], mark]}


def bandwidth_chart(
    bandwidths: Array, scores: Array, current: tuple[float, float], style: Style
) -> Figure:
    """The held-out score along the bandwidths, with the present one marked."""
    best = scores.max()
    depth = float(np.clip(best - scores.min(), 0.05, 1.5))
    x = np.log10(bandwidths)
    place = np.clip(math.log10(current[0]), x[0], x[-1])
    floor = best - depth
    mark = style._replace(symbol="triangle-down") if current[1] < floor else style  # off the scale
    ticks = np.outer(10.0 ** np.arange(math.floor(x[0]), x[-1]), [1, 3]).ravel()
    return parts.figure(
        [
            parts.line(x, scores, style._replace(width=2)),
            parts.dots([place], [max(current[1], floor)], mark),
        ],
        f"The kernel estimate's held-out score peaks near a bandwidth of "
        f"{plain(bandwidths[scores.argmax()], 2)}. The bandwidth is {plain(current[0], 3)}.",
        xaxis=parts.axis(
            (x[0], x[-1]), "bandwidth", tickvals=np.log10(ticks), ticktext=list(map(plain, ticks))
        ),
        yaxis=parts.axis((floor, best + depth / 8), "held out", nticks=4),
        margin=_MARGIN,
    )
