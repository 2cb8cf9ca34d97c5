"""What new data to expect."""

import math
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any, ClassVar, NamedTuple, cast

import numpy as np

from estimation.distributions import Continuous, Discrete, Distribution, Improper, Normal, StudentT
from estimation.distributions.base import Univariate
from estimation.errors import InputError
from estimation.fields import MAX_COUNT, SMALLEST, Number
from estimation.inference.comparison.contrast import Contrast, lumps_of
from estimation.inference.fit import Fit
from estimation.models import Model, OneParameter
from estimation.numerics import Array, Interval, Numbers, elementwise
from estimation.numerics.mesh import Mesh
from estimation.numerics.roots import solve


class Forecast(Univariate):
    """The distribution of a model's statistic over new observations, given a belief.

    Where the data have a dispersion, new data vary that many times more than the model says.
    """

    _internal: ClassVar[Sequence[str]] = ("as_data", "belief", "kind", "model")

    def __init__(self, model: OneParameter, belief: Distribution, observations: float) -> None:
        self.model, self.belief, self.observations = model, belief, observations
        self.kind = model.statistic_kind
        # A dispersed time is the time of fewer events, stretched.
        self._stretch = model.dispersion if self.kind == "duration" else 1.0
        if self.kind == "count" and model.dispersion != 1:
            self.belief = _widened(model, belief, observations)

    def as_data(self, statistic: float) -> OneParameter:
        """New data with this statistic, as a fit would take them."""
        dispersion = self.model.dispersion
        return self.model.with_statistic(statistic / dispersion, self.observations / dispersion)

    @cached_property
    def _values(self) -> tuple[Any, Any]:
        """The places and masses of the belief's lumps."""
        return self.belief.possible if isinstance(self.belief, Discrete) else lumps_of(self.belief)

    def _data_with(self, statistic: float) -> OneParameter | None:
        """None for a value that the statistic cannot take."""
        if (self.kind == "count" and statistic < 0) or (self.kind == "duration" and statistic <= 0):
            return None
        return self.model.with_statistic(statistic, self.observations / self._stretch)

    def pdf(self, statistic: Numbers) -> Numbers:
        """The probability of a count, or the density of anything else."""
        return elementwise(self._pdf, statistic)

    def _pdf(self, statistic: float) -> float:
        return self._plain_pdf(statistic / self._stretch) / self._stretch

    def _plain_pdf(self, statistic: float) -> float:
        data, belief = self._data_with(statistic), self.belief
        if data is None or math.isinf(statistic) or (taken := data.statistic).value != statistic:
            return 0.0
        if self.kind == "count" and statistic % 1:
            return 0.0
        if isinstance(belief, data.conjugate):
            return taken.area * math.exp(data.log_overlap(belief, data.update(belief)))
        places, masses = self._values
        likelihood = data.likelihood
        total = masses @ likelihood.pdf(places) if len(places) else 0.0
        if isinstance(belief, Continuous):
            density = belief.quick
            edges = np.union1d(density.edges, likelihood.landmarks()[0])
            mesh = Mesh(edges[(edges >= density.edges[0]) & (edges <= density.edges[-1])])
            total += (density.masses(mesh) * likelihood.pdf(mesh.offsets, mesh.origins)).sum()
        return taken.area * float(total)

    @property
    def support(self) -> Interval:
        if self.kind == "count":
            most = self.model.with_statistic(math.inf, self.observations)
            return 0.0, float(most.statistic.value)
        return 0.0 if self.kind == "duration" else -math.inf, math.inf

    def cdf(self, statistic: Numbers) -> Numbers:
        """The probability of at most `statistic`."""
        return elementwise(self._cdf, statistic)

    def _between(self, low: Numbers, high: Numbers) -> Numbers:
        return super()._between(np.ceil(low) - 1 if self.kind == "count" else low, high)

    def _cdf(self, statistic: float) -> float:
        if math.isinf(statistic):
            return float(statistic > 0)
        statistic /= self._stretch
        data = self._data_with(math.floor(statistic) if self.kind == "count" else statistic)
        if data is None or (threshold := data.statistic.threshold) is None:
            return float(data is not None)
        if isinstance(self.belief, Discrete):
            places, masses = self._values
            below = float(masses @ threshold.cdf(places))
        else:
            below = float(Contrast(self.belief, threshold, relative=False).cdf(0.0))
        return below if self.model.statistic_falls else 1 - below

    def _quantile(self, probability: float) -> float:
        duration = self.kind == "duration"
        parameter = self.belief.quantile(
            1 - probability if self.model.statistic_falls else probability
        )
        guess = self.model.typical(parameter, self.observations)
        if self.kind == "count":
            if guess > 1e15:  # doubles soon skip whole numbers
                raise InputError("A prediction can reach counts of 10^15 at most.")
            start, step = float(round(guess)), float(math.ceil(math.sqrt(guess + 1)))
        elif duration:
            start, step = math.log(guess), 1 / math.sqrt(self.observations)
        else:
            start, step = guess, self.model.with_statistic(guess, self.observations).likelihood.sd

        @cache
        def miss(x: float) -> float:
            return self._cdf(math.exp(min(max(x, -300), 300)) if duration else x) - probability

        if duration and parameter < 1e-90:  # at a rate of all but 0, the wait has no end
            return math.inf
        direction = 1 if miss(start) < -1e-14 else -1
        for _ in range(200):
            if (miss(start + direction * step) < -1e-14) != (direction > 0):
                break
            start, step = start + direction * step, 2 * step
        low, high = sorted([start, start + direction * step])
        if self.kind != "count":
            root = solve(miss, low, high, step * 1e-9)
            return math.exp(min(max(root, -300), 300)) if duration else root
        while low < (middle := (low + high) // 2) < high:
            low, high = (middle, high) if miss(middle) < -1e-14 else (low, middle)
        return high

    def draw(self, random: np.random.Generator, size: int) -> Array:
        parameters, amount = self.belief.draw(random, size), self.observations / self._stretch
        return self._stretch * self.model.draw_statistic(parameters, amount, random)


class Prediction(NamedTuple):
    """Each has `pdf`, `cdf`, `quantile` and `equal_tailed`, or is None where it does not exist."""

    statistic: str
    posterior: Forecast | Continuous | None
    mle: Forecast | Continuous | None
    map: Forecast | Continuous | None
    prior: Forecast | Continuous | None


def predict(fit: Fit, observations: float = 1, index: int = 0) -> Prediction:
    """The next `observations`: their successes, events, total time or average.

    For categories, the count of the one at `index`.

    `fit` is a result of `fit`. The prediction has a distribution for each belief: `posterior`,
    `prior`, and the plug-in values `mle` and `map`.

    >>> ahead = predict(fit(Binomial(1, 1)), observations=2)
    >>> round(ahead.posterior.probability(1, 2), 4)
    0.8333
    """
    observations = observations_field(fit.data).check(observations)
    prior = None if isinstance(fit.prior, Improper) else fit.prior
    if fit.data.has_unknown_variance:
        after, before = (
            _average(belief, observations) if belief else None for belief in (fit.posterior, prior)
        )
        at_mle, at_map = (
            Normal.unchecked(mean=mean, sd=math.sqrt(variance / observations)) if variance else None
            for mean, variance in (fit.data.estimates, (fit.peak(0), fit.peak(1)))
        )
        return Prediction("average", after, at_mle, at_map, before)
    model = fit.data.about(index)
    points = fit.data.estimates[index], fit.peak(index)
    # At a rate of 0 nothing ever happens, so there is no time to predict.
    plugged = [
        None if point is None or (model.statistic_falls and not point) else only(model, point)
        for point in points
    ]
    beliefs = fit.marginal(index), *plugged, fit.prior_marginal(index)
    name = "times it comes up" if fit.data.has_categories else model.statistic_name
    return Prediction(
        name, *(Forecast(model, belief, observations) if belief else None for belief in beliefs)
    )


def observations_field(data: Model) -> Number:
    """An amount of new data: whole, unless it is an exposure."""
    whole = data.unit_is_whole
    low, high = (1, MAX_COUNT) if whole else (SMALLEST, 1e50)
    return Number("Next", f"How many {data.unit[1]}.", low, high, whole, "logarithmic", (1, 1000))


def usual_amount(data: Model) -> float:
    """How much new data to ask about, until the user says."""
    if not data.unit_is_whole:
        return float(f"{data.size or 1:.1g}")
    return 10 if not data.has_unknown_variance and data.about().statistic_kind == "count" else 1


def only(model: OneParameter, value: float) -> Discrete:
    """Certainty of one value."""
    if model.statistic_falls and not value:
        raise InputError("At a rate of 0 nothing ever happens.")
    return Discrete.unchecked(values=(value,), weights=(1.0,))


def _widened(model: OneParameter, belief: Distribution, observations: float) -> Distribution:
    """A belief under which a plain count has the mean and the variance of a dispersed one."""
    mean, variance, ceiling = belief.mean, belief.sd**2, model.support[1]
    room = mean - (mean**2 + variance) / ceiling  # one observation's variance, on average
    others = observations - 1 / ceiling
    if not (0 < room < math.inf and others > 0):
        return belief
    share = min((model.dispersion - 1) / others, 0.999 * ceiling)
    return cast(Distribution, model.conjugate.matching(mean, math.sqrt(variance + share * room)))


def _average(belief: Any, observations: float) -> StudentT:
    scale = math.sqrt(belief.scale / belief.shape * (1 / observations + 1 / belief.kappa))
    return StudentT.unchecked(df=2 * belief.shape, location=belief.mean, scale=scale)
