"""The derivation of a fit, line by line."""

from estimation.distributions import Discrete, Improper, Mixture
from estimation.distributions.perks import stems_from_perks
from estimation.formatting import plain
from estimation.models.base import DerivationLine
from estimation.wording.result import Result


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
