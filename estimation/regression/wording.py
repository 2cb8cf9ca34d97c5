"""A regression in words and tables."""

from collections.abc import Sequence
from typing import NamedTuple

from estimation.errors import quoted
from estimation.formatting import counted, level_percent, plain, resolved
from estimation.numerics import Interval
from estimation.regression.fit import LinearFit
from estimation.regression.residuals import Finding
from estimation.wording.sheet import Sheet

_CONTRADICTIONS = {
    "bend": "The residuals follow a curve, so the model misses a bend in the data. "
    "Try a higher degree, or transform a column.",
    "spread": "The residuals are wider on one side than on the other, but the model takes the "
    "noise to be the same everywhere. The intervals may mislead; the log of y often helps.",
    "outlier": "Row {row:,} of those used lies {size} standard deviations from the curve that the "
    "others give, too far for normal noise. Such a point pulls hard on both the MLE and the MAP.",
    "order": "The residuals of neighbouring rows are alike, but the model takes them to be "
    "independent. The intervals are probably too narrow.",
    "noise": "The residuals have a standard deviation of {size}, which contradicts the stated σ "
    "of {sigma}. Correct σ, or leave it unknown.",
    "prior": "The MAP's residuals are far larger than they need be: the prior holds the curve "
    "away from the data. Try a wider prior.",
}


class Formulas(NamedTuple):
    error: str
    penalty: str
    strength: str


_FORMULAS = {  # by the power in the penalty
    0: Formulas("Squared error", "none", "0"),
    1: Formulas("Squared error / 2n", "λ Σ|w|", "σ² / (n × width)"),
    2: Formulas("Squared error", "λ Σw²", "σ² / width²"),
}


def formulas(fit: LinearFit) -> Formulas:
    return _FORMULAS[fit.penalty.power if fit.penalty else 0]


def title(fit: LinearFit) -> str:
    rows, columns = fit.rows, fit.rows.columns
    inputs = columns[0] if len(columns) == 1 else f"{len(columns)} columns"
    degree = f", degree {fit.degree}" if len(columns) == 1 else ""
    return f"{rows.response} from {inputs}{degree}: {counted(len(rows), 'row')}"


def question(fit: LinearFit) -> str:
    columns = fit.rows.columns
    inputs = " and ".join(columns) if len(columns) <= 2 else f"these {len(columns)} columns"
    return f"How does {fit.rows.response} depend on {inputs}?"


def coefficients_sheet(fit: LinearFit, notes: Sequence[str] = ()) -> Sheet:
    level = level_percent(fit.level)
    header = ["", "MLE", f"{level} confidence", "MAP", "Mean", "SD", f"{level} HDI"]
    rows = [
        [
            each.name,
            each.show_mle(),
            each.show_interval(each.confidence),
            "0" if each.map == 0 else each.show(each.map),
            each.show(each.mean),
            each.show(each.sd),
            each.show_hdi(),
        ]
        for each in fit.parameters
    ]
    if _is_noiseless(fit):  # all that would be left of the intervals is rounding error
        header, rows = ["", "MLE", "MAP"], _noiseless_rows(fit)
    elif fit.posterior is None:
        header, *rows = (row[:4] for row in (header, *rows))
    return Sheet(title(fit), header, rows, [" ".join(facts(fit)), *notes])


def _is_noiseless(fit: LinearFit) -> bool:
    """Whether the points lie on a curve with rows to spare, and the MAP is that curve."""
    summary = fit.summary
    exact = fit.sigma is None and summary.exact and summary.freedom > 0 and summary.unique
    return exact and (fit.noise or 0) < 1e-9 * fit.rows.spread


def _noiseless_rows(fit: LinearFit) -> list[list[str]]:
    def show(value: float | None, interval: Interval | None) -> str:
        blur = 100 * (interval[1] - interval[0]) if interval else 0
        return plain(value if value and abs(value) > blur else 0, 9)

    return [
        [each.name, show(each.mle, each.confidence), show(each.map, each.equal_tailed)]
        for each in fit.parameters
    ]


def facts(fit: LinearFit) -> list[str]:
    said = ["Prior: flat."]
    if fit.penalty:
        said = [
            f"Prior: {fit.penalty.prior} on each standardised coefficient.",
            f"On standardised columns, scikit-learn's {estimator(fit)} gives this MAP.",
        ]
    if fit.sigma is not None:
        said.append(f"Noise: σ = {plain(fit.sigma)}, known.")
    elif fit.noise is not None and not _is_noiseless(fit):
        said.append(f"Noise: unknown and integrated out; σ is about {plain(fit.noise, 3)}.")
    if fit.log_evidence is not None:
        said.append(f"Log evidence: {resolved(fit.log_evidence, 1)}.")
    return said


def estimator(fit: LinearFit, digits: int = 6) -> str:
    """The call that gives the same MAP in scikit-learn."""
    if not fit.penalty:
        return "LinearRegression()"
    return f"{fit.penalty.estimator}(alpha={fit.alpha:.{digits}g})"


