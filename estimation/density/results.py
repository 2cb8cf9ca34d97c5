"""What a density or a classifier gives back."""

from dataclasses import dataclass
from typing import NamedTuple

from estimation.density.frames import Points
from estimation.density.shape import Indices
from estimation.numerics import Array


class Curve(NamedTuple):
    """One column's marginal `density` at each `x`.

    >>> from estimation.density import fit_density
    >>> curve = fit_density([-1, 1], "gaussian").curve(size=3, span=(-1, 1))
    >>> curve.density.round(3).tolist()
    [0.242, 0.399, 0.242]
    """

    x: Array
    density: Array


class Surface(NamedTuple):
    """A pair of columns' marginal `density`, indexed [`y`, `x`] as contour plots expect.

    >>> from estimation.density import fit_density
    >>> fit_density([[1, 2], [2, 1], [4, 5]]).grid(size=20).density.shape
    (20, 20)
    """

    x: Array
    y: Array
    density: Array


class Component(NamedTuple):
    """One Gaussian of a fit: its `weight`, and the columns' `mean`, `sd` and `correlation`.

    >>> from estimation.density import fit_density
    >>> (only,) = fit_density([2, 6], "gaussian").components
    >>> only.mean.tolist(), only.sd.tolist()
    ([4.0], [2.0])
    """

    weight: float
    mean: Array
    sd: Array
    correlation: Array


@dataclass(frozen=True, eq=False)
class Imputation:
    """Points with their holes filled. Each table is an array or a DataFrame, as the points were.

    `values` holds the means, `low` and `high` the ends of the intervals at `level`, and `filled`
    is true where there was a hole. An observed value is its own interval.

    >>> from estimation.density import fit_density
    >>> result = fit_density([9, 10, 11], "gaussian").imputation([float("nan")])
    >>> [each.round(1).item() for each in (result.low, result.values, result.high)]
    [5.0, 10.0, 15.0]
    """

    values: Points
    low: Points
    high: Points
    filled: Points
    level: float


@dataclass(frozen=True, eq=False)
class Quantization:
    """A few points that stand in for many.

    `centers` has shape (k, d), or (k,) for flat points, and is ordered by the first column.
    `labels` gives each row's center. `error` is the share of the variance that is lost, averaged
    over the columns, and `column_errors` each column's root-mean-square error in its own units.

    >>> from estimation.density import fit_density
    >>> result = fit_density([1, 3, 11, 13]).quantize(2)
    >>> result.centers.round(6).tolist(), result.labels.tolist()
    ([2.0, 12.0], [0, 0, 1, 1])
    """

    centers: Array
    labels: Indices
    error: float
    column_errors: Array


class Regions(NamedTuple):
    """A classifier's decisions over one or two `axes`.

    `probabilities` is indexed [x, class] or [y, x, class]. `winners` holds the likeliest class's
    place among the classes, indexed [x] or [y, x].

    >>> from estimation.density import fit_classifier
    >>> fit_classifier([1, 2, 8, 9], list("aabb")).regions([0], size=4).winners.tolist()
    [0, 0, 1, 1]
    """

    axes: list[Array]
    probabilities: Array
    winners: Indices


class Validation(NamedTuple):
    """The `accuracy` on `tested` unseen rows, and the counts in `confusion`[true, predicted].

    >>> from estimation.density import fit_classifier
    >>> fit_classifier([1, 2, 3, 21, 22, 23], list("aaabbb")).cross_validate().confusion.tolist()
    [[3, 0], [0, 3]]
    """

    accuracy: float
    tested: int
    confusion: Indices
