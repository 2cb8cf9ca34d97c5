"""A step that plays a variational search, iteration by iteration."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Self

from estimation.dashboard import widgets
from estimation.dashboard.lessons.lesson import (
    Put,
    ScenarioStep,
    Slider,
)
from estimation.dashboard.runtime.elements import Beat, Child, element
from estimation.dashboard.widgets.entries import Entry
from estimation.inference.variational import (
    Approximation,
)

_BEAT = 350  # milliseconds an iteration
_FIRST = Entry(0)


@dataclass(frozen=True)
class Replayed(ScenarioStep):
    """A search that plays once the guess is in. Moving the slider shows where the new one ends."""

    iteration: Entry | None = _FIRST  # None is the last
    playing: bool = True

    @abstractmethod
    def search(self) -> Approximation[Any]: ...

    @property
    def approximation(self) -> Any:
        return _searched(type(self), self[self.sliders[0]])

    @cached_property
    def path(self) -> list[Any]:
        """Each q in turn, but for the last iterations, which change nothing that can be seen."""
        first, *between, last = self.approximation.iterations
        return [first.q, *(each.q for each in between if each.elbo < last.elbo - 1e-4), last.q]

    @property
    def q(self) -> Any:
        return self.path[self.iteration.value if self.iteration else -1]

    def moved(self, slider: Slider, entry: Entry) -> Self:
        moved = super().moved(slider, entry)
        return replace(moved, iteration=None, playing=False) if self.revealed else moved

    def controls(self, put: Put) -> Child:
        if not self.revealed:
            return super().controls(put)
        end = len(self.path) - 1
        entry = self.iteration or Entry(end)

        def go(to: Entry, playing: bool = False) -> object:
            return put(replace(self, iteration=to, playing=playing and to.value < end))

        play = widgets.button(
            "replay",
            "Pause" if self.playing else "Replay",
            lambda: go(Entry(entry.value % end), not self.playing),
        )
        place = Slider("iteration", "Iteration", end, 0, end, "yours", whole=True)
        beat = Beat("beat", lambda _: go(Entry(entry.value + 1), playing=True))
        timer = element("span", name=beat, data_every=_BEAT) if self.playing else None
        return [super().controls(put), element(".player", play, place.control(entry, go), timer)]


@lru_cache(maxsize=160)
def _searched(kind: type[Replayed], value: float) -> Approximation[Any]:
    return kind({kind.sliders[0].path: Entry(value)}).search()
