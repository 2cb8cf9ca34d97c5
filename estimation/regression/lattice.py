"""The trapezoid rule in a few dimensions, on boxes that grow to hold a smooth integrand."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from estimation.numerics import Array, Numbers


class Precision(NamedTuple):
    negligible: float  # the share of the integral that a face of a box may hold
    ripple: float  # the integrand's Fourier coefficient at a period of three steps
    stride: float  # the first step, in widths of the peak
    settled: float  # a Newton step of this many widths leaves an error of about its square


FINE = Precision(1e-10, 0.02, 0.6, 1e-5)
SPARSE = Precision(1e-8, 0.06, 0.8, 1e-4)  # to about six digits, where three dimensions are dear
DRAFT = Precision(2e-4, 0.35, 1.3, 0.03)  # to about a thousandth, which is enough to draw
_MOST_NODES = 2_000_000


def cover(
    log_integrand: Callable[..., Numbers],
    starts: Iterable[tuple[Array, Array]],
    precision: Precision,
) -> tuple[Array, Array]:
    """Nodes, a row each, and the log of each one's part of the integral.

    `starts` gives the place and the widths of every peak, roughly.
    """
    boxes: list[tuple[Array, Array]] = []

    def is_new(nodes: Array) -> Numbers:
        new = np.ones(len(nodes), bool)
        for old, _ in boxes:
            new &= ((nodes < old[0]) | (nodes > old[-1])).any(axis=1)
        return new

    for place, widths in starts:
        if is_new(place[None])[0]:
            nodes, logs = _box(log_integrand, place, widths * precision.stride, precision)
            boxes.append((nodes, np.where(is_new(nodes), logs, -np.inf)))
    nodes, logs = map(np.concatenate, zip(*boxes, strict=True))
    order = np.argsort(logs)
    masses = np.exp(logs[order] - logs.max()).cumsum()
    kept = order[masses > 5 * precision.negligible * masses[-1]]
    return nodes[kept], logs[kept]


def _box(
    log_integrand: Callable[..., Numbers], place: Array, steps: Array, precision: Precision
) -> tuple[Array, Array]:
    reach = int(1.5 * math.sqrt(-2 * math.log(precision.negligible)) / precision.stride)
    axes = list(place[:, None] + steps[:, None] * np.arange(-reach, reach + 1))
    for rounds_left in reversed(range(60)):
        logs = log_integrand(*np.ix_(*axes))
        weights = np.exp(logs - logs.max())
        weights /= weights.sum()
        better = [
            _improved(axis, np.moveaxis(weights, index, 0).reshape(len(axis), -1).sum(1), precision)
            for index, axis in enumerate(axes)
        ]
        settled = all(new is old for new, old in zip(better, axes, strict=True))
        if settled or not rounds_left or math.prod(map(len, better)) > _MOST_NODES:
            break
        axes = better
    nodes = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, len(axes))
    return nodes, logs.ravel() + sum(math.log(np.ptp(axis) / (len(axis) - 1)) for axis in axes)


def _improved(axis: Array, masses: Array, precision: Precision) -> Array:
    """The axis lengthened if mass lies at an end, or else divided if it is too coarse."""
    size = len(axis)
    first, last = np.flatnonzero(masses > precision.negligible)[[0, -1]]
    step = (axis[-1] - axis[0]) / (size - 1)
    if first == 0 or last == size - 1:
        before, after = size // 2 * (first == 0), size // 2 * (last == size - 1)
        return np.asarray(axis[0] + step * np.arange(-before, size + after))
    if abs(masses @ np.exp(2j * math.pi / 3 * np.arange(size))) > precision.ripple:
        return np.asarray(axis[0] + step * np.arange(first - 1, last + 1.7, 0.7))
    return axis
