"""One group's data and prior, and all that follows from them."""

from functools import cached_property
from typing import Any

from estimation.distributions import Discrete, Distribution, Improper, Joint, Mixture, read_prior
from estimation.distributions.base import LEVEL
from estimation.errors import InputError, quoted
from estimation.inference.estimate import Estimate
from estimation.inference.update import effective_prior, update
from estimation.models import Model
from estimation.wording.notes import explain
from estimation.wording.sheet import Sheet, Tabular, estimates_sheet


class Fit(Tabular):
    """The result of `fit`. With several parameters, `mle` and `map` are tuples.

    `stated_prior` is the prior as given, and `prior` what it stands for in this model.
    `posterior` is None when it is improper; `notes` then says what it needs.
    """

    def __init__(self, data: Model, stated_prior: Any, prior: Any, level: float, name: str) -> None:
        self.data = data
        self.stated_prior = stated_prior
        self.prior = prior
        self.level = level
        self.name = name
        self.posterior, self._log_evidence = update(prior, data)
        self._estimates: dict[int, Estimate] = {}

    @property
    def mle(self) -> Any:
        estimates = self.data.estimates
        return estimates[0] if len(estimates) == 1 else estimates

    @cached_property
    def map(self) -> Any:
        return self.posterior and self.posterior.mode

    @cached_property
    def log_evidence(self) -> float | None:
        return self._log_evidence()

    @property
    def weights(self) -> list[float] | None:
        """The posterior weights under a discrete or mixture prior, in the order given."""
        weighted = isinstance(self.posterior, Discrete | Mixture)
        return self.posterior.probabilities.tolist() if weighted else None

    @property
    def closed_form(self) -> bool:
        """Whether the posterior is of the conjugate family, which makes a fit take microseconds."""
        return isinstance(self.prior, self.data.conjugate | Improper)

    def with_data(self, data: Model) -> "Fit":
        """The same prior, on other data."""
        return Fit(data, self.stated_prior, self.prior, self.level, self.name)

    def peak(self, index: int = 0) -> float | None:
        """One parameter's part of the MAP."""
        return self.map[index] if isinstance(self.map, tuple) else self.map  # type: ignore[no-any-return]

    def marginal(self, index: int = 0) -> Distribution | None:
        """The posterior of one parameter."""
        return _marginal(self.posterior, index)

    def prior_marginal(self, index: int = 0) -> Distribution | None:
        """The prior of one parameter; None if it is improper."""
        return None if isinstance(self.prior, Improper) else _marginal(self.prior, index)

    def estimate(self, index: int = 0) -> Estimate:
        if index not in self._estimates:
            known: dict[str, Any] = {
                "name": self.data.parameters[index],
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
        return [self.estimate(index) for index in range(len(self.data.parameters))]

    @property
    def notes(self) -> list[str]:
        return explain(self, self.parameters)

    def to_dict(self) -> dict[str, Any]:
        weighted = isinstance(self.prior, Discrete | Mixture)
        return {
            "name": self.name,
            "log_evidence": self.log_evidence,
            "parameters": [estimate.to_dict() for estimate in self.parameters],
            **({"weights": self.weights} if weighted else {}),
            "notes": self.notes,
        }

    def sheets(self) -> list[Sheet]:
        return [estimates_sheet(self)]


def fit(data: Model, prior: Any = None, *, level: float = 0.95, name: str = "A") -> Fit:
    """Update `prior` with `data`. With no prior, the model's default is used."""
    if not isinstance(data, Model):
        raise InputError(f"The data must be a model such as Binomial(7, 10), not {quoted(data)}.")
    if not isinstance(prior, Distribution | Joint):
        prior = data.default_prior if prior is None else read_prior(prior)
    return Fit(data, prior, effective_prior(prior, data), LEVEL.check(level), name)


def _marginal(distribution: Any, index: int) -> Distribution | None:
    return distribution.marginals[index] if isinstance(distribution, Joint) else distribution
