"""The words beside a regression's further charts."""

from estimation.formatting import plain
from estimation.regression.fit import LinearFit
from estimation.regression.residuals import can_be_checked
from estimation.regression.wording import on_zeros


def about_paths(fit: LinearFit) -> str:
    if fit.penalty and fit.penalty.power == 1:
        return "Under a Laplace prior the coefficients reach exactly zero, one after another."
    return "Under a normal prior all the coefficients shrink toward zero, and none gets there."


def about_contours(fit: LinearFit, pair: tuple[int, int]) -> list[str]:
    said = ["With a flat prior the posterior is the likelihood, so the MAP is the MLE."]
    if fit.penalty:
        said = [
            "The prior pulls toward zero and the likelihood toward the MLE. The MAP is where the "
            "two pulls balance.",
            "A Laplace prior has corners on the axes, so the MAP snaps to an axis as it tightens."
            if fit.penalty.power == 1
            else "A normal prior is round, so the MAP nears the axes without ever landing on one.",
        ]
        if len(fit.names) == 3:
            said.append("The two thin contours through the MAP just touch there.")
    if not all(fit.summary.determined[index] for index in pair):
        said.append(
            "The likelihood has no single peak here: it is level along a line, or all over."
        )
    elif fit.noise is None:
        said.append("No row is left over to show the noise, so there are no contours. State σ.")
    if len(fit.names) > 3:
        said.append(
            "The other coefficients take their best values at each point"
            + (", but in the posterior they stay at their MAP." if fit.map_only else ".")
            + " They pull too, so the MAP need not lie between zero and the MLE."
        )
    if fit.sigma is None and fit.noise:
        said.append(f"The contours are drawn at σ = {plain(fit.noise, 3)}.")
    return said + on_zeros(fit)


def about_scores(fit: LinearFit, folds: int) -> str:
    held = "each row is" if folds == len(fit.rows) else "each fifth of the rows is"
    evidence = (
        "The evidence, shown less its best, needs no rows held out."
        if fit.penalty and not fit.map_only
        else "The evidence needs a normal prior, or a Laplace prior on at most two coefficients."
    )
    return f"For the held-out error, {held} predicted from the others. {evidence}"


def nothing_found(fit: LinearFit) -> str:
    if not can_be_checked(fit):
        return "The fit leaves too little over to check its residuals for a pattern."
    return (
        "Nothing in the residuals contradicts the model: no bend, changing spread, outlier or "
        "likeness between neighbouring rows."
    )
