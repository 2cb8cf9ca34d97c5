"""pandas objects in and out, without loading pandas for those who do not use it."""

import sys
from collections.abc import Hashable, Sequence
from typing import Any, TypeAlias

import numpy as np

from estimation.errors import InputError, quoted

Points: TypeAlias = Any  # an array, nested lists, a DataFrame or a Series


def is_pandas(points: Points) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(points, pandas.DataFrame | pandas.Series)


def labels_of(points: Points) -> tuple[Hashable, ...]:
    """A DataFrame's column labels, or a Series' name. Anything else has none."""
    if not is_pandas(points):
        return ()
    if points.ndim == 1:
        return () if points.name is None else (points.name,)
    if points.columns.has_duplicates:
        twice = points.columns[points.columns.duplicated()][0]
        raise InputError(f"Two columns are called {quoted(twice)}. Rename one.")
    return tuple(points.columns)


def matched(points: Points, labels: Sequence[Hashable]) -> Points:
    """The fitted columns of a DataFrame, or of a Series that is one row, in the fit's order."""
    if not _by_name(points, labels):
        return points
    present = labels_of(points) if points.ndim == 2 else points.index
    if absent := [label for label in labels if label not in present]:
        raise InputError(f"The fit has a column {quoted(absent[0])}, which these points lack.")
    return points[list(labels)]


def unwrapped(points: Points) -> Points:
    """pandas' numbers as an array, with NaN for each of its marks for a missing value."""
    if not is_pandas(points):
        return points
    columns = []
    for label, column in points.items() if points.ndim == 2 else [(points.name, points)]:
        try:
            if column.dtype.kind in "cmM":
                raise TypeError
            columns.append(column.to_numpy(float, na_value=np.nan))
        except (TypeError, ValueError):
            raise InputError(
                f"Column {quoted(label)} does not hold real numbers. Leave it out."
            ) from None
    return np.transpose(columns).reshape(points.shape)


def like(points: Points, values: Any, labels: Sequence[Hashable]) -> Points:
    """`values` in place of the fitted columns of `points`, if those came from pandas."""
    if not is_pandas(points):
        return values
    fitted = matched(points, labels)
    result = type(points)(values, *fitted.axes)
    if points.ndim == 1:
        result.name = points.name
    order = [label for label in points.axes[-1] if label in labels]
    return result[order] if _by_name(points, labels) else result


def by_row(points: Points, values: Any, columns: Any) -> Points:
    """A table of results for each row, under a DataFrame's index if the points had one."""
    if is_pandas(points) and len(points) == len(values):
        return sys.modules["pandas"].DataFrame(values, points.index, columns)
    return values


def _by_name(points: Points, labels: Sequence[Hashable]) -> bool:
    return bool(labels) and is_pandas(points) and (points.ndim == 2 or len(labels) > 1)
