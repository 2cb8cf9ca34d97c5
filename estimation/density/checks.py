"""Users' arguments, checked."""

from numbers import Integral, Real

import numpy as np

from estimation.density.frames import Points, unwrapped
from estimation.errors import InputError, quoted
from estimation.formatting import plain
from estimation.numerics import Array

LARGEST = 1e150


def numbers(points: Points) -> Array:
    """An array of at most two dimensions in which every value is finite or NaN."""
    points = unwrapped(points)
    try:
        if np.iscomplexobj(points):
            raise TypeError
        values = np.asarray(points, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise InputError("The points must be real numbers, in rows of equal length.") from None
    if values.ndim > 2:
        raise InputError(f"The points must have shape (n,) or (n, d), not {values.shape}.")
    too_large = np.atleast_1d((values > LARGEST) | (values < -LARGEST))
    if too_large.any():
        raise InputError(
            f"Row {np.argwhere(too_large)[0, 0] + 1:,} holds a value that is infinite, or beyond "
            f"±{plain(LARGEST)}. Correct it or mark it as missing."
        )
    return values


def within(name: str, value: object, low: float, high: float) -> float:
    if isinstance(value, Real) and low <= value <= high:  # type: ignore[operator]
        return float(value)
    raise InputError(
        f"{name} must be a number from {plain(low)} to {plain(high)}, not {quoted(value)}."
    )


def level(value: object) -> float:
    return within("The level", value, 0.01, 0.999999)


def whole(name: str, value: object, low: int, high: int) -> int:
    if isinstance(value, Integral) and low <= int(value) <= high:
        return int(value)
    raise InputError(f"{name} must be a whole number from {low} to {high:,}, not {quoted(value)}.")
