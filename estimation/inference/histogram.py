"""A group's rows in bins, beside the numbers that a belief expects there."""

import math
from typing import NamedTuple

import numpy as np

from estimation.inference.update import Belief
from estimation.models import Model, Rows
from estimation.numerics import Array

_MOST_BINS = 40
_MOST_SIZES = 64  # more distinct trials or exposures are stood for by this many


class Histogram(NamedTuple):
    """The first and last bins also hold all that lies beyond their outer `edges`."""

    edges: Array
    observed: Array
    expected: Array


def histogram(data: Model, rows: Rows, belief: Belief) -> Histogram:
    """Rows with their own trials or exposure are binned by their value for one of those."""
    edges = _edges(rows)
    inner = edges[1:-1]
    places = np.searchsorted(inner, rows.scaled)
    observed = np.bincount(places, rows.times * rows.column("event"), len(edges) - 1).astype(float)
    if not rows.column("event").all():
        # A wait that was cut short could have ended only in the time that it was watched.
        watched = [rows.total(np.minimum(rows.value, edge)) for edge in (0, *inner, math.inf)]
        return Histogram(edges, observed, np.diff(watched) * getattr(belief, "mean", math.nan))
    sizes, times = _sizes(rows)
    below = times @ data.row_cdf(np.outer(sizes, inner), sizes[:, None], belief)
    return Histogram(edges, observed, np.diff([0, *below, rows.size]).clip(0))


def _edges(rows: Rows) -> Array:
    values = rows.scaled
    low, high = _quantiles(values, rows, [0.01, 0.99])
    reach = high - low or math.inf
    # A few far rows are shown in their place only if that leaves room for the rest.
    low = values.min() if values.min() >= low - reach else low
    high = values.max() if values.max() <= high + reach else high
    width = (high - low or abs(high) or 1) / min(max(3 * math.sqrt(rows.size), 6), _MOST_BINS)
    # Counts and rounded measurements lie on a grid, and bins that ignore it come out as a comb.
    distinct = np.unique(values[:: len(values) // 5000 + 1])
    step = float(np.diff(distinct).min()) if len(distinct) > 1 else width
    steps = np.diff(distinct) / step
    if high > low and not np.allclose(steps, np.rint(steps), rtol=0, atol=1e-3):
        return np.linspace(low, high, math.ceil((high - low) / width * (1 - 1e-9)) + 1, dtype=float)
    width = step * math.ceil(width / step)
    return np.asarray(np.arange((high - low + step / 2) // width + 2) * width + (low - step / 2))


def _sizes(rows: Rows) -> tuple[Array, Array]:
    """The rows' trials or exposures, and how many rows each stands for."""
    if rows.sizes is None:
        return np.ones(1), np.array([rows.size], dtype=float)
    sizes, places = np.unique(rows.sizes, return_inverse=True)
    times = np.bincount(places, rows.times).astype(float)
    if len(sizes) <= _MOST_SIZES:
        return sizes, times
    shares = (np.arange(_MOST_SIZES) + 0.5) / _MOST_SIZES
    return _quantiles(rows.sizes, rows, shares), np.full(_MOST_SIZES, rows.size / _MOST_SIZES)


def _quantiles(column: Array, rows: Rows, shares: Array | list[float]) -> Array:
    return np.asarray(np.quantile(column, shares, method="inverted_cdf", weights=rows.count))
