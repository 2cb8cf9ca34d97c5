"""The model check of one fit."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from estimation.inference.diagnosis import Diagnosis
from estimation.inference.estimate import Estimate
from estimation.inference.histogram import Histogram, histogram
from estimation.inference.update import Belief
from estimation.models import Model
from estimation.wording import checks
from estimation.wording.checks import Cap, Finding, NamedRow
from estimation.wording.sheet import Sheet, Tabular


@dataclass(frozen=True, repr=False, eq=False)
class Check(Tabular):
    """How a group's rows compare with what the fitted model expects of them.

    `without` estimates the first parameter without the `deciding` rows, if there are any.
    """

    data: Model
    posterior: Belief | None
    level: float
    diagnosis: Diagnosis
    without: Estimate | None

    _internal = ("diagnosis", "about_deciding", "warnings")

    @property
    def passed(self) -> bool:
        """Whether the rows look like the model as it stands, before any widening."""
        return self.diagnosis.finding in (Finding.FITS, Finding.TOO_FEW)

    @property
    def deciding(self) -> tuple[NamedRow, ...]:
        """The one or two rows that decide the result, each with its `line` and `value`."""
        return self.diagnosis.deciding

    @property
    def cap(self) -> Cap | None:
        """The `low` and `high` for `data.capped` that bring the deciding rows in to the rest."""
        return cap_for([self])

    @cached_property
    def histogram(self) -> Histogram | None:
        """The bins' `edges`, the rows `observed` in each, and the posterior's `expected` number."""
        rows = self.data.telling_rows
        return histogram(self.data, rows, self.posterior) if rows and self.posterior else None

    @property
    def sentence(self) -> str:
        """What the check found."""
        return checks.finding(self.diagnosis.finding, self.data, self.diagnosis.furthest)

    @property
    def about_deciding(self) -> str | None:
        """A sentence that names the deciding rows, and gives the result without them."""
        if not self.without:
            return None
        return checks.deciding(self.data, self.deciding, self.without, self.level)

    @property
    def notes(self) -> list[str]:
        """All that the check has to say."""
        return [each for each in (self.sentence, self.about_deciding) if each]

    @property
    def warnings(self) -> list[str]:
        """What a reader must not miss, beyond what the data's own notes say."""
        unsaid = self.diagnosis.finding in (Finding.FAR_ROW, Finding.OTHER_SHAPE)
        return [each for each in (unsaid and self.sentence, self.about_deciding) if each]

    def to_dict(self) -> dict[str, Any]:
        """The check as strict JSON."""
        bins, cap = self.histogram, self.cap
        return {
            "passed": self.passed,
            "sentence": self.sentence,
            "histogram": bins and {name: each.tolist() for name, each in bins._asdict().items()},
            "deciding": [row._asdict() for row in self.deciding],
            "without": self.without and self.without.to_dict(),
            "cap": cap and cap._asdict(),
        }

    def sheets(self) -> list[Sheet]:
        offer = [checks.offer(self.cap)] if self.cap else []
        return [Sheet(checks.TITLE, [], [], self.notes + offer)]


def cap_for(found: Iterable[Check | None]) -> Cap | None:
    """One cap for all groups, which touches no ordinary row of any. None if no rows decide."""
    diagnoses = [check.diagnosis for check in found if check]
    values = [row.value / (row.size or 1) for each in diagnoses for row in each.deciding]
    if not values:
        return None
    low = min(each.ordinary[0] for each in diagnoses)
    high = max(each.ordinary[1] for each in diagnoses)
    cap = Cap(low if min(values) < low else None, high if max(values) > high else None)
    return None if cap == (None, None) else cap
