"""The lucky slot machine: the same MAP, but not the same knowledge."""

import math
from dataclasses import replace

from estimation.charts.lessons import machines
from estimation.charts.panel import Canvas
from estimation.dashboard import widgets
from estimation.dashboard.lessons.lesson import (
    Lesson,
    Question,
    ScenarioStep,
    Scene,
    Slider,
    order,
    scenario_of,
)
from estimation.distributions import Beta
from estimation.formatting import level_percent, percent, plain
from estimation.inference.candidates import peaks
from estimation.inference.comparison.odd_one_out import odd_one_out
from estimation.inference.fit import fit
from estimation.models import Binomial
from estimation.scenario import Scenario
from estimation.scenario.options import Questions

_ORDINARY, _LUCKY = 0.5, 0.67
_RATES = {"ordinary": _ORDINARY, "lucky": _LUCKY}
_A, _B = Binomial(3, 4), Binomial(81, 121)
_CHOICES = ("A", "B", "A tie")
_ALPHA = Slider("prior.alpha", "Prior α = β", 2, 1, 20, "prior", logarithmic=True)
_WINS = Slider("groups.1.successes", "Wins on B", _B.successes, 50, 100, "above", whole=True)
_PLAYS = Slider(
    "groups.0.trials", "Plays on A", 24, 4, 500, "posterior", whole=True, logarithmic=True
)


def _scenario(first: Binomial = _A, second: Binomial = _B, alpha: float = 2) -> Scenario:
    scenario = scenario_of(Beta(alpha, alpha), first, second)
    return replace(scenario, questions=Questions(ordinary=_ORDINARY, special=_LUCKY))


def _record(first: Binomial = _A, second: Binomial = _B) -> str:
    return (
        f"You won {first.successes} of {first.trials} plays on machine A, "
        f"and {second.successes} of {second.trials} on B."
    )


class Tie(ScenarioStep):
    title = "Two machines, one number each"
    sliders = (_ALPHA,)

    def scenario(self) -> Scenario:
        return _scenario(alpha=self[_ALPHA])

    def scene(self, canvas: Canvas) -> Scene:
        first, second = fits = self.analysis.groups
        higher = order(peaks(first)[1], peaks(second)[1])
        verdict = (
            f"Both MAPs are {first.map:.3f}. By this number the machines are the same."
            if higher == 2
            else f"The MAP is {first.map:.3f} for A and {second.map:.3f} for B."
        )
        return Scene(
            f"A casino's machines pay out {level_percent(_ORDINARY)} of the time, and a lucky one "
            f"{level_percent(_LUCKY)}. {_record()} Each gets the prior {first.prior}.",
            machines.points(fits, _RATES, peaks=self.revealed),
            f"{verdict} Now move the prior: A's MAP swings, while B's moves far less. "
            "One number hides how much is known.",
            Question("Which machine has the higher MAP?", _CHOICES, higher),
        )


class Apart(ScenarioStep):
    title = "The posteriors tell them apart"
    sliders = (_WINS,)
    pinnable = True

    def scenario(self) -> Scenario:
        return _scenario(second=Binomial(self[_WINS], _B.trials))

    def scene(self, canvas: Canvas) -> Scene:
        first, second = fits = self.analysis.groups
        chances = odd_one_out(fits, _ORDINARY, _LUCKY)
        luckier = order(*chances)
        return Scene(
            f"{_record(second=Binomial(self[_WINS], _B.trials))} A MAP is only the peak of a "
            "posterior. Suppose that exactly one of these two is the lucky machine.",
            machines.posteriors(fits, _RATES, canvas)
            if self.revealed
            else machines.points(fits, _RATES, peaks=True),
            f"A's posterior, {first.posterior}, is wide: it fits either kind of machine. B's, "
            f"{second.posterior}, is narrow. The lucky one is {_CHOICES[luckier]}, with "
            f"probability {percent(chances[luckier])}.",
            Question("Which is more probably the lucky one?", _CHOICES, luckier),
            working=widgets.cards(
                widgets.card(
                    f"{each.name}: {level_percent(each.level)} HDI",
                    each.estimate().show_hdi(),
                    f"lucky with probability {percent(chance)}",
                    hue,
                )
                for each, chance, hue in zip(fits, chances, ("posterior", "above"), strict=True)
            ),
        )


class Narrow(ScenarioStep):
    title = "Certainty has to be earned"
    sliders = (_PLAYS,)
    pinnable = True

    @staticmethod
    def _played(plays: int) -> Binomial:
        return Binomial(round(_LUCKY * plays), plays)

    def scenario(self) -> Scenario:
        return _scenario(first=self._played(self[_PLAYS]))

    def scene(self, canvas: Canvas) -> Scene:
        fits, plays = self.analysis.groups, self[_PLAYS]
        now, later = (
            high - low
            for count in (plays, 4 * plays)
            for low, high in fit(self._played(count), fits[0].prior).estimate().hdi or []
        )
        return Scene(
            f"Keep playing A, and say you win about {level_percent(_LUCKY)} of the time. "
            f"{_record(first=self._played(plays))} The shading is each machine's "
            f"{level_percent(fits[0].level)} HDI.",
            machines.posteriors(fits, _RATES, canvas),
            f"A's interval is {now:.3f} wide after {plays} plays, and would be {later:.3f} wide "
            f"after {plain(4 * plays)}: {later / now:.0%} as wide. The peak says nothing of this, "
            "so report an interval with every estimate.",
            Question.banded(
                "After four times as many plays, how much of the width of A's interval is left?",
                later / now,
                {"Under 40%": 0.4, "40% to 75%": 0.75, "Over 75%": math.inf},
            ),
        )


LESSON = Lesson(
    "slots",
    "The lucky slot machine",
    "The same estimate can rest on very different evidence.",
    (Tie, Apart, Narrow),
)
