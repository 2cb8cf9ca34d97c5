"""Whether the data name a winner, only a leader, or neither."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from estimation.distributions import (
    Beta,
    Discrete,
    Distribution,
    Gamma,
    Jeffreys,
    Normal,
    NormalInverseGamma,
    Uniform,
)
from estimation.inference.comparison.ranking import rank
from estimation.inference.fit import Fit
from estimation.inference.fit import fit as fit_anew
from estimation.models import Model
from estimation.wording.verdicts import Outcome

LEVEL_WITHIN = 1e-9  # chances this close differ only by rounding
_LEAST_SURE = 0.8  # a narrow interval is no reason to call a near toss-up
_STAIRS = np.linspace(-3.5, 2, 24)


class Judgement(NamedTuple):
    """`group` is the one that the outcome is about, and `rival` what stands in its way."""

    outcome: Outcome
    group: int
    rival: int | None = None


def least_chance(level: float) -> float:
    """The probability of being best that a winner needs."""
    return max(level, _LEAST_SURE)


def judge(
    fits: Sequence[Fit],
    sign: int,
    chances: Sequence[float],
    order: Sequence[int],
    beats: Callable[[int, int], float],
) -> Judgement:
    """`beats` gives the probability that one group is strictly better than another."""
    first, rivals, level = order[0], order[1:], fits[0].level
    for index, fit in enumerate(fits):
        if not fit.data.size:
            return Judgement(Outcome.NO_DATA, index)
    if chances[first] - chances[rivals[0]] < LEVEL_WITHIN:
        return Judgement(Outcome.LEVEL, first, rivals[0])
    bare = without_default_priors(fits)
    for rival in rivals if bare else ():
        if sign * (bare[first].mean - bare[rival].mean) <= 1e-12 * abs(bare[first].mean):
            lead = sign * (_posterior(fits[first]).mean - _posterior(fits[rival]).mean)
            return Judgement(Outcome.PRIOR_LEADS if lead > 0 else Outcome.OPEN, first, rival)
    for index, fit in enumerate(fits):
        if fit.data.contradiction:
            return Judgement(Outcome.CONTRADICTED, index)
    if chances[first] < least_chance(level):
        return Judgement(Outcome.SHORT, first)
    # Beyond this chance, the equal-tailed interval of a difference leaves out zero.
    clear = (1 + level) / 2
    ties = isinstance(fits[first].posterior, Discrete)
    for rival in rivals if ties or chances[first] <= clear else ():
        if beats(first, rival) <= clear:
            return Judgement(Outcome.HOLDS_ZERO, first, rival)
    for rival in rivals if bare else ():
        if not _is_clear(bare[first], bare[rival], sign, clear):
            return Judgement(Outcome.PRIOR_DECIDES, first, rival)
    beliefs = bare or [_posterior(fit) for fit in fits]
    for rival in rivals:
        if not _passes_welch((fits[first], fits[rival]), (beliefs[first], beliefs[rival]), clear):
            return Judgement(Outcome.FEW_ROWS, first, rival)
    return Judgement(Outcome.WINNER, first)


def _passes_welch(pair: Sequence[Fit], beliefs: Sequence[Distribution], clear: float) -> bool:
    """A dispersion that was measured from rows is itself uncertain, so Student's t must agree."""
    groups = [fit.data for fit in pair]
    freedoms = [
        data.measured_on - 1 if data.measured_on and data.dispersion > 1 else math.inf
        for data in groups
    ]
    if min(freedoms) == math.inf:
        return True
    means, errors = np.array([(each.mean, each.sd) for each in beliefs]).T
    if all(map(_all_waits_ended, groups)):
        means, errors = 1 / means, errors / means**2  # the test is of the mean wait
    if not 0 < (error := math.hypot(*errors)) < math.inf:
        return True
    freedom = 1 / max(((errors / error) ** 4 / freedoms).sum(), 1e-9)
    return bool(special.stdtr(freedom, np.ptp(means) / error) > clear)


def _all_waits_ended(data: Model) -> bool:
    # Rows that fit were not counted, and then say nothing either way.
    ended = data.about_waits and round(data.about().statistic.observations * data.dispersion)
    return data.about_waits and data.measured_on in (None, ended)


def without_default_priors(fits: Sequence[Fit]) -> list[Distribution]:
    """The posteriors less what a default prior makes up; none if that changes nothing.

    A flat prior adds a success and a failure, or an event. Beside a rare outcome, those can
    outweigh all that a small group saw. Without them each posterior's mean is its MLE.
    """
    mild = _is_mild(fits[0]) and all(fit.prior == fits[0].prior for fit in fits)
    found = [_data_alone(fit) if mild or _has_default_prior(fit) else None for fit in fits]
    if not any(found):
        return []
    return [alone or _posterior(fit) for alone, fit in zip(found, fits, strict=True)]


def _posterior(fit: Fit) -> Distribution:
    posterior = fit.marginal()
    assert posterior, "Only groups that have posteriors are judged."
    return posterior


def _has_default_prior(fit: Fit) -> bool:
    return fit.prior in (fit.data.flat, fit.data.jeffreys)


def _is_mild(fit: Fit) -> bool:
    """Whether a prior is as slight as those that the pages start from, which nobody has chosen."""
    match fit.stated_prior:
        case Beta(alpha=alpha, beta=beta):
            return min(alpha, beta) <= 2 and alpha + beta <= 25
        case Gamma(shape=shape):
            return shape <= 3
        case Uniform(low=low, high=high):
            return low <= fit.data.limits(0)[0] and fit.data.limits(0)[1] <= high
        case NormalInverseGamma(kappa=kappa):
            return kappa <= 2
        case Normal() as prior if isinstance(fit.data.scaled_likelihood, Normal):
            return fit.data.about().worth(prior) <= 2
    return False


def _data_alone(fit: Fit) -> Distribution | None:
    match fit.data.scaled_likelihood:
        case Beta(alpha=alpha, beta=beta) if min(alpha, beta) > 1:
            return Beta.unchecked(alpha=alpha - 1, beta=beta - 1)
        case Gamma(shape=shape, rate=rate) if shape > 1:
            return Gamma.unchecked(shape=shape - 1, rate=rate)
        case Beta() | Gamma():
            return Discrete.unchecked(values=(fit.mle,), weights=(1.0,))
    if _has_default_prior(fit):  # for a mean, these make nothing up
        return None
    return fit_anew(fit.data, Jeffreys()).marginal()


def _is_clear(leader: Distribution, rival: Distribution, sign: int, clear: float) -> bool:
    # The one-sided Vysochanskij–Petunin inequality settles a wide gap with no integral.
    variance, gap = leader.sd**2 + rival.sd**2, leader.mean - rival.mean
    if 4 / 9 * variance < min(1 - clear, 1 / 6) * (variance + gap**2):
        return True
    # So does a staircase under the integrand, for all but the closest calls.
    higher, lower = (leader, rival)[::sign]
    if math.isfinite(variance):
        steps = higher.mean + higher.sd * _STAIRS
        if np.diff(higher.cdf(steps), append=1) @ lower.cdf(steps) > clear:
            return True
    ranking = rank([leader, rival], sign)
    return ranking is not None and ranking.chances[0] > clear
