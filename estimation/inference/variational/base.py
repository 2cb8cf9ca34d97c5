"""What every variational approximation can do."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from estimation.errors import InputError, quoted
from estimation.inference.fit import Fit

Q = TypeVar("Q")


class Iteration(NamedTuple, Generic[Q]):
    q: Q
    elbo: float


class Approximation(ABC, Generic[Q]):
    """`elbo` comes from prior and likelihood and `kl` from the posterior, so their sum is a check.

    The search runs when `iterations` or `q` is first asked for.
    """

    family: type[Q]

    def __init__(self, result: Fit, start: Q | None = None) -> None:
        self.result = result
        self.start = None if start is None else self._checked(start)

    def _checked(self, q: Any) -> Q:
        if not isinstance(q, self.family):
            raise InputError(f"Here q must be a {self.family.__name__}, not {quoted(q)}.")
        return q

    @cached_property
    def iterations(self) -> tuple[Iteration[Q], ...]:
        """Every q on the way, from the start to the best."""
        return tuple(self._search())

    @property
    def q(self) -> Q:
        return self.iterations[-1].q

    def elbo(self, q: Q | None = None) -> float:
        """E[log p(data, θ) − log q(θ)] under any q; by default, the best."""
        return self._elbo(self.q if q is None else self._checked(q))

    def kl(self, q: Q | None = None) -> float:
        """E[log q(θ) − log p(θ | data)] under any q; by default, the best."""
        return max(self._kl(self.q if q is None else self._checked(q)), 0.0)

    @cached_property
    def log_evidence(self) -> float:
        """Where the fit has none, the log area under prior times likelihood as they are written."""
        known = self.result.log_evidence
        return self._log_area() if known is None else known

    @abstractmethod
    def _search(self) -> list[Iteration[Q]]: ...

    @abstractmethod
    def _elbo(self, q: Q) -> float: ...

    @abstractmethod
    def _kl(self, q: Q) -> float: ...

    @abstractmethod
    def _log_area(self) -> float: ...
