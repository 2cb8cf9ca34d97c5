"""The categories of a draft. Counts and priors follow them by their ids."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import count
from typing import NamedTuple, Self

from estimation.errors import InputError
from estimation.tables.pasted import write_labels

_MOST_COMPARED = 50  # beyond this many edited names, their places alone decide


class Category(NamedTuple):
    id: int
    label: str
    pasted: bool = False  # it came in with observations, and goes with them


@dataclass(frozen=True)
class Categories:
    """Empty for a model that has none."""

    members: tuple[Category, ...] = ()
    typed: str | None = None
    problem: str = ""

    @classmethod
    def of(cls, labels: Sequence[str]) -> Self:
        return cls(tuple(Category(*each) for each in enumerate(labels)))

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(each.label for each in self.members)

    @property
    def declared(self) -> list[str]:
        return [each.label for each in self.members if not each.pasted]

    @property
    def text(self) -> str:
        return write_labels(self.labels) if self.typed is None else self.typed

    def places_in(self, earlier: "Categories") -> list[int | None]:
        places = {each.id: place for place, each in enumerate(earlier.members)}
        return [places.get(each.id) for each in self.members]

    def retyped(self, labels: Sequence[str], typed: str) -> Self:
        """A name is an old category's if it is the same, is much alike, or stands in its place."""
        ids = {each.label: each.id for each in self.members}
        gone = {label: ids[label] for label in ids.keys() - set(labels)}
        for label in labels if len(gone) <= _MOST_COMPARED else ():
            if label not in ids and (alike := get_close_matches(label, gone, 1, 0.75)):
                ids[label] = gone.pop(alike[0])
        order = [each.id for each in self.members]
        after = dict(zip([None, *order], order, strict=False))
        free, fresh = set(gone.values()), count(max(order) + 1)
        members: list[Category] = []
        for label in labels:
            in_place = after.get(members[-1].id if members else None, -1)
            if label not in ids:
                ids[label] = in_place if in_place in free else next(fresh)
                free.discard(ids[label])
            members.append(Category(ids[label], label))
        return replace(self, members=tuple(members), typed=typed, problem="")

    def holding(self, names: Sequence[str], used: Collection[str]) -> "Categories":
        """Grown to hold pasted `names`. If all are new, they replace those not `used`."""
        kept = [each for each in self.members if each.label in used or not each.pasted]
        if not used and not set(names) & set(self.declared):
            kept = []
        known = {each.label: each for each in self.members}
        fresh = count(max(each.id for each in self.members) + 1)
        staying = {each.label for each in kept}
        new = [name for name in dict.fromkeys(names) if name not in staying]
        if not kept and all(name.isdecimal() and len(name) < 10 for name in new):
            new.sort(key=int)
        if len(kept) + len(new) < 2:
            raise InputError("There must be at least two different categories.")
        added = (known.get(name) or Category(next(fresh), name, pasted=True) for name in new)
        return Categories((*kept, *added))
