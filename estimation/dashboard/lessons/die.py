"""Maximum likelihood, on six rolls of a die."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import Self

import numpy as np

from estimation.charts.lessons import dice
from estimation.charts.lessons.styles import YOURS
from estimation.charts.panel import Canvas
from estimation.charts.parts import GHOST, LIKELIHOOD, POSTERIOR
from estimation.dashboard import widgets
from estimation.dashboard.lessons.lesson import (
    Lesson,
    Question,
    ScenarioStep,
    Scene,
    Slider,
    scenario_of,
)
from estimation.dashboard.runtime.elements import Element
from estimation.dashboard.widgets.entries import Entry
from estimation.distributions import Dirichlet, Flat
from estimation.formatting import counted, percent, plain
from estimation.inference.candidates import peaks, sequence_likelihood, with_share
from estimation.models import Categorical
from estimation.numerics import Array
from estimation.scenario import Scenario

_ROLLS = (1, 3, 6, 5, 2, 1)
_FACES = tuple("123456")
_DATA = Categorical.from_values([roll - 1 for roll in _ROLLS], labels=_FACES)
_MLE = np.array(_DATA.estimates, dtype=float)
_FAIR = np.full(len(_FACES), 1 / len(_FACES))
_ONE, _FOUR = 0, 3
_TRIED = np.linspace(0, 1, 121)
_SCORES = [sequence_likelihood(_DATA, with_share(_FAIR, _ONE, each)) for each in _TRIED]
_CHANCE = Slider("share", "Chance of a one", 0.2, 0, 1, "yours")
_SHARES = tuple(
    Slider(f"shares.{place}", f"Face {face}", 1 / 6, 0, 1, "yours")
    for place, face in enumerate(_FACES)
)
_ONES = Slider("groups.0.counts.0", "Ones rolled", 2, 0, 30, "likelihood", whole=True)
_FOURS = Slider("groups.0.counts.3", "Fours rolled", 0, 0, 20, "likelihood", whole=True)
_ALPHA = Slider("prior.alpha", "Prior α", 2, 1, 100, "prior", logarithmic=True)


def _fraction(share: float | None) -> str:
    return str(Fraction(share or 0).limit_denominator(1000))


def _fractions(data: Categorical) -> str:
    return f"({', '.join(map(_fraction, data.estimates))})"


def _recounted(face: int, count: int) -> Categorical:
    return Categorical((*_DATA.counts[:face], count, *_DATA.counts[face + 1 :]), _FACES)


def _score(title: str, shares: Array, hue: str, name: str) -> Element:
    likelihood = sequence_likelihood(_DATA, shares)
    rare = likelihood and likelihood < 1e-15
    odds = f"1 time in {plain(1 / likelihood, 3)}" if likelihood and not rare else "almost never"
    detail = f"these rolls come up {odds}" if likelihood else "it cannot give these rolls"
    return widgets.card(title, plain(likelihood, 3), detail, hue, name)


class _SixRolls(ScenarioStep):
    def scenario(self) -> Scenario:
        return scenario_of(Flat(), _DATA)


class Score(_SixRolls):
    title = "Which die rolled this?"
    sliders = (_CHANCE,)

    def scene(self, canvas: Canvas) -> Scene:
        shares = with_share(_FAIR, _ONE, self[_CHANCE])
        score, best = sequence_likelihood(_DATA, shares), _fraction(_MLE[_ONE])
        options = ("1/6", "1/3", "1/2", "1")
        product = " × ".join(plain(shares[roll - 1], 3) for roll in _ROLLS)
        return Scene(
            f"A die rolls {', '.join(map(str, _ROLLS))}. It may be loaded. To score a die, "
            "multiply the chances that it gives these rolls. That score is its likelihood.",
            dice.scored_die(shares, score, _TRIED, _SCORES, whole=self.revealed),
            f"The likelihood peaks at {best}, which is how often a one came up: "
            f"{_DATA.counts[_ONE]} rolls in {_DATA.size}. A higher chance leaves too "
            "little for the other faces.",
            Question(
                "Which chance of rolling a one scores highest? The other faces share the rest.",
                options,
                options.index(best),
            ),
            widgets.cards(widgets.card("Likelihood", plain(score, 3), product, "yours", "score")),
        )


class Beat(_SixRolls):
    title = "Try to beat the MLE"
    sliders = _SHARES

    @property
    def shares(self) -> Array:
        given = np.array([self[each] for each in _SHARES], dtype=float)  # a link may hold any
        return given / given.sum() if given.any() else _FAIR

    def entry(self, slider: Slider) -> Entry:
        return self.entries.get(slider.path, Entry(slider.start, "1/6"))

    def moved(self, slider: Slider, entry: Entry) -> Self:
        shares = with_share(self.shares, _SHARES.index(slider), entry.value).tolist()
        entries = {
            each.path: entry if each is slider else Entry(share, f"{round(share, 3):g}")
            for each, share in zip(_SHARES, shares, strict=True)
        }
        return replace(self, entries=entries)

    def scene(self, canvas: Canvas) -> Scene:
        reached = sequence_likelihood(_DATA, self.shares) / sequence_likelihood(_DATA, _MLE)
        standing = (
            "ties with the MLE"
            if reached > 1 - 1e-12
            else f"reaches {percent(reached)} of that score"
        )
        return Scene(
            f"Give every face its share of the rolls: {_fractions(_DATA)}. This die is the maximum "
            "likelihood estimate, or MLE. Now build your own. The chances must add up to 1, so "
            "raising one lowers the rest.",
            dice.dice([("MLE", LIKELIHOOD, _MLE), ("Your die", YOURS, self.shares)]),
            f"No die beats the MLE's score, and the next step shows why. "
            f"Yours {standing if reached else 'scores 0'}.",
            Question("Can some die score higher than the MLE?", ("Yes", "No"), 1),
            widgets.cards(
                _score("Likelihood of the MLE", _MLE, "likelihood", "best"),
                _score("Likelihood of your die", self.shares, "yours", "score"),
            ),
        )


class Derive(ScenarioStep):
    title = "Why counting wins"
    sliders = (_ONES,)

    def scenario(self) -> Scenario:
        return scenario_of(Flat(), _recounted(_ONE, self[_ONES]))

    def scene(self, canvas: Canvas) -> Scene:
        data = _recounted(_ONE, self[_ONES])
        terms = (f"{count} log θ_{{{face}}}" for face, count in enumerate(data.counts, 1) if count)
        return Scene(
            "Say face i has chance θᵢ and came up nᵢ times. Raising every θᵢ would raise the "
            "score, but they must add up to 1. An extra unknown, the Lagrange multiplier λ, holds "
            "them to that while we look for the peak.",
            dice.dice([("MLE", LIKELIHOOD, data.estimates)]),
            f"Each chance comes out as its count over the {data.size} rolls. A face that never "
            "came up adds nothing to the score, so it gets nothing.",
            working=widgets.steps(
                [
                    ("Log-likelihood", f"ℓ = {' + '.join(terms)}"),
                    ("Add the constraint", "ℓ + λ (1 − θ_{1} − … − θ_{6})"),
                    ("Set each slope to 0", "{nᵢ}/{θᵢ} − λ = 0,  so θᵢ = {nᵢ}/{λ}"),
                    ("Sum to 1", f"λ = {' + '.join(map(str, data.counts))} = {data.size}"),
                    ("MLE", f"θ = {_fractions(data)}"),
                ]
            ),
        )


class Impossible(ScenarioStep):
    title = "Would you bet against a four?"
    sliders = (_FOURS,)

    def scenario(self) -> Scenario:
        return scenario_of(Flat(), _recounted(_FOUR, self[_FOURS]))

    def scene(self, canvas: Canvas) -> Scene:
        data = _recounted(_FOUR, self[_FOURS])
        missed = sequence_likelihood(Categorical((0, data.size)), (_FAIR[0], 1 - _FAIR[0]))
        verdict = (
            f"With {counted(self[_FOURS], 'four')} seen, the MLE gives a four a chance of "
            f"{_fraction(data.estimates[_FOUR])}. With none, it calls a four impossible."
            if self[_FOURS]
            else "Yet the MLE gives a four a chance of exactly 0: it calls a four impossible."
        )
        return Scene(
            f"In {data.size} rolls you have seen {counted(self[_FOURS], 'four')}. "
            "The MLE knows the data and nothing else, not even what dice are usually like.",
            dice.dice([("MLE", LIKELIHOOD, data.estimates), ("A fair die", YOURS, _FAIR)]),
            f"A fair die shows no four in {data.size} rolls {percent(missed)} of the time. "
            + verdict,
            Question.banded(
                f"How often does a fair die show no four in {data.size} rolls?",
                missed,
                {"Under 5%": 0.05, "5% to 25%": 0.25, "Over 25%": math.inf},
            ),
        )


class Mend(ScenarioStep):
    title = "A prior mends it"
    sliders = (_ALPHA,)
    pinnable = True

    def scenario(self) -> Scenario:
        return scenario_of(Dirichlet((self[_ALPHA],) * len(_FACES)), _DATA)

    def scene(self, canvas: Canvas) -> Scene:
        [fit] = self.analysis.groups
        extra, four = self[_ALPHA] - 1, fit.estimate(_FOUR)
        peak = plain(peaks(fit, _FOUR)[1], 3)
        series = [("MLE", LIKELIHOOD, fit.mle), ("MAP", POSTERIOR, fit.map)]
        series += [("MAP, kept", GHOST, each.map) for each in canvas.pinned]
        sums = f"{{0 + {plain(extra)}}}/{{{_DATA.size} + {len(_FACES)} × {plain(extra)}}}"
        return Scene(
            "A prior says what you believed before the rolls: here, that dice are mostly near "
            "fair. The die that is most probable afterwards is the MAP. For it, this Dirichlet "
            f"prior works like α − 1 extra rolls of every face, here {plain(extra)}.",
            dice.dice(series),
            f"The MAP gives a four a chance of {peak}: rarer than on a fair die, but "
            "possible. The larger α, the fairer the die stays."
            if extra
            else "At α = 1 the prior is flat and adds no rolls, so the MAP is the MLE again. "
            f"The posterior mean for a four is still {four.show(four.mean)}.",
            working=widgets.steps([("MAP of a four", f"{sums} = {peak}")]),
        )


LESSON = Lesson(
    "likelihood",
    "Maximum likelihood",
    "Score a die by the rolls it gave, and find the best one.",
    (Score, Beat, Derive, Impossible, Mend),
)
