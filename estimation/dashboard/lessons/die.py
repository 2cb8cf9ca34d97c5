"""Maximum likelihood, on six rolls of a die."""

from fractions import Fraction
from functools import partial

import numpy as np

from estimation.charts.lessons import dice
from estimation.charts.lessons.styles import YOURS
from estimation.charts.parts import GHOST, LIKELIHOOD, POSTERIOR
from estimation.dashboard import widgets
from estimation.dashboard.lessons.lesson import Lesson, Question, Scene, Slider, Step, scenario_of
from estimation.dashboard.runtime.elements import Element
from estimation.distributions import Dirichlet, Flat
from estimation.formatting import counted, percent, plain
from estimation.inference.candidates import sequence_likelihood, with_share
from estimation.models import Categorical
from estimation.numerics import Array
from estimation.scenario import Scenario

_ROLLS = (1, 3, 6, 5, 2, 1)
_FACES = tuple("123456")
_DATA = Categorical.from_values([roll - 1 for roll in _ROLLS], labels=_FACES)
_MLE = np.array(_DATA.estimates, dtype=float)
_FAIR = np.full(len(_FACES), 1 / len(_FACES))
_ONE, _FOUR = 0, 3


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


class _SixRolls(Step):
    def scenario(self) -> Scenario:
        return scenario_of(Flat(), _DATA)


class Score(_SixRolls):
    title = "Which die rolled this?"

    def __init__(self) -> None:
        super().__init__()
        self.one = Slider("share", "Chance of a one", 0.2, 0, 1, hue="yours")

    def scene(self) -> Scene:
        shares = with_share(_FAIR, _ONE, self.one.value)
        tried = np.linspace(0, 1, 121)
        scores = [sequence_likelihood(_DATA, with_share(_FAIR, _ONE, each)) for each in tried]
        score, best = sequence_likelihood(_DATA, shares), _fraction(_MLE[_ONE])
        options = ("1/6", "1/3", "1/2", "1")
        product = " × ".join(plain(shares[roll - 1], 3) for roll in _ROLLS)
        return Scene(
            f"A die rolls {', '.join(map(str, _ROLLS))}. It may be loaded. To score a die, "
            "multiply the chances that it gives these rolls. That score is its likelihood.",
            dice.scored_die(shares, score, tried, scores, whole=self.revealed),
            self.one.render(),
            f"The likelihood peaks at {best}, which is how often a one came up: "
            f"{_DATA.counts[_ONE]} rolls in {_DATA.size}. Any more leaves too little for the "
            "other faces.",
            Question(
                "The other faces share what is left. Which chance of a one scores highest?",
                options,
                options.index(best),
            ),
            widgets.cards(widgets.card("Likelihood", plain(score, 3), product, "yours", "score")),
        )


class Beat(_SixRolls):
    title = "Try to beat the MLE"

    def __init__(self) -> None:
        super().__init__()
        self.faces = [
            Slider(f"shares.{place}", f"Face {face}", _FAIR[place], 0, 1, hue="yours")
            for place, face in enumerate(_FACES)
        ]
        self._shares = _FAIR
        for place, face in enumerate(self.faces):
            face.on_change = partial(self._moved, place)

    def _moved(self, moved: int) -> None:
        self._shares = with_share(self._shares, moved, self.faces[moved].value)
        for place, face in enumerate(self.faces):
            if place != moved:
                face.set(round(float(self._shares[place]), 3))

    def scene(self) -> Scene:
        reached = sequence_likelihood(_DATA, self._shares) / sequence_likelihood(_DATA, _MLE)
        standing = "ties with it" if reached > 1 - 1e-12 else f"reaches {percent(reached)} of it"
        return Scene(
            f"Give every face its share of the rolls: {_fractions(_DATA)}. This die is the MLE. "
            "Now build your own. The chances must add up to 1, so raising one lowers the rest.",
            dice.dice([("MLE", LIKELIHOOD, _MLE), ("Your die", YOURS, self._shares)]),
            [face.render() for face in self.faces],
            f"No die beats the MLE's score. Yours {standing if reached else 'scores 0'}. "
            "The next step shows why.",
            Question("Can some die score higher than the MLE?", ("Yes", "No"), 1),
            widgets.cards(
                _score("Likelihood of the MLE", _MLE, "likelihood", "best"),
                _score("Likelihood of your die", self._shares, "yours", "score"),
            ),
        )


