"""One group's data and prior, and all that follows from them."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from estimation.distributions import (
    Discrete,
    Distribution,
    Family,
    Improper,
    Joint,
    Mixture,
    read_prior,
)
from estimation.distributions.base import LEVEL
from estimation.distributions.indirect import Indirect
from estimation.errors import InputError, quoted
from estimation.inference.check import Check, cap_for
from estimation.inference.diagnosis import diagnose
from estimation.inference.estimate import Estimate
from estimation.inference.questions.derived import Derived, derive
from estimation.inference.update import Belief, Prior, effective_prior, update
from estimation.models import Model
from estimation.wording import checks
from estimation.wording.notes import about_evidence, explain
from estimation.wording.result import has_joint_peak
from estimation.wording.sheet import Sheet, Tabular, estimates_sheet, shared_notes
from estimation.wording.terms import USUAL

if TYPE_CHECKING:
    from pandas import DataFrame


class Fit(Tabular):
    """The result of `fit`. With several parameters, `mle` and `map` are tuples.

    `stated_prior` is the prior as given, and `prior` what it stands for in this model.
    `posterior` is None when it is improper; `notes` then says what it needs.

    >>> from estimation import Beta, Binomial
    >>> result = fit(Binomial(7, 10), Beta(4, 8))
    >>> result.mle, result.map
    (0.7, 0.5)
    """

    _internal = ("terms", "records", "closed_form", "with_data", "peak")

    def __init__(
        self, data: Model, stated_prior: Family | Belief, prior: Prior, level: float, name: str
    ) -> None:
        self.data = data
        self.stated_prior = stated_prior
        self.prior = prior
        self.level = level
        self.name = name
        self.terms = USUAL
        self.posterior, self._log_evidence = update(prior, data)
        self._estimates: dict[int, Estimate] = {}
        self._derived: dict[str, Derived] = {}

    @property
    def mle(self) -> float | tuple[float | None, ...] | None:
        """The maximum-likelihood estimate."""
        estimates = self.data.estimates
        return estimates[0] if len(estimates) == 1 else estimates

    @cached_property
    def map(self) -> float | tuple[float, ...] | None:
        """The peak of the posterior, if it has just one."""
        if isinstance(self.posterior, Joint) and not has_joint_peak(self):
            peaks = tuple(marginal.mode for marginal in self.posterior.marginals)
            return None if None in peaks else cast(tuple[float, ...], peaks)
        return self.posterior.mode if self.posterior else None

    @cached_property
    def log_evidence(self) -> float | None:
        """The log probability of the data under the prior; None if the prior is improper."""
        return self._log_evidence()

    @property
    def weights(self) -> list[float] | None:
        """The posterior weights under a discrete or mixture prior, in the order given."""
        if not isinstance(self.posterior, Discrete | Mixture):
            return None
        return list(self.posterior.probabilities.tolist())

    @property
    def closed_form(self) -> bool:
        """Whether the posterior is of the conjugate family, which makes a fit take microseconds."""
        return isinstance(self.prior, self.data.conjugate | Improper)

    def with_data(self, data: Model) -> "Fit":
        """The same prior, on other data."""
        other = Fit(data, self.stated_prior, self.prior, self.level, self.name)
        other.terms = self.terms
        return other

    def peak(self, index: int = 0) -> float | None:
        """One parameter's part of the MAP."""
        return self.map[index] if isinstance(self.map, tuple) else self.map

    def marginal(self, index: int = 0) -> Distribution | None:
        """The posterior of one parameter."""
        return _marginal(self.posterior, index)

    def prior_marginal(self, index: int = 0) -> Distribution | None:
        """The prior of one parameter; None if it is improper."""
        return None if isinstance(self.prior, Improper) else _marginal(self.prior, index)

    def derived(
        self,
        scale: str,
        index: int | str | None = None,
        *,
        time: float | None = None,
        versus: int | str | None = None,
    ) -> Derived:
        """The parameter at `index` on another `scale`.

        A probability has "odds", "log_odds" and "efficacy"; a rate "mean_time", "log" and
        "survival" to a `time`; a variance "sd" and "log"; and a category its "difference"
        `versus` another.
        """
        asked = repr((scale, index, time, versus))
        if asked not in self._derived:
            self._derived[asked] = derive(self, scale, index, time=time, versus=versus)
        return self._derived[asked]

    def difference(self, first: int | str = 0, second: int | str = 1) -> Indirect:
        """The posterior of one category's share less another's. They go by label or position."""
        if not self.data.has_categories:
            raise InputError("This is for categories. For groups, use `comparison.difference`.")
        return cast(Indirect, self.derived("difference", first, versus=second).posterior)

    def estimate(self, index: int = 0) -> Estimate:
        """Every estimate of one parameter."""
        if index not in self._estimates:
            known: dict[str, Any] = {
                "name": self.terms.parameter_of(self.data, index),
                "mle": self.data.estimates[index],
                "confidence": self.data.confidence(self.level, index),
                "map": self.peak(index),
            }
            marginal = self.marginal(index)
            estimate = Estimate.of(marginal, self.level, **known) if marginal else Estimate(**known)
            self._estimates[index] = estimate
        return self._estimates[index]

    @property
    def parameters(self) -> list[Estimate]:
        """The estimates of each parameter."""
        return [self.estimate(index) for index in range(len(self.data.parameters))]

    @cached_property
    def check(self) -> Check | None:
        """The rows against the model. None for totals, and for rows of one outcome each."""
        if not (found := diagnose(self.data)):
            return None
        without = self.with_data(found.rest).estimate() if found.rest else None
        return Check(self.data, self.posterior, self.level, found, without)

    @property
    def notes(self) -> list[str]:
        """Plain words for whatever is missing or could surprise."""
        warnings = self.check.warnings if self.check else []
        return explain(self, self.parameters) + warnings + about_evidence(self)

    def to_dict(self) -> dict[str, Any]:
        """The result as strict JSON."""
        weighted = isinstance(self.prior, Discrete | Mixture)
        return {
            "name": self.name,
            "log_evidence": self.log_evidence,
            "parameters": [estimate.to_dict() for estimate in self.parameters],
            **({"weights": self.weights} if weighted else {}),
            **({"dispersion": self.data.dispersion} if self.data.dispersion != 1 else {}),
            **({"check": self.check.to_dict()} if self.check and not self.check.passed else {}),
            "notes": self.notes,
        }

    def records(self) -> list[dict[str, Any]]:
        """One flat row a parameter. An HDI in pieces gets more columns."""
        shared: dict[str, Any] = {"log_evidence": self.log_evidence}
        if self.data.dispersion != 1:
            shared["dispersion"] = self.data.dispersion
        return [{"group": self.name} | each.record(self.level, shared) for each in self.parameters]

    def to_frame(self) -> "DataFrame":
        """The estimates as a pandas DataFrame, with a row for each parameter."""
        from pandas import DataFrame  # slow to import

        return DataFrame(self.records())

    def sheets(self) -> list[Sheet]:
        return [estimates_sheet(self), *check_sheets([self])]


