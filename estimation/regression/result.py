"""`regress`, and its result."""

from functools import cached_property
from typing import Any

from estimation.distributions import Family, Flat
from estimation.distributions.base import LEVEL
from estimation.fields import positive
from estimation.regression import description, wording
from estimation.regression.data import Rows
from estimation.regression.fit import LinearFit
from estimation.regression.penalties import read_penalty
from estimation.regression.prediction import Prediction, predict
from estimation.regression.residuals import Finding, findings
from estimation.wording.sheet import Sheet, Tabular

SIGMA = positive("σ", "The standard deviation of the noise, in the units of y.")


class Regression(LinearFit, Tabular):
    """The result of `regress`.

    `mle` and `map` are arrays in the data's units: the intercept, then the columns or powers, as
    `names` lists them. One that is not unique is None, and `notes` says why. `alpha` is the penalty
    that scikit-learn would take, and `noise` the standard deviation of the noise.

    >>> line = regress([1, 2, 3, 4], [3.1, 4.9, 7.1, 8.9])
    >>> line.names, round(line.estimate(1).mle, 2)
    (('intercept', 'x'), 1.96)
    """

    _internal = (
        *("basis_map", "basis_mle", "draft", "least_squares", "losses", "map_only", "peaks"),
        *("penalty", "posterior", "records", "sizes", "standard_map", "summary", "training_errors"),
    )

    @property
    def prior(self) -> Family:
        return self.penalty.prior if self.penalty else Flat()

    @cached_property
    def findings(self) -> list[Finding]:
        """The ways in which the residuals contradict the model."""
        return findings(self)

    @property
    def notes(self) -> list[str]:
        return wording.cautions(self) + wording.contradictions(self, self.findings)

    def predict(self, x: Any) -> Prediction:
        """The curves and bands at new values of `x`. Columns with names are matched by them."""
        return predict(self, x)

    def to_dict(self) -> dict[str, Any]:
        """The result as strict JSON."""
        return {
            "model": "linear",
            "response": self.rows.response,
            "rows": len(self.rows),
            "degree": self.degree,
            "prior": self.prior.to_dict(),
            "sigma": self.sigma,
            "level": self.level,
            "noise": self.noise,
            "alpha": self.alpha,
            "log_evidence": self.log_evidence,
            "parameters": [estimate.to_dict() for estimate in self.parameters],
            "notes": self.notes,
        }

    def records(self) -> list[dict[str, Any]]:
        """A flat row for each coefficient. An HDI in several pieces gets further columns."""
        shared = {"log_evidence": self.log_evidence}
        return [estimate.record(self.level, shared) for estimate in self.parameters]

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each coefficient."""
        import pandas as pd

        return pd.DataFrame(self.records())

    def sheets(self) -> list[Sheet]:
        return description.sheets(self, self.findings)


def regress(
    x: Any,
    y: Any,
    degree: int = 1,
    prior: Any = None,
    sigma: float | None = None,
    *,
    level: float = 0.95,
) -> Regression:
    """Fit y = intercept + coefficients × columns + normal noise, by MLE and MAP.

    Parameters
    ----------
    x : n numbers, or n rows of up to 50 columns. A DataFrame lends its names.
    y : n numbers.
    degree : of the polynomial in a single column, up to 12.
    prior : `Normal(0, sd)` for ridge or `Laplace(0, scale)` for the lasso, in the units of y, on
        the coefficient of each column or power scaled to unit standard deviation. By default flat,
        as the intercept's always is.
    sigma : the standard deviation of the noise. By default it is integrated out under 1/σ².
    level : of the intervals and bands.

    Examples
    --------
    >>> from estimation import Normal
    >>> line = regress([0, 0, 2, 2], [1, 1, 5, 5], prior=Normal(0, 0.5), sigma=1)
    >>> line.mle.round(6), line.map.round(6), line.alpha
    (array([1., 2.]), array([2., 1.]), 4.0)
    >>> line.predict([3]).map.round(6)
    array([5.])
    """
    rows = Rows.read(x, y)
    degree = rows.check_degree(degree)
    rows.refuse_constant(degree)
    sigma = None if sigma is None else SIGMA.check(sigma)
    return Regression(rows, degree, read_penalty(prior), sigma, LEVEL.check(level))