class Derive(Step):
    title = "Why counting wins"

    def __init__(self) -> None:
        super().__init__()
        self.ones = Slider(
            "groups.0.counts.0",
            "Ones rolled",
            _DATA.counts[_ONE],
            0,
            20,
            hue="likelihood",
            whole=True,
        )

    def scenario(self) -> Scenario:
        return scenario_of(Flat(), _recounted(_ONE, self.ones.value))

    def scene(self) -> Scene:
        data = _recounted(_ONE, self.ones.value)
        terms = (f"{count} log θ_{{{face}}}" for face, count in enumerate(data.counts, 1) if count)
        return Scene(
            "Say face i has chance θᵢ and came up nᵢ times. Raising every θᵢ would raise the "
            "score, but they must add up to 1. A Lagrange multiplier λ holds them to that.",
            dice.dice([("MLE", LIKELIHOOD, data.estimates)]),
            self.ones.render(),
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


class Impossible(Step):
    title = "Would you bet against a four?"

    def __init__(self) -> None:
        super().__init__()
        self.fours = Slider(
            "groups.0.counts.3", "Fours rolled", 0, 0, 10, hue="likelihood", whole=True
        )

    def scenario(self) -> Scenario:
        return scenario_of(Flat(), _recounted(_FOUR, self.fours.value))

    def scene(self) -> Scene:
        data = _recounted(_FOUR, self.fours.value)
        missed = sequence_likelihood(Categorical((0, data.size)), (_FAIR[0], 1 - _FAIR[0]))
        options = ("Under 5%", "5% to 25%", "Over 25%")
        verdict = (
            f"With {counted(self.fours.value, 'four')} seen, the MLE gives a four "
            f"{_fraction(data.estimates[_FOUR])}. With none, it calls a four impossible."
            if self.fours.value
            else "The MLE gives a four exactly 0. It calls a four impossible."
        )
        return Scene(
            f"In {data.size} rolls you have seen {counted(self.fours.value, 'four')}. "
            "The MLE knows the data and nothing else, not even what dice are usually like.",
            dice.dice([("MLE", LIKELIHOOD, data.estimates), ("A fair die", YOURS, _FAIR)]),
            self.fours.render(),
            f"{verdict} Yet even a fair die shows no four in {data.size} rolls "
            f"{percent(missed)} of the time.",
            Question(
                f"How often does a fair die show no four in {data.size} rolls?",
                options,
                int(np.searchsorted([0.05, 0.25], missed)),
            ),
        )


class Mend(Step):
    title = "A prior mends it"
    pinnable = True

    def __init__(self) -> None:
        super().__init__()
        self.alpha = Slider("prior.alpha", "Prior α", 2, 1, 100, hue="prior", logarithmic=True)

    def scenario(self) -> Scenario:
        return scenario_of(Dirichlet((self.alpha.value,) * len(_FACES)), _DATA)

    def scene(self) -> Scene:
        [fit] = self.analysis().groups
        extra, four = self.alpha.value - 1, fit.estimate(_FOUR)
        series = [("MLE", LIKELIHOOD, fit.mle), ("MAP", POSTERIOR, fit.map)]
        series += [("Pinned MAP", GHOST, each.map) for each in self.canvas.pinned]
        sums = f"{{0 + {plain(extra)}}}/{{{_DATA.size} + {len(_FACES)} × {plain(extra)}}}"
        return Scene(
            "A Dirichlet prior can say that dice are mostly near fair. For the MAP it works like "
            f"α − 1 imagined rolls of every face, here {plain(extra)}, added to the real ones.",
            dice.dice(series),
            self.alpha.render(),
            f"The MAP gives a four {plain(fit.map[_FOUR], 3)}: rarer than on a fair die, but "
            "possible. The larger α, the fairer the die stays."
            if extra
            else "At α = 1 the prior is flat and adds no rolls, so the MAP is the MLE again. "
            f"The posterior as a whole still gives a four {four.show(four.mean)}.",
            working=widgets.steps([("MAP of a four", f"{sums} = {plain(fit.map[_FOUR], 3)}")]),
        )


LESSON = Lesson("likelihood", "Maximum likelihood", (Score, Beat, Derive, Impossible, Mend))
