"""What every fitted density can do. All values are in standard units, and NaN is missing."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from estimation.density.progress import Progress
from estimation.numerics import Array

Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]

LOG_TAU = float(np.log(2 * np.pi))


class Conditional(NamedTuple):
    """Missing cells, each a mixture of Student's t given the rest of its row.

    The last four are (cells, components), or broadcast to it.
    """

    rows: Indices
    columns: Indices
    weights: Array
    means: Array
    scales: Array
    freedom: Array


class Shape(Protocol):
    def logpdf(self, rows: Array) -> Array:
        """The log density of the values that each row has."""

    def left_out(self, rows: Array, progress: Progress) -> Array:
        """The log density of each fitted row under a fit without it.

        A missing value counts as a typical one, so that rows with and without holes compare.
        """

    def marginal(self, columns: Sequence[int]) -> "Shape": ...

    def conditionals(self, rows: Array, information: Array) -> Iterator[Conditional]:
        """`information` is the share of the fitted rows that tell of each column."""


def predictive(count: Array, known: int, distances: Array) -> tuple[Array, Array]:
    """The factor on a fitted variance that allows for the fit's error, and the degrees of freedom.

    This is the prediction interval of a regression on `known` columns of `count` rows, for a row
    at the squared Mahalanobis `distances` from their mean.
    """
    count = np.maximum(count, known + 2)
    freedom = count - known - 1
    return (count + 1 + distances) / freedom, freedom


def log_sum(terms: Array, axis: int) -> Array:
    """log Σ exp. Works in place, for speed: `terms` is left proportional to the exponentials."""
    largest = terms.max(axis=axis, keepdims=True)
    terms -= largest
    # Exponentials that underflow are slow, and these terms are lost in the sum anyway.
    np.exp(np.maximum(terms, -100, out=terms), out=terms)
    total: Array = np.log(terms.sum(axis=axis)) + largest.squeeze(axis)
    return total


def batches(count: int, cost: int, fewest: int = 8) -> Iterator[slice]:
    """Runs of `count` items, short enough that `cost` numbers for each stay in the cache."""
    size = max(2**16 // cost, fewest)
    return (slice(start, min(start + size, count)) for start in range(0, count, size))
