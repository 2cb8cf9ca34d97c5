"""Tables of many groups' posteriors at once, each a weighted sum over the nodes of a grid."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from estimation.inference.pooling.grid import Nodes
from estimation.inference.pooling.kind import Kind
from estimation.numerics import Array, Numbers

_DEPTH = 17.0
_POINTS = 16  # a mesh has a multiple of this many, so that groups can share a pass
_PARTS = 10  # of each cell, where the log density is interpolated
_CHUNK = 100_000  # numbers at a time, which stay in the processor's cache
_STENCIL = np.arange(-2.0, 4)
_INTERPOLATE = np.linalg.solve(
    np.vander(_STENCIL).T, np.vander(np.arange(_PARTS) / _PARTS, len(_STENCIL)).T
)


class Table(NamedTuple):
    """One posterior, at close points `x` of the unbounded scale."""

    x: Array
    heights: Array  # the log density of the parameter itself
    below: Array


class Tabulation:
    """The posteriors of groups whose data are `own_a` and `own_b`, at each of the `nodes`."""

    def __init__(self, kind: Kind, nodes: Nodes, own_a: Array, own_b: Array) -> None:
        self.kind, self.nodes = kind, nodes
        self.a = nodes.a + own_a[:, None] * nodes.dilutions
        self.b = nodes.b + own_b[:, None] * nodes.dilutions

    @cached_property
    def tables(self) -> list[Table]:
        return _tabulate(self.kind, self.nodes, self.a, self.b)


def _tabulate(kind: Kind, nodes: Nodes, a: Array, b: Array) -> list[Table]:
    peaks = kind.peak(a, b)
    middle, width, low, high, step = _meshes(kind, nodes, a, b, peaks)
    logs = kind.quick_log_density(a, b, middle[:, None]) + np.log(width[:, None])
    coefficients = np.stack([a, b, logs + np.log(nodes.weights)], axis=-1)
    counts = _POINTS * np.clip(np.ceil((high - low) / step / _POINTS), 2, 32).astype(int)
    tables: dict[int, Table] = {}
    cut = 0.8 * kind.span[1]
    for count in np.unique(counts):
        chosen = np.flatnonzero(counts == count)
        ends = middle[chosen, None], width[chosen, None], low[chosen, None], high[chosen, None]
        x, heights, below = _tables(kind, coefficients[chosen], *ends, count)
        # Where a table stops short of a tail, what lies beyond is added.
        for row in np.flatnonzero(np.maximum(-x[:, 0], x[:, -1]) > cut):
            first, last = (
                nodes.weights @ kind.below(a[chosen[row]], b[chosen[row]], end)
                if abs(end) > cut
                else share
                for end, share in ((x[row, 0], 0), (x[row, -1], 1))
            )
            below[row] = first + (last - first) * below[row]
        tables.update(zip(chosen.tolist(), map(Table, x, heights, below), strict=True))
    return [tables[index] for index in range(len(a))]


def _meshes(kind: Kind, nodes: Nodes, a: Array, b: Array, peaks: Array) -> Iterator[Array]:
    """For x = middle + width · sinh(u): those two, the ends of u, and the step that it needs."""
    weights = nodes.weights

    def by_row(values: Array) -> Array:
        return np.asarray(np.add.reduceat(values * weights, nodes.starts, axis=-1) / shares)

    shares = np.add.reduceat(weights, nodes.starts)
    places = np.clip(peaks, *kind.span)
    centres = places[:, nodes.middles]
    gaps = places - np.repeat(centres, np.diff(nodes.starts, append=len(weights)), axis=-1)
    widths = np.minimum(np.sqrt(by_row(kind.width(a, b) ** 2 + gaps**2)), kind.smooth)
    # A row with little weight can be drawn more roughly.
    widths *= 1 + 1e-3 * np.sqrt(shares.max() / shares)
    finest = np.arange(len(a)), widths.argmin(axis=1)
    middle, width = centres[finest], widths[finest]
    step = 0.3 * (widths / np.hypot(width[:, None], centres - middle[:, None])).min(axis=1)
    depths = _DEPTH + np.log(weights / weights.max())
    counted = depths > 2
    down, up = kind.reach(a[:, counted], b[:, counted], depths[counted])
    ends = (peaks[:, counted] - down).min(axis=1), (peaks[:, counted] + up).max(axis=1)
    low, high = np.arcsinh((np.clip(ends, *kind.span) - middle) / width)
    yield from (middle, width, low, high, np.minimum(step, 0.14))


def _tables(
    kind: Kind,
    coefficients: Array,
    middle: Array,
    width: Array,
    low: Array,
    high: Array,
    count: int,
) -> tuple[Array, Array, Array]:
    step = (high - low) / count
    terms = kind.terms(middle, width * np.sinh(low + step * np.arange(-2, count + 3)))
    basis = np.stack([*terms, np.ones_like(terms[0])], axis=1)
    sums = np.empty_like(terms[0])
    together = max(1, _CHUNK // (coefficients.shape[1] * count))
    for start in range(0, len(sums), together):
        part = slice(start, start + together)
        sums[part] = _sum_of_exponentials(coefficients[part] @ basis[part])
    logs = np.log(sums)
    fine = (sliding_window_view(logs, len(_STENCIL), axis=1) @ _INTERPOLATE).reshape(len(logs), -1)
    # Beside a cliff a polynomial overshoots.
    fine = np.minimum(fine, np.repeat(np.maximum(logs[:, 2:-3], logs[:, 3:-2]) + 0.1, _PARTS, 1))
    growth = np.exp(low + step * (np.arange(count * _PARTS) / _PARTS))
    x = middle + width / 2 * (growth - 1 / growth)
    masses = np.exp(fine) * (growth + 1 / growth)
    below = masses.cumsum(axis=1) - masses / 2
    below[:, 1:-1] -= (masses[:, 2:] - masses[:, :-2]) / 24  # the trapezoid rule's end correction
    below = np.maximum.accumulate(below - below[:, :1], axis=1)
    return x, fine - (kind.log_stretch(x) + np.log(width)), below / below[:, -1:]


def _sum_of_exponentials(logs: Array) -> Numbers:
    """Of densities in units of their own width, so single precision has the range that counts.

    It is several times quicker, and its error is a thousandth of the grid's.
    """
    # An exponential that underflows is many times slower than one that does not.
    single = np.maximum(logs, -80, out=logs).astype(np.float32)
    return np.ones(single.shape[1], np.float32) @ np.exp(single, out=single)
