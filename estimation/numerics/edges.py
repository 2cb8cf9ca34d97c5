"""Where to cut the line so that each piece of a density is smooth and of one scale.

A double cannot tell 1 − 10^-20 from 1, or 10^9 + 10^-9 from 10^9, yet a posterior can live
there. So a point is an origin plus a small offset, and functions take the two apart. Edges store
the pair as the real and imaginary part of a complex number, which NumPy sorts in that order.
"""

import bisect
import math
from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from estimation.numerics import Array, Interval, Numbers

Edges: TypeAlias = NDArray[np.complex128]
LogDensity: TypeAlias = Callable[[Numbers, Numbers], Numbers]  # of an offset and an origin

# Nearer to an end than this, a density is a pure power of the distance.
SLIVER = 2.0**-333

_OUTWARD = np.concatenate([[2.0, 4, 6, 8.5, 12, 18], 32 * 3.0 ** np.arange(210)])
_RUNGS = np.concatenate([-_OUTWARD[::-1], [0], _OUTWARD])
_GRID = np.exp2(np.floor(np.log2(np.gradient(_RUNGS) / 2)))
_INWARD = np.exp2(np.arange(-333.0, 333, 3))
_NEGLIGIBLE = math.log(1e-18)


def points(origin: Numbers, offset: Numbers = 0.0) -> Edges:
    """Each origin + offset as the nearest double and what that leaves over."""
    rounded = origin + offset
    taken = rounded - origin
    return np.atleast_1d(rounded + 1j * ((origin - (rounded - taken)) + (offset - taken)))


def distinct(parts: Iterable[Numbers]) -> Edges:
    """The points of all `parts`, in order. Merging sorted runs is far quicker than `np.unique`."""
    every = np.sort(np.concatenate([*parts]), kind="stable")
    first = np.ones(len(every), dtype=bool)
    first[1:] = every[1:] != every[:-1]
    found: Edges = every[first]
    return found


def distance(start: Numbers, end: Numbers) -> Numbers:
    difference = end - start
    return difference.real + difference.imag


def step(x: Numbers, origin: Numbers, base: complex) -> Numbers:
    """From `base` to the point `origin + x`."""
    return ((origin - base.real) + x) - base.imag


def ladder(center: complex, width: float, rungs: int = len(_OUTWARD)) -> Edges:
    """Points evenly spaced near a peak, and ever wider apart along its tails.

    They sit on binary grids, so that similar peaks share them and 200 cost little more than one.
    """
    width = max(width, abs(center.imag) * 1e-15)  # or all would round to one point
    chosen = slice(len(_OUTWARD) - rungs, len(_OUTWARD) + rungs + 1)
    grid = _GRID[chosen] * 2.0 ** math.floor(math.log2(width))
    excess = np.fmod(center.real, grid)
    offsets = np.rint((excess + (center.imag + _RUNGS[chosen] * width)) / grid) * grid
    return points(center.real - excess, offsets)


def gamma_ladder(center: float, width: float, shape: float, support: Interval) -> Edges:
    """A ladder over all but 10^-18 of a density whose tails are no heavier than a gamma's."""
    reach = 9.2 + 42 / math.sqrt(shape)  # Bernstein's bound, in standard deviations
    rungs = ladder(center, width, bisect.bisect(_OUTWARD, reach, hi=10) + 1)
    low, high = support
    first, last = rungs.searchsorted(low, "right"), rungs.searchsorted(high)
    rungs[:first], rungs[last:] = low, high
    return rungs[max(first - 1, 0) : last + 1]


def toward_end(end: float, side: int, reach: float) -> Edges:
    """Points that close in on an end from `side` (1 is above it), starting `reach` away."""
    return points(end, side * _INWARD[: np.searchsorted(_INWARD, reach)])


def within(support: Interval, parts: Iterable[Edges]) -> Edges:
    """The points inside `support`, in order, with its finite ends."""
    ends = [complex(end) for end in support if math.isfinite(end)]
    edges = distinct([*parts, ends])
    return edges[(edges >= support[0]) & (edges <= support[1])]


def trim(edges: Edges, log_density: LogDensity, center: float, width: float) -> Edges:
    """Drop the edges far from anything that adds to the mass, the mean or the variance."""
    heights = log_density(edges.imag, edges.real)
    reach = np.log1p(np.abs(edges.real - center) / width)
    gaps = np.log(distance(edges[:-1], edges[1:]))
    matters = np.maximum(heights[:-1], heights[1:]) + gaps + 2 * reach[1:] > _NEGLIGIBLE
    keep = np.zeros(len(edges), dtype=bool)
    keep[:-1] = matters
    keep[1:] |= matters
    return edges[keep] if keep.any() else edges


def merged(parts: Sequence[Edges], corners: Sequence[float]) -> Edges:
    """Edges about as fine everywhere as the finest of `parts` there, with all the `corners`."""
    every = distinct(parts)
    if len(every) < 100:
        return every
    widths, shares = distance(every[:-1], every[1:]), np.zeros(len(every) - 1)
    for part in parts:
        places = np.searchsorted(every, part)
        own = np.repeat(distance(part[:-1], part[1:]), np.diff(places))
        covered = slice(places[0], places[-1])
        shares[covered] = np.maximum(shares[covered], widths[covered] / own)
    whole = (shares > 0.99) | (shares == 0)
    keep = np.isin(every, corners)
    keep[1:] |= whole | (np.diff(np.floor(1.5 * shares.cumsum()), prepend=0) > 0)
    keep[:-1] |= whole
    keep[[0, -1]] = True
    return every[keep]


def subdivide(x: Array, parts: int) -> Array:
    """`x` with each gap cut into equal parts."""
    inner = x[:-1, None] + np.diff(x)[:, None] * (np.arange(parts) / parts)
    return np.unique(np.append(inner, x[-1]))