def fit(data: Model, prior: Any = None, *, level: float = 0.95, name: str = "A") -> Fit:
    """Update `prior` with `data`. With no prior, the model's default is used.

    `level` is the probability that each interval holds, and `name` labels the result.

    >>> from estimation import Beta, Binomial
    >>> print(fit(Binomial(successes=7, trials=10), prior=Beta(2, 2)).posterior)
    Beta(9, 5)
    """
    if not isinstance(data, Model):
        raise InputError(f"The data must be a model such as Binomial(7, 10), not {quoted(data)}.")
    if not isinstance(prior, Distribution | Joint):
        prior = data.default_prior_for([data]) if prior is None else read_prior(prior)
    return Fit(data, prior, effective_prior(prior, data), LEVEL.check(level), name)


def check_sheets(fits: Sequence[Fit], verdicts: Sequence[str] = ()) -> list[Sheet]:
    """What the groups' model checks found, if any group has one."""
    found = [each.check for each in fits]
    if not any(found):
        return []
    notes = shared_notes(fits, [check.notes if check else [] for check in found]) + list(verdicts)
    cap = cap_for(found)
    return [Sheet(checks.TITLE, [], [], [*notes, checks.offer(cap)] if cap else notes)]


def _marginal(distribution: Belief | None, index: int) -> Distribution | None:
    return distribution.marginals[index] if isinstance(distribution, Joint) else distribution
