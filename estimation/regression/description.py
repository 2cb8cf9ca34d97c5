"""All that is said of a regression, which report, CSV, script and command line all show."""

from collections.abc import Sequence

from estimation.formatting import plain
from estimation.regression import wording
from estimation.regression.captions import nothing_found
from estimation.regression.fit import LinearFit
from estimation.regression.residuals import Finding
from estimation.wording.sheet import Sheet


def sheets(fit: LinearFit, findings: Sequence[Finding]) -> list[Sheet]:
    """The verdict and its warnings come first."""
    said, (mle, peak) = wording.formulas(fit), fit.losses
    lines = [
        (said.error, mle.error, peak.error),
        (f"+ Penalty: {said.penalty}", mle.penalty, peak.penalty),
        ("= Loss", sum(mle), sum(peak)),
    ]
    rows = [[name, *(plain(each, 3) for each in losses)] for name, *losses in lines]
    header = ["", "At one MLE" if fit.mle is None else "At the MLE", "At the MAP"]
    notes = wording.cautions(fit) + [nothing_found(fit)] * (not findings)
    return [
        Sheet(
            wording.question(fit),
            [],
            [],
            [wording.sentence(fit), *wording.contradictions(fit, findings)],
        ),
        wording.coefficients_sheet(fit, notes),
        Sheet("What the MAP minimises", header, rows, [f"λ is {plain(fit.alpha, 3)}."]),
    ]
