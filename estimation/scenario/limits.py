"""Limits on all groups together. Each is where an analysis comes to take a second or two."""

from collections.abc import Iterable
from typing import Any

from estimation.distributions import Discrete, Flat, Jeffreys, Mixture
from estimation.errors import InputError
from estimation.models import Model

MAX_GROUPS = 200
MOST_CATEGORIES = 20_000
MOST_VALUES = 400_000
MOST_COMPONENTS = 1_000
_INTEGRATED = 4  # what a component that is not conjugate counts for


def check_total_size(groups: Iterable[tuple[Model, Any]]) -> None:
    """Refuse groups, each with its stated prior, that are too much to analyse at once."""
    categories = values = components = 0
    for data, prior in groups:
        categories += len(data.parameters)
        if isinstance(prior, Discrete):
            values += len(prior.values)
        elif isinstance(prior, Mixture):
            closed = data.conjugate, Flat, Jeffreys
            components += sum(
                1 if isinstance(part, closed) else _INTEGRATED for part in prior.components
            )
    counting = f", where one that is not conjugate counts as {_INTEGRATED}"
    for total, most, what, how in (
        (categories, MOST_CATEGORIES, "categories", ""),
        (values, MOST_VALUES, "discrete values", ""),
        (components, MOST_COMPONENTS, "mixture components", counting),
    ):
        if total > most:
            message = f"Groups times {what} can be at most {most:,}{how}. Here it is {total:,}."
            raise InputError(message, "groups")
