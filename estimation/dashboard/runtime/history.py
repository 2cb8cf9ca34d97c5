"""A page's states over time. Undo, Redo and the browser's Back all come from it."""

from collections.abc import Sequence, Sized
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from estimation.dashboard.runtime.page import Address, Page

_MOST_STEPS = 100
_LONG = 100
_MOST_BULK = 4_000_000  # numbers and characters that only earlier states hold


class Moment(NamedTuple):
    state: Any
    address: Address
    bulk: tuple[Sized, ...]  # the long arrays and texts in the state

    @classmethod
    def of(cls, page: Page[Any], state: Any) -> "Moment":
        bulk = tuple(each for each in page.bulk(state) if len(each) >= _LONG)
        return cls(state, page.address(state), bulk)

    def without_results(self) -> "Moment":
        """A copy of a dataclass has none of what the original has cached."""
        return self._replace(state=replace(self.state))


@dataclass(frozen=True)
class History:
    page: Page[Any]
    present: Moment
    past: tuple[Moment, ...] = ()  # the nearest first, as in `future`
    future: tuple[Moment, ...] = ()

    @classmethod
    def starting(cls, page: Page[Any], state: Any) -> Self:
        return cls(page, Moment.of(page, state))

    def then(self, state: Any) -> Self:
        if state is self.present.state:
            return self
        past = (self.present.without_results(), *self.past[: _MOST_STEPS - 1])
        moment = Moment.of(self.page, state)
        return replace(self, present=moment, past=past[: self._affordable(moment, past)], future=())

    def undone(self) -> Self:
        future = (self.present.without_results(), *self.future)
        return replace(self, present=self.past[0], past=self.past[1:], future=future)

    def redone(self) -> Self:
        past = (self.present.without_results(), *self.past)
        return replace(self, present=self.future[0], past=past, future=self.future[1:])

    @property
    def _moments(self) -> tuple[Moment, ...]:
        return self.present, *self.past, *self.future

    @property
    def states(self) -> list[Any]:
        """All of them, without what they have cached."""
        return [each.without_results().state for each in self._moments]

    def holding(self, states: Sequence[Any] | None) -> Self:
        """The same steps with other `states`. With None, only their addresses are left."""
        moments = [
            Moment.of(self.page, states[place]) if states else Moment(None, each.address, ())
            for place, each in enumerate(self._moments)
        ]
        turn = 1 + len(self.past)
        return replace(
            self, present=moments[0], past=tuple(moments[1:turn]), future=tuple(moments[turn:])
        )

    def recall(self, address: Address) -> Any:
        """The nearest state that had this address, which can be more than the address holds."""
        moments = (self.present, *self.future, *self.past)
        return next((replace(each.state) for each in moments if each.address == address), None)

    def _affordable(self, present: Moment, past: tuple[Moment, ...]) -> int:
        """How many steps to keep. The last one always is."""
        seen, total = set(map(id, present.bulk)), 0
        for steps, moment in enumerate(past):
            for held in moment.bulk:
                total += 0 if id(held) in seen else len(held)
                seen.add(id(held))
            if steps and total > _MOST_BULK:
                return steps
        return len(past)
