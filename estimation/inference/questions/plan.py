"""Whether more data will show that one group is past a threshold."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from scipy import special

from estimation.distributions import Normal, StudentT
from estimation.errors import InputError
from estimation.fields import Number
from estimation.inference.fit import Fit
from estimation.inference.prediction.forecast import Forecast, observations_field, only, predict
from estimation.inference.prediction.planning import amount_seen
from estimation.inference.questions.quantity import Quantity, position
from estimation.inference.questions.search import Outcomes, for_power, least_needed, score
from estimation.inference.update import update
from estimation.models import Model
from estimation.numerics import Array, Numbers, edges, elementwise
from estimation.numerics.mesh import Mesh, resolve
from estimation.wording import plans as words
from estimation.wording.questions import more as more_data
from estimation.wording.questions import told
from estimation.wording.sheet import Sheet, Tabular

SURE = Number("How sure", "The probability that a verdict needs.", 0.5, 0.999999999, span=(0.5, 1))
POWER = Number("Power", "The chance of the verdict that you want.", 0.01, 0.9999, span=(0.5, 1))
_SHARES = np.array([0, 1e-12, 1e-4, 0.5, 1 - 1e-4, 1 - 1e-12])


def value_field(data: Model, index: int, label: str) -> Number:
    low, high = data.limits(index)
    return Number(label, low=max(low, -1e50), high=min(high, 1e50), scale="location")


def more_field(data: Model) -> Number:
    return replace(observations_field(data), label="More data")


@dataclass(frozen=True, repr=False)
class Plan(Tabular):
    """The result of `plan`."""

    _internal: ClassVar[Sequence[str]] = ("answer_for_power", "holds")

    fit: Fit
    more: float
    threshold: float
    side: str
    sure: float
    index: int = 0
    truth: float | None = None
    wanted_power: float | None = None

    @cached_property
    def chance(self) -> float | None:
        """Of the verdict, given what is believed now; None if there is no posterior yet."""
        return self._chance(self.more, None) if self.fit.posterior else None

    @cached_property
    def power(self) -> float | None:
        """The chance of the verdict if the parameter is `truth`."""
        return None if self.truth is None else self.power_at(self.truth)

    def power_at(self, truth: Numbers) -> Numbers:
        """The chance of the verdict if the parameter is `truth`, a number or an array."""
        truths = np.asarray(truth, dtype=float)
        if truths.size < 2:
            return elementwise(lambda value: self._chance(self.more, value), truths)
        if self.fit.data.has_unknown_variance and self.fit.posterior:
            # Truths share a mesh that grows with their number, so they go a few at a time.
            batches = np.array_split(truths.ravel(), 1 + truths.size // 40)
            found = [self._chance_for_mean(self.fit.posterior, self.more, x) for x in batches]
            return np.hstack(found).reshape(truths.shape)
        forecast = self._forecast(self.more, float(truths.min()))
        below = forecast.cdf_given(self._boundary(forecast), truths.ravel()).reshape(truths.shape)
        return 1 - below if self._direction(forecast) > 0 else below

    @cached_property
    def _boundaries(self) -> dict[float, float]:
        """For each amount of data, the statistic at which the verdict turns."""
        return {}

    @cached_property
    def false_win(self) -> float:
        """The chance of the verdict if the parameter is exactly the threshold."""
        return self._chance(self.more, self.threshold)

    def needed(self, power: float = 0.8) -> float:
        """The least further data with this `power` at `truth`, or if that is None, this chance."""
        if self.truth is not None and not self.holds(self.truth):
            raise InputError(words.NOT_PAST)
        if self.truth is None and (posterior := self.fit.marginal(self.index)):
            below, _, above = posterior.split(self.threshold, self.threshold)
            ceiling = above if self.side == "above" else below
            if power * self.sure >= ceiling:
                raise InputError(words.unreachable(ceiling))
        return least_needed(
            lambda more: self._chance(more, self.truth),
            POWER.check(power),
            more_field(self.fit.data),
            amount_seen(self.fit) or 10,
            patience=25 if self.fit.closed_form and not self.fit.data.has_unknown_variance else 0,
        )

    def holds(self, value: float) -> bool:
        return self._sign * (value - self.threshold) > 0

    @property
    def _sign(self) -> int:
        return 1 if self.side == "above" else -1

    def _chance(self, more: float, truth: float | None) -> float:
        if self.fit.data.has_unknown_variance and self.fit.posterior:
            return float(self._chance_for_mean(self.fit.posterior, more, truth))
        forecast = self._forecast(more, truth)
        below = forecast.cdf(self._boundary(forecast))
        return float(1 - below if self._direction(forecast) > 0 else below)

    def _forecast(self, more: float, truth: float | None) -> Forecast:
        fit = self.fit
        if not fit.posterior and (truth is None or fit.data.size or fit.data.has_unknown_variance):
            raise InputError(fit.notes[0])
        model = fit.data.about(self.index)
        belief: Any = fit.marginal(self.index) if truth is None else only(model, truth)
        return Forecast(model, belief, more)

    def _direction(self, forecast: Forecast) -> int:
        """1 if the verdict comes with high statistics, and −1 if with low ones."""
        return self._sign * (-1 if forecast.model.statistic_falls else 1)

    def _boundary(self, forecast: Forecast) -> float:
        now, direction = self.fit.marginal(self.index) or self.fit.prior, self._direction(forecast)

        def rising(statistic: float) -> float:
            later: Any = update(now, forecast.as_data(statistic)).posterior
            sides = later.split(self.threshold, self.threshold) if later else (0, 0, 0)
            return direction * (score(sides[1 + self._sign]) - score(self.sure) - 1e-11)

        if forecast.observations not in self._boundaries:
            self._boundaries[forecast.observations] = Outcomes(forecast).crossing(rising)
        return self._boundaries[forecast.observations]

    def _chance_for_mean(self, now: Any, more: float, truth: Numbers | None) -> Numbers:
        """Given the new average, the verdict comes if the new scatter is small enough."""
        kappa, shape, variance = now.kappa + more, now.shape + more / 2, now.scale / now.shape
        bar = StudentT.unchecked(df=2 * shape, location=0.0, scale=1.0).quantile(self.sure)
        gap, pull, gain = (
            now.mean - self.threshold,
            more / kappa,
            shape * kappa / max(bar, 1e-9) ** 2,
        )
        average: Any
        shifts: Numbers
        if truth is None:
            average, shifts = predict(self.fit, more).posterior, 0.0
            cuts = average.edges
        else:
            average = Normal.unchecked(mean=0.0, sd=math.sqrt(variance / more))
            cuts = edges.distinct(edges.ladder(x, average.sd, 5) for x in np.ravel(truth).tolist())
            shifts = np.expand_dims(truth, (-1, -2))
        # The verdict can turn sharply, so the mesh is cut at quantiles of the new scatter.
        with np.errstate(all="ignore"):
            if truth is None:
                factor = 1 / (1 - special.betaincinv((more - 1) / 2, now.shape + 0.5, _SHARES))
                added = 0.0
            else:
                factor, added = 1.0, variance * special.gammaincinv((more - 1) / 2, _SHARES)
            factor, added = (1.0, 0.0) if more == 1 else (factor, added)
            least, bend = factor * now.scale + added, factor * now.kappa * pull / 2
            root = np.sqrt((gain * pull**2 - bend) * least + bend * gain * gap**2)
            moves = (np.array([[-1], [1]]) * root - gain * pull * gap) / (gain * pull**2 - bend)
        turns = edges.points(now.mean, moves[np.isfinite(moves)])
        cuts = edges.distinct([cuts, turns[(turns > cuts[0]) & (turns < cuts[-1])]])

        def masses(mesh: Mesh) -> Array:
            moved = mesh.measured_from(now.mean)
            lead = self._sign * (gap + moved * pull)
            scale = now.scale + now.kappa * pull * moved**2 / 2
            room = np.maximum(np.maximum(lead, 0) ** 2 * gain - scale, 0)
            if more == 1:
                within = room > 0
            elif truth is None:
                within = special.betainc((more - 1) / 2, now.shape + 0.5, room / (room + scale))
            else:
                within = special.gammainc((more - 1) / 2, room / variance)
            heights = average.pdf(mesh.offsets, mesh.origins - shifts)
            return np.asarray(heights * (mesh.weights * within))

        return np.minimum(resolve(cuts, masses)[1].sum(axis=(-1, -2)), 1.0)

    @property
    def aim(self) -> str:
        """The verdict in words."""
        subject = Quantity(self.fit, self.index).subject
        return words.goal(subject, self.side, self.threshold, self.sure)

    @cached_property
    def answer_for_power(self) -> tuple[float | None, list[str]]:
        return for_power(self.needed, self.wanted_power, self.fit.data.unit, each=False)

    @property
    def notes(self) -> list[str]:
        """The plan in words."""
        said = [words.success(more_data(self.more, self.fit.data.unit), self.aim, self.chance)]
        if self.truth is not None and self.power is not None:
            said.append(words.power(self.truth, self.power, self.holds(self.truth)))
        said += [words.false_win(self.threshold, self.false_win), *self.answer_for_power[1]]
        return said + self.caveats

    @property
    def caveats(self) -> list[str]:
        """What the figures rest on."""
        data = self.fit.data
        said = [words.SEEN_COUNT] * bool(data.size)
        return [*said, *[words.SIGMA_AS_SEEN] * data.has_unknown_variance, words.ONE_LOOK]

    def to_dict(self) -> dict[str, Any]:
        """The result as strict JSON."""
        names = "more", "threshold", "side", "sure", "chance", "truth", "power", "false_win"
        found = {name: getattr(self, name) for name in names}
        return found | {"needed": self.answer_for_power[0], "notes": self.notes}

    def sheets(self) -> list[Sheet]:
        return [told(self.fit.name, "plan", self.notes)]


def plan(
    result: Fit,
    more: float,
    *,
    above: float | None = None,
    below: float | None = None,
    sure: float = 0.95,
    truth: float | None = None,
    power: float | None = None,
    index: int | str = 0,
) -> Plan:
    """What `more` observations may show about the parameter of `result` at `index`.

    The verdict is that the parameter is `above` a threshold, or else `below` one, with a
    probability over `sure`. With a `truth`, the plan has the power at that value. With a `power`,
    it also says how much data that takes.

    >>> trial = plan(fit(Binomial(0, 0)), more=50, above=0.5, truth=0.7)
    >>> round(trial.power, 3), round(trial.false_win, 3), trial.needed(0.9)
    (0.915, 0.059, 50)
    """
    if not isinstance(result, Fit):
        raise InputError("A plan needs the result of `fit`, or one of an analysis's `groups`.")
    if (above is None) == (below is None):
        raise InputError("Give one threshold: `above` or `below`.")
    data, index = result.data, position(result.data, index)
    if data.has_unknown_variance and index:
        raise InputError("Planning is for the mean.")
    return Plan(
        result,
        more_field(data).check(more),
        value_field(data, index, "The threshold").check(below if above is None else above),
        "below" if above is None else "above",
        SURE.check(sure),
        index,
        None if truth is None else value_field(data, index, "The true value").check(truth),
        None if power is None else POWER.check(power),
    )


def chance_of_success(
    result: Fit,
    more: float,
    above: float | None = None,
    sure: float = 0.95,
    *,
    below: float | None = None,
    index: int | str = 0,
) -> float:
    """The chance that after `more` observations the parameter is probably past a threshold.

    `result` comes from `fit`, and `index` picks its parameter. Success is a probability over `sure`
    that the parameter is `above` a value, or else `below` one. `more` can be 0.

    >>> trial = fit(Binomial(16, 23), Beta(0.6, 0.4))
    >>> round(chance_of_success(trial, more=17, above=0.6, sure=0.9), 4)
    0.5656
    """
    found = plan(result, more or 1, above=above, below=below, sure=sure, index=index)
    if (posterior := result.marginal(found.index)) is None:
        raise InputError(result.notes[0])
    if more == 0:
        sides = posterior.split(found.threshold, found.threshold)
        return float(sides[0 if above is None else 2] > sure)
    return found.chance or 0.0
