"""What the links in a tab's history stand for, which can be more than a link holds."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from estimation import links
from estimation.scenario import Scenario

if TYPE_CHECKING:
    from estimation.dashboard.importer.columns import Intake

_MOST_LINKS = 30
_MOST_DATA_SETS = 2  # files, and long lists of values
_LONG = 10_000


class Origin(NamedTuple):
    """The file that a scenario's data were read from."""

    intake: Intake
    column: str | None
    account: str


@dataclass(frozen=True)
class Snapshot:
    scenario: Scenario
    private: bool = False  # from a file: single values stay out of the link
    origin: Origin | None = None

    @cached_property
    def link(self) -> str | None:
        return links.encode(self.scenario, values=not self.private)

    @property
    def data_set(self) -> tuple[int, ...]:
        """Identifies the large things that this keeps in memory. Empty if there are none."""
        held = [id(self.origin)] if self.origin else []
        if self.scenario.values_held > _LONG:
            held += [id(group.data.values) for group in self.scenario.groups]
        return tuple(held)


class History:
    def __init__(self) -> None:
        self._snapshots: dict[str, Snapshot] = {}

    def recall(self, link: str) -> Snapshot:
        return self._snapshots.get(link) or Snapshot(links.decode(link))

    def remember(self, link: str, snapshot: Snapshot) -> None:
        self._snapshots.pop(link, None)
        self._snapshots[link] = snapshot
        newest_first = [(key, each, each.data_set) for key, each in self._snapshots.items()][::-1]
        recent = list(dict.fromkeys(held for *_, held in newest_first if held))[:_MOST_DATA_SETS]
        kept = [(key, each) for key, each, held in newest_first if not held or held in recent]
        self._snapshots = dict(kept[:_MOST_LINKS][::-1])
