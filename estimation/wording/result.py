"""What the wording needs to know of a fit."""

from collections.abc import Sequence
from typing import Protocol

from estimation.distributions import Distribution, Family, Improper, Joint
from estimation.distributions.perks import stems_from_perks
from estimation.models import Model
from estimation.wording.figures import Figures
from estimation.wording.terms import Terms


class Result(Protocol):
    name: str
    level: float
    data: Model
    terms: Terms
    stated_prior: Family | Distribution | Joint
    prior: Distribution | Joint | Improper
    posterior: Distribution | Joint | None

    def estimate(self, index: int = 0) -> Figures: ...
    def peak(self, index: int = 0) -> float | None: ...
    @property
    def parameters(self) -> Sequence[Figures]: ...
    @property
    def log_evidence(self) -> float | None: ...
    @property
    def weights(self) -> list[float] | None: ...
    @property
    def notes(self) -> list[str]: ...


def has_joint_peak(result: Result) -> bool:
    """Whether the MAP is the peak over several parameters at once, and not each one's own.

    Under Perks's prior the joint peak takes almost 1 from every count, so it is far from the mass.
    """
    return not result.data.has_one_parameter and not stems_from_perks(result.prior)


def peak_name(result: Result) -> str:
    """What the MAP is called, in the middle of a sentence."""
    return "joint MAP" if has_joint_peak(result) else "MAP"


def peak_title(result: Result) -> str:
    return "Joint MAP" if has_joint_peak(result) else "MAP"
