"""Plain words for whatever in a result is missing or could surprise."""

import math
from collections.abc import Iterator, Sequence

from estimation.distributions import Continuous, Discrete, Improper, Joint
from estimation.formatting import percent, plain
from estimation.wording import checks
from estimation.wording.figures import Figures
from estimation.wording.result import Result, has_joint_peak


def explain(result: Result, estimates: Sequence[Figures]) -> list[str]:
    data = result.data
    said = (checks.dispersion(data), checks.capped(data), about_impossible_values(result))
    notes = [*filter(None, said), *data.caveats()]
    if not result.data.size:
        same = ", and the posterior is the prior" if result.posterior else ""
        notes.append(f"With no data there is no MLE and no confidence interval{same}.")
    if result.posterior is None:
        return [_why_no_posterior(result), *notes]
    notes.extend(_about_map(result, estimates))
    for estimate in estimates:
        subject = f"“{estimate.name}”" if result.data.has_categories else f"the {estimate.name}"
        notes.extend(_about_spread(estimate, subject, isinstance(result.posterior, Discrete)))
    return notes


def about_evidence(result: Result) -> list[str]:
    """Why the log evidence is missing, for wherever it would be shown."""
    if result.posterior is None or result.log_evidence is not None:
        return []
    if isinstance(result.prior, Improper):
        return [
            "The log evidence, a score for comparing priors, is undefined under an improper "
            "prior. The estimates and intervals do not need it."
        ]
    return ["The log evidence needs the standard deviation of the measurements."]


def about_impossible_values(result: Result) -> str | None:
    if not isinstance(prior := result.stated_prior, Discrete):
        return None
    low, high = result.data.limits()
    values = prior.possible[0]
    outside = values[(values < low) | (values > high)]
    if not len(outside):
        return None
    listed = ", ".join(map(plain, outside[:5])) + ", …" * (len(outside) > 5)
    allowed = f"from {low:g} to {high:g}" if high < math.inf else f"{low:g} or more"
    return (
        f"The prior lists values outside the possible range, which get no weight: {listed}. "
        f"A {result.data.parameters[0]} must be {allowed}."
    )


def _why_no_posterior(result: Result) -> str:
    if isinstance(result.prior, Improper):
        return (
            f"There is no posterior yet: under the {result.stated_prior} prior it has no finite "
            f"area. It needs {result.data.needs(result.prior)}, or a proper prior."
        )
    return (
        "There is no posterior: these data are impossible under every value that the prior "
        "allows. Give some weight to another value."
    )


def _about_map(result: Result, estimates: Sequence[Figures]) -> Iterator[str]:
    posterior, first = result.posterior, estimates[0]
    if isinstance(posterior, Joint):
        if not has_joint_peak(result):
            yield (
                "A flat prior would add 1 to every count. Perks's prior adds only 1 in total. "
                "Each MAP is the peak for that category alone, so they need not add up to 1."
            )
        elif first.map is None:
            yield (
                "There is no single joint MAP: the density is flat, or infinite wherever a "
                "category with α + count below 1 has probability 0."
            )
        else:
            yield (
                "The joint MAP is the peak over all parameters at once. The other figures take one "
                "parameter at a time, so it can lie off that one's peak, even outside its HDI."
            )
    elif posterior is None or not posterior.modes:
        yield "There is no single MAP: the posterior is flat at its highest."
    elif len(posterior.modes) > 1:
        places = " and ".join(map(first.show, posterior.modes[:3]))
        more = ", among others" if len(posterior.modes) > 3 else ""
        yield f"There is no single MAP: the posterior is equally high at {places}{more}."
    elif isinstance(posterior, Continuous):
        yield from _about_edge(posterior.modes[0], posterior)


def _about_edge(mode: float, posterior: Continuous) -> Iterator[str]:
    if posterior.lumps and _little_lies_near(mode, posterior):
        yield (
            f"The MAP is {mode:g} only because the prior's density is infinite there. Little "
            "probability lies near it, so the median and the intervals are the better guide."
        )
    elif mode in posterior.support:
        yield (
            f"The MAP is {mode:g}, on the edge of what is possible: the posterior rises all "
            "the way to it. The interval shows how far from the edge the truth may be."
        )


def _little_lies_near(pole: float, posterior: Continuous) -> bool:
    reach = abs(posterior.median - pole) / 2 + 1e-15 * pole + 1e-99
    return bool(posterior.probability(pole - reach, pole + reach) < 0.01)


def _about_spread(estimate: Figures, subject: str, discrete: bool) -> Iterator[str]:
    if estimate.equal_tailed is None or estimate.median is None:
        yield f"The posterior of {subject} is so spread out that its intervals pass 10^150."
    elif estimate.hdi is None:
        why = (
            "equally probable values compete for the last place"
            if discrete
            else "it is flat where the interval would end"
        )
        yield f"The posterior of {subject} has no single HDI: {why}."
    elif estimate.hdi_mass:
        yield f"The HDI is the fewest values that reach the level: {percent(estimate.hdi_mass)}."
    elif len(estimate.hdi) > 1:
        yield (
            f"The HDI of {subject} comes in {len(estimate.hdi)} pieces, because the values "
            "between them are less probable than those on either side."
        )
    if estimate.sd is None:
        lacking = (
            "standard deviation" if estimate.mean is not None else "mean or standard deviation"
        )
        yield f"The posterior of {subject} has such heavy tails that it has no finite {lacking}."
