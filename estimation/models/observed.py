"""The half of a model that holds data: their summary, and the rows that it came from."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np

from estimation.errors import InputError
from estimation.fields import LARGEST, Number, Validated, count, fields_of, location
from estimation.models.rows import Rows
from estimation.numerics import Array, Interval

_TIMES = count("A count")


@dataclass(frozen=True)
class Observed(Validated):
    rows: Rows | None = field(default=None, kw_only=True, compare=False, repr=False)

    name: ClassVar[str]
    settings: ClassVar[tuple[str, ...]] = ()  # the fields that all groups of a scenario share
    # The sets of columns that can hold this model's data, simplest first. "value" is always one.
    layouts: ClassVar[tuple[Mapping[str, Number], ...]]
    has_categories: ClassVar[bool] = False  # the parameters are shares that the user names
    can_be_dispersed: ClassVar[bool] = False  # `dispersion` is a field
    value_limits: ClassVar[Interval] = (0.0, LARGEST)  # of a row, for one trial or unit

    @classmethod
    def from_values(cls, values: Any, *, lines: Any = None, **others: Any) -> Self:
        """Summarise single observations, and keep them for the model check.

        `others` are the model's settings (`sigma`, `labels`) and further columns (`trials`,
        `exposure`, `event`, or `count` for how often each row occurred). `dispersion` is worked
        out from the rows unless it is given. `lines` number the rows as their file does.

        >>> from estimation import Poisson
        >>> Poisson.from_values([3, 0], exposure=[2, 1]).estimates
        (1.0,)
        """
        others = {name: given for name, given in others.items() if given is not None}
        names = (*cls.settings, *["dispersion"] * cls.can_be_dispersed)
        fields = {name: others.pop(name) for name in names if name in others}
        roles = {"value", *others} - {"count"}
        layout = next((each for each in cls.layouts if each.keys() == roles), None)
        if layout is None:
            raise InputError(f"The {cls.name} model takes no {' or '.join(others)}.")
        cells = {**layout, "count": _TIMES} if "count" in others else layout
        return cls._of_rows(Rows.checked({"value": values, **others}, cells, lines), fields)

    @classmethod
    def _of_rows(cls, rows: Rows, fields: dict[str, Any]) -> Self:
        model = replace(cls.from_dict(cls._tally(rows, fields) | fields), rows=rows)
        if (measured := model._measure_dispersion()) == rows.dispersion == 1:
            return model
        model = replace(model, rows=replace(rows, dispersion=measured))
        found = {"dispersion": measured, "measured_on": rows.size if measured > 1 else None}
        return model.with_fields(**found | fields)

    def _measure_dispersion(self) -> float:
        return 1.0

    @property
    def values(self) -> Array | None:
        """The single observations in their order, where they are known and say all there is."""
        rows = self.rows
        return rows.value if rows and not rows.columns and rows.count is None else None

    @property
    def dispersion(self) -> float:
        """What the totals are divided by, because the rows vary more than the model allows."""
        return 1.0

    @property
    def measured_on(self) -> int | None:
        """How many rows the dispersion comes from. A summary keeps this, as the verdict uses it."""
        return None

    @property
    def measured_dispersion(self) -> float:
        """The dispersion that the rows show: 1 if they fit the model, or are not at hand."""
        return self.rows.dispersion if self.rows else 1.0

    def with_fields(self, **fields: Any) -> Self:
        """The same observations under other settings, or with another `dispersion`."""
        return replace(self.from_dict(self.to_dict() | fields), rows=self.rows)

    def with_rows(self, rows: Rows) -> Self:
        """Other rows, known to be valid. The dispersion is worked out anew, unless it was set."""
        was_set = self.dispersion != self.measured_dispersion
        kept = {"dispersion": self.dispersion} if was_set else {}
        return self._of_rows(rows, self._settings() | kept)

    def of_values(self, values: Array) -> Self:
        """Other observations, known to be valid, under the same settings and dispersion."""
        kept = (
            {"dispersion": self.dispersion if len(values) else 1} if self.can_be_dispersed else {}
        )
        return self._of_rows(Rows(values), self._settings() | kept)

    def capped(self, low: float | None = None, high: float | None = None) -> Self:
        """The same rows, with values below `low` or above `high` moved to those bounds.

        For rows with their own trials or exposure, the bounds are for one trial or unit.

        >>> from estimation import Poisson
        >>> Poisson.from_values([2, 3, 900]).capped(high=4).events
        9
        """
        if not self.size:
            return self
        rows = self.rows
        if rows is None or self.has_categories:
            raise InputError("A cap needs single rows of counts, times or measurements.")
        bottom, top = (
            end if bound is None else location("A cap").check(bound)
            for bound, end in zip((low, high), self.value_limits, strict=True)
        )
        if not self.value_limits[0] <= bottom <= top <= self.value_limits[1]:
            raise InputError(
                "A cap must be a value that a row could have, and not below the floor."
            )
        sizes = 1.0 if rows.sizes is None else rows.sizes
        moved = np.clip(rows.value, bottom * sizes, top * sizes)
        moved = np.rint(moved) if self.layouts[-1]["value"].whole else moved
        changed = rows.capped + int(rows.total(moved != rows.value))
        return self.with_rows(replace(rows, value=moved, capped=changed))

    @property
    def telling_rows(self) -> Rows | None:
        """The rows that saw anything, if they could tell against the model."""
        rows = self.rows
        if rows is None or not self.size:
            return None
        return rows.where(rows.times > 0 if rows.sizes is None else rows.times * rows.sizes > 0)

    def residuals(self, rows: Rows) -> Array:
        """What each row adds to the estimate of the first parameter, times `size`."""
        return rows.value - (self.estimates[0] or 0) * (1 if rows.sizes is None else rows.sizes)

    def row_cdf(self, value: Array, size: Array, belief: Any) -> Array:
        """The probability of at most `value` in one row with this many trials or this exposure."""
        raise InputError(f"Rows cannot tell against the {self.name} model.")

    def _settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.settings}

    def plus(self, other: Self) -> Self:
        """Both sets of data together."""
        together = self.from_dict(self.to_dict() | self._pooled(other))
        if self.values is None or other.values is None:
            return together
        return together.of_values(np.concatenate([self.values, other.values]))

    def _pooled(self, other: Self) -> dict[str, Any]:
        names = (name for name in fields_of(type(self)) if name not in self.settings)
        return {name: np.add(getattr(self, name), getattr(other, name)).tolist() for name in names}

    @classmethod
    @abstractmethod
    def _tally(cls, rows: Rows, settings: Mapping[str, Any]) -> dict[str, Any]:
        """The fields that checked rows add up to."""

    @property
    @abstractmethod
    def size(self) -> float:
        """How much was observed: trials, exposure or measurements."""

    @property
    @abstractmethod
    def estimates(self) -> tuple[float | None, ...]:
        """The maximum-likelihood estimate of each parameter."""
