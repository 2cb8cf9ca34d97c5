"""What new data to expect."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import Any, ClassVar, NamedTuple, cast

import numpy as np

from estimation.distributions import (
    Continuous,
    Discrete,
    Distribution,
    Improper,
    Mixture,
    Normal,
    StudentT,
)
from estimation.distributions.base import Univariate
from estimation.errors import InputError
from estimation.fields import MAX_COUNT, SMALLEST, Number
from estimation.inference.comparison.contrast import Contrast, lumps_of
from estimation.inference.fit import Fit
from estimation.models import Model, OneParameter
from estimation.numerics import Array, Interval, Numbers, elementwise
from estimation.numerics.edges import distinct
from estimation.numerics.mesh import Mesh
from estimation.numerics.roots import solve


class Forecast(Univariate):
    """The distribution of a model's statistic over new observations, given a belief.

    Where the data have a dispersion, new data vary that many times more than the model says.
    """

    _internal: ClassVar[Sequence[str]] = ("as_data", "belief", "cdf_given", "kind", "model")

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

    def pdf(self, statistic: Numbers) -> Numbers:
        """The probability of a count, or the density of anything else."""
        x, (low, high) = np.asarray(statistic, dtype=float) / self._stretch, self.support
        if self.kind == "count":
            possible = (x >= low) & (x <= high) & (x == np.floor(x)) & np.isfinite(x)
        else:
            possible = (x > low) & (x < high)
        heights = np.where(np.isnan(x), np.nan, 0.0)
        heights[possible] = self._heights(x[possible]) / self._stretch
        return heights if heights.ndim else float(heights)

    @cached_property
    def _conjugates(self) -> list[tuple[Any, float]]:
        """The belief as weighted members of the conjugate family; empty if it is not that."""
        belief = self.belief
        parts = belief.parts if isinstance(belief, Mixture) else [(belief, 1.0)]
        return parts if all(isinstance(part, self.model.conjugate) for part, _ in parts) else []

    @cached_property
    def _listed(self) -> Array | None:
        """The probability of every count, where the model can list them."""
        if not self._conjugates:
            return self.model.listed_forecast(self.observations, self.belief)
        lists = [
            self.model.listed_forecast(self.observations, part) for part, _ in self._conjugates
        ]
        if lists[0] is None:
            return None
        return np.asarray(self._blended(lists))

    def _blended(self, answers: Iterable[Numbers]) -> Numbers:
        pairs = zip(answers, self._conjugates, strict=True)
        return sum(weight * answer for answer, (_, weight) in pairs)

    def _heights(self, statistics: Array) -> Numbers:
        if self._listed is not None:
            return self._listed[statistics.astype(int)]
        model, amount = self.model, self.observations / self._stretch
        if self._conjugates:
            logs = (model.log_forecast(statistics, amount, part) for part, _ in self._conjugates)
            return self._blended(map(np.exp, logs))
        if not isinstance(self.belief, Discrete):
            return elementwise(self._integrated, statistics)
        places, masses = self.belief.possible
        batches = np.array_split(statistics[:, None], 1 + len(statistics) * len(places) // 2**16)
        return np.hstack([np.exp(model.log_sampling(x, amount, places)) @ masses for x in batches])

    def _integrated(self, statistic: float) -> float:
        data = self.model.with_statistic(statistic, self.observations / self._stretch)
        likelihood, (places, masses) = data.likelihood, lumps_of(self.belief)
        belief = cast(Continuous, self.belief).quick
        total = masses @ likelihood.pdf(places) if len(places) else 0.0
        cuts = distinct([belief.edges, likelihood.landmarks()[0]])
        mesh = Mesh(cuts[(cuts >= belief.edges[0]) & (cuts <= belief.edges[-1])])
        total += (belief.masses(mesh) * likelihood.pdf(mesh.offsets, mesh.origins)).sum()
        return data.statistic.area * float(total)

    @cached_property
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
        if self._listed is not None and 0 <= statistic < self.observations:
            return min(float(self._listed[: int(statistic) + 1].sum()), 1.0)
        return float(self._at_most(statistic, self._below))

    def cdf_given(self, statistic: float, parameters: Array) -> Array:
        """The `cdf` at one statistic, if the parameter were known to be each of `parameters`."""
        if self.kind == "count" and self.model.dispersion != 1:
            beliefs = (only(self.model, value) for value in parameters.tolist())
            return np.array(
                [Forecast(self.model, each, self.observations).cdf(statistic) for each in beliefs]
            )
        found = self._at_most(statistic, lambda threshold: threshold.cdf(parameters))
        return np.broadcast_to(found, parameters.shape)

    def _at_most(self, statistic: float, below: Callable[[Continuous], Numbers]) -> Numbers:
        """`below` gives the chance that a draw from the statistic's threshold is the lesser."""
        if math.isinf(statistic):
            return float(statistic > 0)
        statistic = math.floor(statistic) if self.kind == "count" else statistic / self._stretch
        if (self.kind == "count" and statistic < 0) or (self.kind == "duration" and statistic <= 0):
            return 0.0
        data = self.model.with_statistic(statistic, self.observations / self._stretch)
        if (threshold := data.statistic.threshold) is None:
            return 1.0
        return below(threshold) if self.model.statistic_falls else 1 - below(threshold)

    def _below(self, threshold: Continuous) -> float:
        if isinstance(self.belief, Discrete):
            places, masses = self.belief.possible
            return float(masses @ threshold.cdf(places))
        known = [self.model.below_threshold(part, threshold) for part, _ in self._conjugates]
        if not known or None in known:
            return float(Contrast(self.belief, threshold, relative=False).cdf(0.0))
        return min(float(self._blended(known)), 1.0)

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
