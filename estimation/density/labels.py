"""Class labels, as numbers."""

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
    # As objects, or NumPy would turn a NaN among strings into the class "nan".
    given = np.asarray(labels, dtype=object)
    if given.shape != used.shape:
        raise InputError(
            f"There must be one label for each of the {counted(len(used), 'row')}, "
            f"but the labels have shape {given.shape}."
        )
    try:
        distinct = dict.fromkeys(given[used])
    except TypeError:
        raise InputError("Each label must be text or a number.") from None
    classes = [label for label in distinct if not _missing(label)]
    if not 2 <= len(classes) <= MOST_CLASSES:
        raise InputError(
            f"A classifier needs from 2 to {MOST_CLASSES} classes, but the labels have "
            f"{len(classes):,}."
        )
    code = {label: index for index, label in enumerate(classes)}
    codes = np.full(len(used), UNLABELLED)
    codes[used] = [code.get(label, UNLABELLED) for label in given[used]]
    alike = len({type(label) for label in classes}) == 1 and np.isscalar(classes[0])
    return np.array(classes) if alike else np.fromiter(classes, dtype=object), codes


def _missing(label: object) -> bool:
    # NaN differs from itself, and pandas' NA compares as neither true nor false.
    return label is None or (label == label) not in {True} or label == ""
