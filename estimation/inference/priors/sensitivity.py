"""How much the prior matters."""

import math
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from typing import Any, NamedTuple

import numpy as np

from estimation.distributions import (
    Discrete,
    Distribution,
    Family,
    Flat,
    Improper,
    Jeffreys,
    Joint,
    Mixture,
    Product,
)
from estimation.errors import InputError
from estimation.fields import positive
from estimation.formatting import MISSING, exponential, percent, plain
from estimation.inference.conflict import tail_probability
from estimation.inference.estimate import Estimate
from estimation.inference.fit import Fit, fit
from estimation.inference.update import update_values
from estimation.models import Model
from estimation.wording.sentences import INTERVAL_NAMES, show_credible
from estimation.wording.sheet import Sheet, Tabular

_POWER = positive("A power")


class PriorComparison(Tabular):
    """The same data under several priors."""

    def __init__(self, fits: Sequence[Fit], interval: str = "hdi", index: int = 0) -> None:
        self.fits, self._interval, self._index = fits, interval, index

    def log_bayes_factor(self, first: int, second: int) -> float | None:
        """How much better the first prior predicted the data. None if either has no evidence."""
        one, two = (self._log_evidence(self.fits[place]) for place in (first, second))
        return None if one is None or two is None or one == two == -math.inf else one - two

    def bayes_factor(self, first: int, second: int) -> float | None:
        log = self.log_bayes_factor(first, second)
        return None if log is None else math.exp(log) if log < 709 else math.inf

    @staticmethod
    def _log_evidence(result: Fit) -> float | None:
        data = result.data
        if result.posterior is None and isinstance(result.prior, Discrete):
            return -math.inf  # it gave these data no chance
        if data.scaled_likelihood and data.about().log_area is None:
            # What a missing sd hides is the same under every prior, so any value cancels.
            return result.with_data(data.with_fields(sd=0)).log_evidence
        return result.log_evidence

    @property
    def notes(self) -> list[str]:
        improper = [each.name for each in self.fits if isinstance(each.prior, Improper)]
        reason = "has no finite area, so its evidence and its Bayes factors are undefined"
        return [f"An improper prior ({', '.join(improper)}) {reason}."] * bool(improper)

    def sheets(self) -> list[Sheet]:
        places = range(len(self.fits))
        header = ["Prior", "MAP", INTERVAL_NAMES[self._interval], "Log evidence"]
        header += [f"Bayes factor over {each.name}" for each in self.fits]
        rows = []
        for row, each in enumerate(self.fits):
            estimate, evidence = each.estimate(self._index), each.log_evidence
            logs = (self.log_bayes_factor(row, column) for column in places)
            rows.append([
                ": ".join(dict.fromkeys([each.name, str(each.stated_prior)])),
                estimate.show(estimate.map),
                show_credible(estimate, self._interval),
                MISSING if evidence is None else plain(evidence, 5),
                *("undefined" if log is None else exponential(log, 3) for log in logs),
            ])  # fmt: skip
        return [Sheet(f"{self.fits[0].data}, under each prior", header, rows, self.notes)]


def compare_priors(data: Model, priors: Sequence[Any], *, level: float = 0.95) -> PriorComparison:
    """The priors are named 1, 2, … in their order.

    Each of the `priors` is fitted to the `data`, with intervals at `level`.

    >>> round(compare_priors(Binomial(1, 1), [Beta(3, 1), Beta(1, 1)]).bayes_factor(0, 1), 3)
    1.5
    """
    if not len(priors):
        raise InputError("Give at least one prior.")
    return PriorComparison(
        [fit(data, each, level=level, name=str(n)) for n, each in enumerate(priors, 1)]
    )


class _AgainstOthers(PriorComparison):
    @property
    def notes(self) -> list[str]:
        if (tail := tail_probability(self.fits[0])) is None:
            return super().notes
        chance = percent(tail) if tail < 1 else "100%"
        return [*super().notes, f"Your prior gave data at least this far out a chance of {chance}."]


def against_others(
    current: Fit, kept: Sequence[Family], interval: str, index: int
) -> PriorComparison:
    """A fit's own prior beside the `kept` ones, the flat prior and Jeffreys's."""
    others = {f"Kept {number}": prior for number, prior in enumerate(kept, 1)}
    others |= {each.title: each for each in (Flat(), Jeffreys()) if each != current.stated_prior}
    # A group that borrows from others is fitted again by itself.
    alone = type(current) is Fit
    fits = [
        copy(current) if alone else fit(current.data, current.stated_prior, level=current.level)
    ]
    fits[0].name = "Yours"
    for name, prior in others.items():
        with suppress(InputError):  # a kept prior no longer fits once the categories change
            fits.append(fit(current.data, prior, level=current.level, name=name))
    return _AgainstOthers(fits, interval, index)


class SweepPoint(NamedTuple):
    power: float
    map: float | None
    posterior: Distribution


def sweep(result: Fit, powers: Sequence[float] | None = None, index: int = 0) -> list[SweepPoint]:
    """The posterior with the prior raised to each power. Powers that leave none are skipped.

    `result` comes from `fit`, and `index` picks its parameter. By default the `powers` run from a
    prior that the data swamp to one that swamps the data.

    >>> [round(point.map, 3) for point in sweep(fit(Binomial(7, 10), Beta(2, 2)), [1, 5])]
    [0.667, 0.6]
    """
    if not result.data.size:
        raise InputError("With no data there is no MLE for the sweep to start from.")
    points = []
    for power in sweep_powers(result, index) if powers is None else powers:
        power = _POWER.check(power)
        with suppress(InputError):
            if posterior := _tempered(result, power):
                mode = posterior.mode
                if isinstance(posterior, Joint):
                    mode, posterior = mode and mode[index], posterior.marginals[index]
                points.append(SweepPoint(power, mode, posterior))
    return points


def sweep_powers(result: Fit, index: int = 0, count: int = 41) -> list[float]:
    """From a prior that the data swamp to one that swamps the data, with 1 among them."""
    prior = result.prior_marginal(index)
    estimate: Estimate = result.estimate(index)
    balance = 1.0
    if isinstance(result.prior, Mixture):  # each power is an integral over all the components
        count = min(count, max(3, 100 // len(result.prior.components)))
    if prior and estimate.confidence:
        low, high = prior.equal_tailed(result.level)
        balance = (high - low) / (estimate.confidence[1] - estimate.confidence[0] or 1)
    middle = round(2 * math.log10(min(max(balance, 3e-5), 3e4)))
    exponents = np.linspace(min(middle - 2, -1), max(middle + 3, 1), count)
    exponents[np.abs(exponents).argmin()] = 0
    return list((10.0**exponents).tolist())


def _tempered(result: Fit, power: float) -> Any:
    data = result.data
    if power == 1 and type(result) is Fit:
        return result.posterior
    prior: Any = result.prior.limit if isinstance(result.prior, Improper) else result.prior
    if isinstance(prior, data.conjugate):
        posterior = data.update(prior.raised(power))
        # A prior that is infinite at an end becomes more so, until the data no longer cancel it.
        alpha, beta = (getattr(posterior, name, 1) for name in ("alpha", "beta"))
        return posterior if min(alpha if isinstance(alpha, tuple) else (alpha, beta)) > 0 else None
    if isinstance(prior, Discrete):
        return update_values(prior, data.about().likelihood, power)[0]
    return Product([(prior, power), (data.about().likelihood, 1.0)], prior.support)
