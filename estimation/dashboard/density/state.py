"""The state of the Density page."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from estimation.dashboard.density.examples import EXAMPLES
from estimation.dashboard.density.methods import SLIDERS
from estimation.dashboard.importer.source import Source
from estimation.dashboard.widgets.entries import Entry

TABLE = "table"  # the tab that shows the file itself


@dataclass(frozen=True)
class Setup:
    """One table, and all that was chosen for it. What is None follows the page's suggestion."""

    source: Source | None = None  # None for an example
    size: int = 0  # of the file
    columns: tuple[str, ...] | None = None
    axes: tuple[str, ...] = ()
    method: str = "mixture"
    hide: str | None = None
    classes: str | None = None
    entries: Mapping[str, Entry] = field(
        default_factory=lambda: {key: Entry(start) for key, (_, start) in SLIDERS.items()}
    )


@dataclass(frozen=True)
class Desk:
    """Every table that has been opened, by its id. The last one is on show."""

    setups: Mapping[str, Setup] = field(default_factory=dict)
    tab: str = "fits"
    message: str = ""

    @property
    def current(self) -> str:
        return list(self.setups)[-1]

    @property
    def setup(self) -> Setup:
        return self.setups[self.current]

    def showing(self, key: str, setup: Setup | None = None) -> Self:
        """With another table on show: as it was left, unless `setup` says otherwise."""
        if setup is None:
            setup = self.setups.get(key) or Setup(
                columns=EXAMPLES[key].columns, method=self.setup.method
            )
        return replace(self, setups={**self.without(key).setups, key: setup}, message="")

    def without(self, key: str) -> Self:
        return replace(self, setups={k: each for k, each in self.setups.items() if k != key})

    def choosing(self, **choices: Any) -> Self:
        return self.showing(self.current, replace(self.setup, **choices))

    def entering(self, key: str, entry: Entry) -> Self:
        return self.choosing(entries={**self.setup.entries, key: entry})

    def saying(self, message: str) -> Self:
        return replace(self, message=message)
