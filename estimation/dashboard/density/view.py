"""What a tab of the Density page must be."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from estimation.charts.density import Plane
from estimation.charts.parts import Figure
from estimation.dashboard import widgets
from estimation.dashboard.density.methods import Method
from estimation.dashboard.density.study import Study
from estimation.dashboard.runtime.elements import Child, Element
from estimation.dashboard.widgets.entries import Context, Entry

MOST_LISTED = 50  # rows of a table on the page; the CSV has all


class Finding(NamedTuple):
    sentence: str
    plane: Plane
    figure: Figure
    aside: Child
    notes: Sequence[str]


class View(ABC):
    title: ClassVar[str]
    purpose: ClassVar[str]
    fewest_columns: ClassVar[int] = 1
    picks: ClassVar[tuple[str, ...]] = ()  # the keys of `picked`

    def __init__(self) -> None:
        # Both go into the link, under their keys.
        self.entries: dict[str, Entry] = {}
        self.picked: dict[str, str] = {}  # names of columns

    def suggest(self, study: Study, example: bool) -> None:  # noqa: B027
        """Make the choices that the user has not."""

    def controls(self, study: Study) -> Child:
        return [entry.control(name, Context()) for name, entry in self.entries.items()]

    @abstractmethod
    def find(self, study: Study, method: Method) -> Finding: ...

    @abstractmethod
    def new_columns(self, study: Study, method: Method) -> Mapping[str, Iterable[Any]]:
        """What the download adds to the user's table."""


def column_picker(
    name: str,
    label: str,
    columns: Sequence[str],
    chosen: str,
    choose: Callable[[str], object],
    nothing: str = "",
) -> Element:
    """`nothing` names the choice of no column, if that is one."""
    options = ({"": nothing} if nothing else {}) | {column: column for column in columns}
    chosen = chosen if chosen in options else ""
    return widgets.labelled(label, widgets.select(name, label, options, chosen, choose))