def cautions(fit: LinearFit) -> list[str]:
    """What is missing from a fit, or unusual about it, and why."""
    summary, notes = fit.summary, []
    if constant := [n for n, v in zip(fit.names[1:], summary.varies, strict=True) if not v]:
        notes.append(f"Constant in the rows used, and so left out of the fit: {_listed(constant)}.")
    if not summary.unique:
        notes.append(f"{_why_not_unique(fit)} {_what_chooses(fit)}")
    if fit.map_only:
        notes.append(
            "With more than two coefficients besides the intercept, a Laplace prior gives the MAP "
            "only: no mean, credible interval, band or evidence. A normal prior gives them all."
        )
    return notes + on_zeros(fit) + _on_noise(fit)


def on_zeros(fit: LinearFit) -> list[str]:
    return [
        f"The MAP of {quoted(each.name)} is exactly 0, but its posterior mean is "
        f"{plain(each.mean, 2)}: the peak sits on the prior's corner, and the mass does not."
        for each in fit.parameters[1:]
        if each.map == 0 and each.mean
    ]


def _why_not_unique(fit: LinearFit) -> str:
    count, size = len(fit.names), len(fit.rows)
    if count > size:
        return (
            f"There are {count} coefficients and only {size} points, so many fits are equally "
            "good and the MLE is not unique."
        )
    if fit.degree > 1:
        return (
            f"x has too few clearly different values for {count} coefficients, so many curves fit "
            "equally well and the MLE is not unique."
        )
    tied = [n for n, known in zip(fit.names, fit.summary.determined, strict=True) if not known]
    return (
        f"Some columns are collinear ({_listed(tied)}): one can stand in for the others, so many "
        "fits are equally good and the MLE is not unique."
    )


def _what_chooses(fit: LinearFit) -> str:
    if not fit.penalty:
        return "A flat prior cannot choose among them. A normal prior can, and gives one MAP."
    if fit.penalty.is_unique(fit.summary, fit.peaks[0]):
        return "The prior prefers small coefficients, so the MAP is unique."
    return (
        "A Laplace prior may not care how weight is shared among such columns, so this MAP can be "
        "one of several with the same fitted values. A normal prior gives just one."
    )


def _on_noise(fit: LinearFit) -> list[str]:
    summary = fit.summary
    if fit.sigma is not None or not summary.exact:
        return []
    if summary.freedom:
        return ["The fit is exact, so the data show no noise. If there is some, state σ."]
    if not fit.penalty:
        return ["No row is left over to show the noise, so there are no intervals. State σ."]
    return [
        "A fit can pass through every point, so the data cannot rule out zero noise. σ is taken "
        f"to be unlikely below {plain(summary.least_noise, 2)}, a tenth of y's standard deviation."
    ]


def contradictions(fit: LinearFit, findings: Sequence[Finding]) -> list[str]:
    return [
        _CONTRADICTIONS[kind].format(size=plain(size, 3), row=row + 1, sigma=plain(fit.sigma or 0))
        for kind, size, row in findings
    ]


def sentence(fit: LinearFit) -> str:
    """What the prior has done, for a reader who knows no statistics."""
    return _effect(fit) + " Here this prior gives the MAP only, with no bands." * fit.map_only


def _effect(fit: LinearFit) -> str:
    summary = fit.summary
    if not fit.penalty:
        if not summary.unique:
            return "Many fits are equally good, and a flat prior cannot choose among them."
        return "With a flat prior there is no penalty, so the MAP is the MLE: least squares."
    standard = fit.peaks[0].standard
    if not len(standard):
        return "A level line has only an intercept, and the prior leaves that alone."
    if not summary.unique:
        return "Many fits are equally good, so there is no single MLE. The prior picks the MAP."
    if zeros := int((standard == 0).sum()):
        count = counted(len(standard), "coefficient")
        return f"The prior sets {zeros} of {count} to exactly zero."
    free, held = fit.sizes
    kept = held / free if free else 1.0
    if kept > 0.95:
        return "The data outweigh the prior, so the MAP is almost the MLE."
    share = "under 0.1" if kept < 0.001 else plain(100 * kept, 2)
    return (
        f"The MAP gives up some fit to pay less penalty: its coefficients are {share}% the size "
        "of the MLE's."
    )


def _listed(names: Sequence[str]) -> str:
    return ", ".join(map(quoted, names[:6])) + ", …" * (len(names) > 6)


def method(fit: LinearFit) -> str:
    noise = (
        "The noise is normal, with a known standard deviation."
        if fit.sigma is not None
        else "The noise is normal, and its variance is integrated out under the prior 1/σ²."
    )
    return (
        "The MLE is least squares, found by QR decomposition. The MAP maximises the likelihood "
        "times the prior, which is on the coefficients of the columns or powers scaled to unit "
        f"standard deviation; the intercept's is flat. {noise} Nothing is sampled. Intervals and "
        f"bands are at {level_percent(fit.level)}, and the confidence intervals use the data alone."
    )
