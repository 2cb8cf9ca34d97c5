"""A prior changes the answer: is this coin fair or loaded?"""

from functools import cache

import numpy as np

from estimation.charts.lessons import coins
from estimation.charts.panel import Canvas
from estimation.dashboard.editor.readout import bayes_table
from estimation.dashboard.lessons.lesson import (
    Lesson,
    Question,
    ScenarioStep,
    Scene,
    Slider,
    order,
    scenario_of,
)
from estimation.distributions import Discrete
from estimation.formatting import counted, level_percent, percent, plain
from estimation.inference.candidates import peaks, weights_by_successes
from estimation.models import Binomial
from estimation.numerics import Array
from estimation.scenario import Scenario

_COINS = {"Fair": 0.5, "Loaded": 0.6}
_FAIR, _LOADED = _COINS.values()
_FLIPS = 10
_CHOICES = ("The fair one", "The loaded one", "A tie")
_HEADS = Slider("groups.0.successes", f"Heads in {_FLIPS}", 7, 0, _FLIPS, "likelihood", whole=True)
_SHARE = Slider("prior.weights.1", "Share of loaded coins", 0.2, 0, 1, "prior")


class _Coin(ScenarioStep):
    @property
    def data(self) -> Binomial:
        return Binomial(self[_HEADS], _FLIPS)

    @property
    def prior(self) -> Discrete:
        return Discrete((_FAIR, _LOADED), (round(1 - self[_SHARE], 15), self[_SHARE]))

    @property
    def likelihoods(self) -> list[float]:
        return list(np.exp(self.data.log_likelihood(np.array([_FAIR, _LOADED]))))

    @property
    def seen(self) -> str:
        return f"{counted(self[_HEADS], 'head')} in {_FLIPS} flips"

    def scenario(self) -> Scenario:
        return scenario_of(self.prior, self.data)


class Listen(_Coin):
    title = "What the flips say"
    sliders = (_HEADS,)

    def scene(self, canvas: Canvas) -> Scene:
        fair, loaded = self.likelihoods
        better = order(fair, loaded)
        return Scene(
            f"A bag holds fair coins, and loaded ones that land heads {level_percent(_LOADED)} of "
            f"the time. You draw one and get {self.seen}.",
            coins.candidates(self.data, _COINS, scored=self.revealed),
            f"The likelihood is {fair:#.4g} for a fair coin and {loaded:#.4g} for a loaded one, so "
            f"the flips favour {_CHOICES[better].lower()}. If any chance of heads were "
            f"allowed, the MLE would be {plain(self.data.estimates[0] or 0)}.",
            Question("Which coin gives this result more often?", _CHOICES[:2], better),
        )


class Weigh(_Coin):
    title = "What the bag says"
    sliders = (_SHARE,)
    pinnable = True

    def scene(self, canvas: Canvas) -> Scene:
        [fit] = self.analysis.groups
        fair, loaded = self.prior.probabilities * self.likelihoods
        winner, peak = order(fair, loaded), fit.peak()
        verdict = (
            "They tie, so there is no single MAP"
            if peak is None
            else f"So the MAP is {plain(peak)}, {_CHOICES[winner].lower()}"
        )
        return Scene(
            f"You got {self.seen}. Now you learn that {level_percent(self[_SHARE])} of the "
            "coins in the bag are loaded. That is your prior. Bayes' rule multiplies each coin's "
            "prior by its likelihood.",
            coins.updated(fit, _COINS, canvas)
            if self.revealed
            else coins.bag(self.prior, list(_COINS)),
            f"The products are {fair:#.4g} for fair and {loaded:#.4g} for loaded. {verdict}. "
            f"The MLE never looks in the bag, and stays at {plain(self[_HEADS] / _FLIPS)}.",
            Question("Which coin are you more probably holding?", _CHOICES, winner),
            working=bayes_table(fit),
        )


@cache
def _chances(prior: Discrete) -> Array:
    return weights_by_successes(prior, _FLIPS)[:, 1]


class Overturn(_Coin):
    title = "How many heads change the verdict?"
    sliders = (_HEADS,)

    def scene(self, canvas: Canvas) -> Scene:
        chances = _chances(self.prior)
        needed = int(np.argmax(chances > 0.5))
        counts = range(_FLIPS - 3, _FLIPS + 1)
        [fit] = self.analysis.groups
        return Scene(
            f"With {level_percent(self[_SHARE])} of the coins loaded, the fair coin starts "
            "well ahead. Every head closes the gap, and every tail widens it.",
            coins.verdicts(chances, self[_HEADS], whole=self.revealed),
            f"It takes {needed} heads. After {self.seen} the posterior of the loaded coin is "
            f"{percent(chances[self[_HEADS]])}, so the MAP is {plain(peaks(fit)[1])}. A prior is a "
            "head start, and enough data overtake it.",
            Question(
                f"How many heads in {_FLIPS} does the loaded coin need to become the MAP?",
                tuple(map(str, counts)),
                counts.index(needed),
            ),
        )


LESSON = Lesson(
    "prior",
    "A prior changes the answer",
    "Bayes' rule, on a coin that is fair or loaded.",
    (Listen, Weigh, Overturn),
)
