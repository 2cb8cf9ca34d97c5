from dataclasses import dataclass
from typing import Annotated, Any

from estimation.distributions.base import Family
from estimation.distributions.beta import Beta
from estimation.distributions.default import Flat, Jeffreys
from estimation.distributions.gamma import Gamma
from estimation.distributions.laplace import Laplace
from estimation.distributions.lognormal import LogNormal
from estimation.distributions.normal import Normal
from estimation.distributions.reading import Part
from estimation.distributions.student_t import StudentT
from estimation.distributions.uniform import Uniform
from estimation.fields import Field, Several, as_mapping


@dataclass(frozen=True)
class _Summary(Field):
    def check(self, value: Any) -> dict[str, Any]:
        return dict(as_mapping(value, self.label))


# The priors that another can hold.
SIMPLE = (Beta, Gamma, Normal, Flat, Jeffreys, Laplace, StudentT, LogNormal, Uniform)
NO_MIXTURE = "mixture", "A mixture cannot hold another mixture; list its components here."
_NO_UPDATED = "updated", "List all the earlier data here, under the first prior."
_EARLIER = Part("The earlier prior", families=SIMPLE, refusals=(NO_MIXTURE, _NO_UPDATED))


@dataclass(frozen=True)
class Updated(Family):
    """An earlier posterior that has no family of its own: its prior, and the data that it saw."""

    prior: Annotated[Family, _EARLIER]
    data: Annotated[tuple[dict[str, Any], ...], Several("Data", entry=_Summary("Data"), most=20)]

    family = "updated"
    title = "Earlier posterior"

    def __str__(self) -> str:
        return f"{self.prior} after earlier data"
