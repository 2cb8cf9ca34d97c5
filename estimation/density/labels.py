"""Class labels, as numbers."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from estimation.density.shape import Indices, Mask
from estimation.errors import InputError
from estimation.formatting import counted

MOST_CLASSES = 50
UNLABELLED = -1


def read_labels(labels: ArrayLike, used: Mask) -> tuple[NDArray[Any], Indices]:
    """The classes of the `used` rows in order of first appearance, and each row's class."""
    given = _one_each(labels, len(used))
    classes = [label for label in dict.fromkeys(given[used]) if not _missing(label)]
    if not 2 <= len(classes) <= MOST_CLASSES:
        raise InputError(
            f"A classifier needs from 2 to {MOST_CLASSES} classes, but the labels have "
            f"{len(classes):,}."
        )
    codes = np.where(used, codes_of(given, classes, len(used)), UNLABELLED)
    alike = len({type(label) for label in classes}) == 1 and np.isscalar(classes[0])
    return np.array(classes) if alike else np.fromiter(classes, dtype=object), codes


def codes_of(labels: ArrayLike, classes: Iterable[Hashable], count: int) -> Indices:
    """The place among `classes` of each of `count` rows' labels."""
    code = {label: index for index, label in enumerate(classes)}
    places = (code.get(label, UNLABELLED) for label in _one_each(labels, count))
    return np.fromiter(places, np.intp, count)


def _one_each(labels: ArrayLike, count: int) -> NDArray[Any]:
    # As objects, or NumPy would turn a NaN among strings into the class "nan".
    given = np.asarray(labels, dtype=object)
    if given.shape != (count,):
        raise InputError(
            f"There must be one label for each of the {counted(count, 'row')}, "
            f"but the labels have shape {given.shape}."
        )
    try:
        set(given)
    except TypeError:
        raise InputError("Each label must be text or a number.") from None
    return given


def _missing(label: object) -> bool:
    # NaN differs from itself, and pandas' NA compares as neither true nor false.
    return label is None or (label == label) not in {True} or label == ""
