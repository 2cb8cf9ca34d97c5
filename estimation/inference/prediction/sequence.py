"""The posterior after each observation, and made-up observations to watch it learn from."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from estimation.errors import InputError
from estimation.fields import Number
from estimation.inference.fit import Fit
from estimation.inference.prediction.forecast import observations_field
from estimation.models import Model

MAX_DRAWS = 100_000
DRAWS = Number("The number of draws", low=0, high=MAX_DRAWS, whole=True)
SEED = Number("Seed", "The same seed gives the same draws.", 0, 2**32, whole=True, span=(0, 100))


class Updating:
    """A fit's observations one at a time, followed by any `further` ones.

    Data whose order is not known count as seen from the start.

    `fit` is a result of `fit`, and `further` data of the same model made from single values.

    >>> updating = Updating(fit(Binomial.from_values([1, 0, 1]), Beta(2, 2)))
    >>> print(updating.after(2).posterior)
    Beta(3, 3)
    """

    def __init__(self, fit: Fit, further: Model | None = None) -> None:
        rows = further and further.rows
        if further and (type(further) is not type(fit.data) or not rows or rows.count is not None):
            raise InputError("Further data must be single observations of the same model.")
        self.fit = fit
        # Rows with a size of their own, such as an exposure, come after the plain values.
        self._batches = rows if rows and rows.columns else None
        known = [each.values for each in (fit.data, further) if each and each.values is not None]
        self.values = np.concatenate([*known, []])
        self._start = fit.data if fit.data.values is None and fit.data.size else None

    def __len__(self) -> int:
        return len(self.values) + (len(self._batches.value) if self._batches else 0)

    def after(self, step: int) -> Fit:
        """The fit to the first `step` observations."""
        step = int(Number("The step", low=0, high=len(self), whole=True).check(step))
        like = self.fit.data
        data = like.of_values(self.values[:step])
        data = self._start.plus(data) if self._start else data
        if self._batches and (taken := step - len(self.values)) > 0:
            sizes = {name: column[:taken] for name, column in self._batches.columns.items()}
            values = self._batches.value[:taken]
            data = data.plus(like.from_values(values, dispersion=like.dispersion, **sizes))
        return self.fit.with_data(data)

    def steps(self, most: int = 120) -> list[int]:
        """Every step; or of a long sequence, steps spread evenly on a logarithmic scale."""
        if len(self) <= most:
            return list(range(len(self) + 1))
        return [0, *np.unique(np.geomspace(1, len(self), most).round().astype(int)).tolist()]


def simulate(
    like: Model, truth: float | Sequence[float], size: int, seed: int = 0, *, batch: float = 1
) -> Model:
    """Data of the same model and settings as `like`, drawn at true values of its parameters.

    With the same seed, a longer run begins with the shorter one.

    `truth` has a value a parameter, `size` is the number of observations, and `seed` picks the run.
    Successes and events can come in batches: each draw is then over `batch` trials or exposure.

    >>> simulate(Binomial(0, 0), truth=0.7, size=100, seed=1).trials
    100
    """
    values = np.atleast_1d(truth).tolist()
    if len(values) != len(like.parameters):
        raise InputError(f"Give one true value for each of: {', '.join(like.parameters[:8])}.")
    values = [field.check(value) for field, value in zip(truth_fields(like), values, strict=True)]
    if like.has_categories and not any(values):
        raise InputError("At least one true share must be greater than 0.")
    random = np.random.default_rng(int(SEED.check(seed)))
    size = int(DRAWS.check(size))
    if batch == 1 or not comes_in_batches(like):
        return like.of_values(like.simulate(values, size, random))
    batch = observations_field(like).check(batch)
    counts = like.about().draw_statistic(np.full(size, values[0]), batch, random)
    [column] = like.layouts[1].keys() - {"value"}
    return like.from_values(counts, dispersion=like.dispersion, **{column: np.full(size, batch)})


def comes_in_batches(data: Model) -> bool:
    return data.has_one_parameter and data.about().statistic_kind == "count"


def suited_step(data: Model) -> float:
    """A round amount of new data that moves the posterior a little. For small data it is 1."""
    amount = data.size / 100
    if comes_in_batches(data) and data.size:
        events = data.about().statistic.value * data.dispersion
        amount = max(amount, 0.1 * data.size / max(events, 1))
        if not data.unit_is_whole and data.size < 1:
            return float(10.0 ** math.floor(math.log10(amount)))
    elif data.has_one_parameter and data.size:
        amount = data.about().statistic.observations / 100
    return float(10 ** max(math.floor(math.log10(amount or 1)), 0))


def truth_fields(data: Model) -> list[Number]:
    """What each parameter's true value can be. Shares of categories need not add up to 1."""
    if data.has_categories:
        return [Number(name, low=0, high=1) for name in data.parameters]
    if data.has_one_parameter:
        data = data.about()
        low, high = max(data.support[0], -1e40), min(data.support[1], 1e40)
        low = 1e-40 if data.statistic_falls else low  # or no wait would end
        return [Number(f"True {data.symbol}", low=low, high=high, scale="location")]
    return [
        Number("True μ", low=-1e40, high=1e40, scale="location"),
        Number("True σ²", low=1e-80, high=1e80, scale="logarithmic", span=(0.1, 10)),
    ]


def true_parameter(data: Model, truth: Sequence[float], index: int) -> float:
    return truth[index] / sum(truth) if data.has_categories else truth[index]


def plausible_truth(fit: Fit, random: np.random.Generator | None = None) -> list[float]:
    """Round values near what is believed now; or with `random`, a draw from that belief."""
    mild: Any = fit.data.suggested_prior()
    known = fit if fit.posterior else Fit(fit.data, mild, mild, fit.level, fit.name)
    if random and known.posterior:
        pairs = zip(known.posterior.draw(random, 1).ravel(), truth_fields(fit.data), strict=True)
        return [float(np.clip(value, field.low, field.high)) for value, field in pairs]
    values = []
    for index, field in enumerate(truth_fields(fit.data)):
        belief: Any = known.marginal(index)
        if fit.data.has_categories:
            value = float(f"{belief.mean:.2g}")
        else:
            width = min(float(np.ptp(belief.equal_tailed(0.5))), 1e40) or 1e-6
            value = round(min(belief.median, 1e40), 1 - math.floor(math.log10(width)))
        values.append(min(max(value, field.low), field.high))
    return values
