"""Priors from statements in plain words, and what a prior is worth."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

from estimation.distributions import Continuous, Family, Improper, Joint
from estimation.distributions.base import LEVEL
from estimation.errors import InputError
from estimation.fields import Number, fields_of, location, positive
from estimation.formatting import level_percent, plain
from estimation.inference.priors.information import information_ratio
from estimation.inference.update import effective_prior
from estimation.models import Model

SURE = Number(
    "Sure",
    "How probable it is that it lies between the two.",
    LEVEL.low,
    0.999999,
    span=(0.5, 0.999),
)
WORTH = positive("Worth", "How much data would tell you as much as you already know.")


def can_state(family: type[Family]) -> bool:
    """Whether two numbers in plain words pin down a member of this family."""
    return "matching" in vars(family)


def prior_between(
    data: Model, low: float, high: float, sure: float = 0.9, like: Any = None
) -> Family:
    """The prior with probability `sure` between `low` and `high`, and equal tails beyond them.

    `like` is a family, or a prior whose further fields (a Student t's df) are kept. By default it
    is the model's conjugate family. The statement holds after any cut to the parameter's range.

    `data` says which model the prior is for.

    >>> prior = prior_between(Binomial(0, 0), 0.3, 0.7, sure=0.9)
    >>> round(prior.probability(0.3, 0.7), 4)
    0.9
    """
    low, high, sure = location("Low").check(low), location("High").check(high), SURE.check(sure)
    family = _family(data, like)
    if low >= high:
        raise InputError("The lower value must be less than the upper one.")
    floor, ceiling = data.limits()
    if not floor < low < high < ceiling:
        inside = f"between {floor:g} and {ceiling:g}" if ceiling < math.inf else f"above {floor:g}"
        raise InputError(f"Both values must lie strictly {inside}, to leave room for the tails.")
    z = float(special.ndtri((1 + sure) / 2))

    def misses(prior: Continuous) -> Any:
        start, *ends, end = prior.cdf([floor, low, high, ceiling])
        shares = np.clip((np.array(ends) - start) / (end - start), 1e-300, 1 - 1e-16)
        return special.ndtri(shares) - [-z, z] if end - start > 1e-6 else None

    claim = f"is {level_percent(sure)} sure of {plain(low)} to {plain(high)} with equal tails"
    return _search(family, like, (low + high) / 2, (high - low) / (2 * z), misses, claim)


def prior_worth(data: Model, average: Any, worth: float, like: Any = None) -> Family:
    """The prior with this mean that is worth this much data.

    For categories `average` is a list of shares, and for the normal model (mean, variance).

    `data` says which model the prior is for, and `worth` is in its units. `like` is a family to use
    in place of the conjugate one.

    >>> print(prior_worth(Binomial(0, 0), average=0.25, worth=40))
    Beta(10, 30)
    """
    worth = WORTH.check(worth)
    if not data.has_one_parameter:
        if (
            np.shape(average) != (len(data.parameters),)
            or min(average[not data.has_categories :]) <= 0
        ):
            raise InputError("Give one average for each parameter; shares and variances above 0.")
        return data.prior_worth(average, worth)
    floor, ceiling = data.limits()
    if not floor < location("The average").check(average) < ceiling:
        raise InputError(f"The average must lie strictly between {floor:g} and {ceiling:g}.")
    conjugate: Any = data.prior_worth(average, worth)
    if (family := _family(data, like)) is data.conjugate:
        return data.prior_worth(average, worth)

    def misses(prior: Continuous) -> Any:
        cut = effective_prior(prior, data)
        return [(cut.mean - average) / conjugate.sd, math.log(worth / _worth(data, cut)) / 2]

    claim = f"has an average of {plain(average)} and is worth {plain(worth)}"
    return _search(family, like, average, conjugate.sd, misses, claim)


def worth(data: Model, prior: Any) -> float:
    """How much `data` would tell as much as `prior`, in trials, exposure, events or measurements.

    It is the expected local information ratio. A prior that has none, such as a discrete or
    uniform one, is worth as much as the conjugate prior with its mean and sd.

    >>> worth(Binomial(7, 10), Beta(10, 30))
    40.0
    """
    return _worth(data, effective_prior(prior, data))


def _worth(data: Model, prior: Any) -> float:
    if isinstance(prior, data.conjugate | Joint):
        return data.worth(prior)
    if isinstance(prior, Continuous) and (ratio := information_ratio(data.about(), prior)):
        return ratio
    if isinstance(prior, Improper) or not math.isfinite(prior.sd):
        return 0.0
    try:
        return data.worth(data.conjugate.matching(prior.mean, prior.sd))
    except (InputError, ZeroDivisionError):  # beyond any conjugate prior, one way or the other
        return 0.0 if prior.sd > abs(prior.mean) else math.inf


def _family(data: Model, like: Any) -> type[Family]:
    family: type[Family] = (
        data.conjugate if like is None else like if isinstance(like, type) else type(like)
    )
    if not data.has_one_parameter or not can_state(family):
        raise InputError(f"A {family.title} prior cannot be stated in this way.")
    return family


def _search(
    family: Any, like: Any, mean: float, sd: float, misses: Callable[[Any], Any], claim: str
) -> Family:
    """The member of `family` at which both `misses` are zero, starting near this mean and sd."""
    from scipy.optimize import least_squares

    impossible = InputError(f"No {family.title} prior {claim}. Try another family.")
    try:
        start = vars(family.matching(mean, sd))
    except (ValueError, ZeroDivisionError):
        raise impossible from None
    *kept, first, second = fields = fields_of(family)
    start |= {name: getattr(like, name) for name in kept if isinstance(like, family)}

    def member(moves: Any) -> Any:
        values = {name: start[name] for name in fields}
        for name, move in zip((first, second), np.clip(moves, -60, 60).tolist(), strict=True):
            scale = fields[name].scale  # type: ignore[attr-defined]
            if scale == "logarithmic":
                values[name] *= math.exp(move)
            else:
                values[name] += move * (sd if scale == "location" else 1)
        return family(**values)

    def residuals(point: Any) -> Any:
        try:
            with np.errstate(all="ignore"):
                found = misses(member(point - 1))
        except (ValueError, ZeroDivisionError):
            found = None
        return found if found is not None and np.isfinite(found).all() else [1e3, 1e3]

    # The search starts from ones, not zeros, as the solver sizes its steps by where it stands.
    precision: dict[str, Any] = {"diff_step": 1e-6, "xtol": 1e-13, "ftol": 1e-13, "max_nfev": 100}
    for starting_point in ((1, 1), (1, 0.1), (0.1, 1), (3, 3), (-2, -2)):
        found = least_squares(residuals, starting_point, method="lm", **precision)
        if np.abs(found.fun).max() <= 1e-7:
            prior: Family = member(found.x - 1)
            return prior
    raise impossible
