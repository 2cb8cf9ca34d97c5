"""The derivation of a fit, line by line."""

import re

import numpy as np

from estimation.distributions import Discrete, Improper, Mixture
from estimation.distributions.perks import stems_from_perks
from estimation.formatting import exponential, plain
from estimation.models.base import DerivationLine
from estimation.wording.result import Result
from estimation.wording.sheet import Sheet

_MOST_VALUES = 12
_BRACES = re.compile(r"\{([^{}]*)\}")


def sheet(fit: Result) -> Sheet:
    """The `steps` in plain text."""
    lines = [title + ": " + _BRACES.sub(r"(\1)", formula) for title, formula in steps(fit)]
    return Sheet(f"{fit.name}: step by step", [], [], lines)


def bayes_sheet(fit: Result) -> Sheet | None:
    """Prior × likelihood = posterior, value by value, under a discrete prior."""
    prior, posterior = fit.prior, fit.posterior
    if not isinstance(prior, Discrete) or not isinstance(posterior, Discrete):
        return None
    data = fit.data.about()
    shown = np.sort(np.argsort(-posterior.probabilities, kind="stable")[:_MOST_VALUES])
    values, priors = np.array(prior.values)[shown], prior.probabilities[shown]
    logs = np.asarray(data.log_likelihood(values))
    with np.errstate(divide="ignore"):
        products = logs + np.log(priors)
    columns = zip(values, priors, logs, products, posterior.probabilities[shown], strict=True)
    rows = [
        [plain(value), plain(before, 4), exponential(log), exponential(product), plain(after, 4)]
        for value, before, log, product, after in columns
    ]
    header = [data.symbol, "Prior", "× Likelihood", "= Product", "Posterior"]
    caption = "The posterior is each product divided by their sum."
    if len(shown) < len(prior.values):
        caption += f" These are the {len(shown)} most probable values."
    return Sheet(f"{fit.name}: Bayes' rule", header, rows, [caption])


def steps(fit: Result) -> list[DerivationLine]:
    data = fit.data.effective
    if not data.size:
        return [DerivationLine("No data", "the likelihood is constant, so posterior = prior")]
    lines = data.likelihood_steps()
    if (factor := fit.data.dispersion) != 1:
        lines.insert(0, DerivationLine("Dispersion", f"the totals over {plain(factor)}: {data}"))
    if fit.posterior is None:
        return [
            *lines,
            DerivationLine("Posterior", "prior × likelihood cannot be scaled to a total of 1"),
        ]
    if isinstance(fit.prior, Improper):
        limit = DerivationLine(
            f"{fit.stated_prior} prior", f"updates as the limit {fit.prior.limit} would"
        )
        return [*lines, limit, *data.update_steps(fit.prior.limit, fit.posterior)[1:]]
    if isinstance(fit.prior, data.conjugate):
        update = data.update_steps(fit.prior, fit.posterior)
        # The line after the posterior is the joint peak, which under this prior is not the MAP.
        return [*lines, *(update[:2] if stems_from_perks(fit.prior) else update)]
    return [*lines, DerivationLine("Prior", str(fit.prior)), *_general(fit, data.about().symbol)]


def _general(fit: Result, symbol: str) -> list[DerivationLine]:
    total = "Σ" if isinstance(fit.prior, Discrete) else "∫"
    product = f"p({symbol}) p(data | {symbol})"
    lines = []
    if fit.log_evidence is not None:
        lines.append(
            DerivationLine("Evidence", f"{total} {product} = e^{{{plain(fit.log_evidence)}}}")
        )
    if isinstance(fit.prior, Mixture):
        weights = ", ".join(plain(weight, 4) for weight in (fit.weights or [])[:8])
        lines.append(
            DerivationLine("New weights", f"each old weight × its component's evidence → {weights}")
        )
        lines.append(DerivationLine("Posterior", str(fit.posterior)))
    else:
        lines.append(
            DerivationLine("Posterior", f"p({symbol} | data) = {{{product}}}/{{evidence}}")
        )
    if (peak := fit.peak()) is not None:
        lines.append(
            DerivationLine("MAP", f"the {symbol} with the greatest product = {plain(peak)}")
        )
    return lines
