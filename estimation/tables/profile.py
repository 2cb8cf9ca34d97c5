"""What kind of cells a whole column holds. A few stray cells do not change its kind."""

from dataclasses import dataclass

import numpy as np

from estimation.tables import arrays, cells
from estimation.tables.grid import Texts
from estimation.tables.layout import Layout
from estimation.tables.names import Hint, hints

_FEW, _MANY = 50, 10_000  # labels


@dataclass(frozen=True)
class Profile:
    name: str
    hints: frozenset[Hint]
    present: int  # cells that are not missing; the next four count some of those
    numbers: int
    counts: int
    outcomes: int
    dates: int
    distinct: int  # past ten thousand, it can be too high
    labels: tuple[str, ...]  # the commonest first; none where there are many
    main_labels: tuple[str, ...]  # those that are not strays
    decimal: str  # the likelier mark
    low: float
    high: float
    skewed: bool  # spread about as widely as waiting times are
    percentage: bool
    money: bool
    could_name_rows: bool  # the first column, with a whole number of its own in each row
    numbers_rows: bool  # an identifier, or 1, 2, 3… in the first column

    def mostly(self, good: int) -> bool:
        return self.present - good <= strays(self.present) and 2 * good > self.present

    @property
    def repeats(self) -> bool:
        return self.distinct < self.present

    @property
    def is_numeric(self) -> bool:
        return 2 * self.numbers > self.present or (self.numbers, self.present) == (1, 2)

    @property
    def is_calendar(self) -> bool:
        return self.mostly(self.dates) or Hint.CALENDAR in self.hints

    @property
    def is_quantity(self) -> bool:
        """Whether it holds numbers that were observed, rather than ones that label the rows."""
        labelling = self.numbers_rows or self.is_calendar or self.is_group
        return self.is_numeric and not labelling

    @property
    def is_group(self) -> bool:
        # “group size” and “treatment successes” are about a group, and do not name it.
        about = {Hint.SUCCESS, Hint.TRIALS, Hint.EVENTS, Hint.MEASUREMENT, Hint.DURATION}
        measured = self.is_numeric and (self.counts < self.numbers or bool(self.hints & about))
        return Hint.GROUP in self.hints and not measured

    @property
    def is_count(self) -> bool:
        # Among small numbers, one fraction is likelier to be a measurement than a slip.
        named = self.hints & {Hint.SUCCESS, Hint.TRIALS, Hint.EVENTS, Hint.FREQUENCY}
        whole = self.counts == self.numbers or (bool(named) and self.mostly(self.counts))
        return self.is_quantity and whole and not self.percentage and not self.money

    @property
    def is_outcome(self) -> bool:
        # A 2 among zeros and ones makes them counts, unless the name says otherwise.
        others = self.numbers - self.outcomes if self.is_numeric else 0
        slip = others == 1 and self.present >= 20 and self.distinct == 3
        plain = others <= 0 or (slip and Hint.SUCCESS in self.hints)
        return self.mostly(self.outcomes) and plain and not self.is_group and not self.numbers_rows


def strays(present: int) -> int:
    """How many cells of a column can be wrong without changing what it is."""
    return max(1, present // 20)


def profile(name: str, texts: Texts, layout: Layout, *, first: bool) -> Profile:
    if len(texts[: 2 * _MANY].unique()) > _MANY:  # tallying would take much memory, and save none
        values, times = texts, np.ones(len(texts), np.int32)
    else:
        tally = texts.value_counts()
        values, times = tally.field("values"), tally.field("counts").to_numpy()
    if not (kept := ~arrays.among(values, (*cells.MISSING, *layout.missing))).all():
        values, times = values.filter(kept), times[kept]
    usual = "," if layout.separator == ";" else "."
    decimal = layout.decimal or arrays.decimal_mark(values) or usual
    numbers = arrays.parse(values, decimal)
    known = np.abs(numbers) < 1e100
    words, numbers, weights = values.filter(~known), numbers[known], times[known]
    present, hinted = int(times.sum()), hints(name)

    order = np.argsort(-times, kind="stable") if len(values) <= _FEW else np.zeros(0, int)
    labels = dict(zip(values.take(order).to_pylist(), times[order].tolist(), strict=True))
    meanings = cells.outcomes(labels)
    rare = present - sum(list(labels.values())[:2]) <= strays(present) and present > 5

    mean = np.average(numbers, weights=weights) if len(numbers) else 0
    variance = np.average((numbers - mean) ** 2, weights=weights) if len(numbers) else 0
    steps = np.diff(numbers) if first and len(numbers) == present > 1 else np.zeros(1)
    counting = bool((steps == 1).all() or (present >= 20 and (steps >= 1).all() and not hinted))
    # 1, 2, 3… under a name such as “defects” is a coincidence.
    unnamed = not hinted - {Hint.CALENDAR, Hint.GROUP, Hint.DURATION, Hint.CATEGORY}
    whole = int(weights[(numbers >= 0) & (numbers % 1 == 0)].sum())
    return Profile(
        name,
        hinted,
        present,
        numbers=int(weights.sum()),
        counts=whole,
        outcomes=sum(count for label, count in labels.items() if meanings[label] is not None),
        dates=int(times[~known][arrays.matching(words, cells.DATE)].sum()),
        distinct=len(values),
        labels=tuple(labels),
        main_labels=tuple(labels)[:2] if rare else tuple(labels),
        decimal=decimal,
        low=float(numbers.min(initial=np.inf)),
        high=float(numbers.max(initial=-np.inf)),
        skewed=bool(variance > 0.3 * mean**2),
        percentage=Hint.PERCENTAGE in hinted or bool(arrays.containing(values, "%").any()),
        money=bool(arrays.containing(values, cells.UNITS.replace("%", "")).any()),
        could_name_rows=first and whole == len(values) == present and hinted <= {Hint.ARM},
        numbers_rows=Hint.IDENTIFIER in hinted
        or (counting and unnamed and (present > 3 or numbers[0] == 1)),
    )
