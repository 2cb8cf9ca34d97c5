"""Which single number? It depends on what an error costs, and for the MAP, on the scale."""

from dataclasses import replace
from typing import ClassVar

from estimation.charts.lessons import guesses
from estimation.charts.lessons.guesses import MAP, MEAN, MEDIAN, Flag
from estimation.charts.lessons.styles import YOURS
from estimation.charts.panel import Canvas
from estimation.charts.parts import LIKELIHOOD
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
from estimation.distributions import Beta, Continuous
from estimation.formatting import percent, plain
from estimation.inference.questions.decision import decide
from estimation.models import Binomial
from estimation.scenario import Scenario
from estimation.scenario.options import Display, Questions

_ORDERS = Slider("groups.0.trials", "Orders", 6, 3, 100, "likelihood", whole=True, logarithmic=True)
_GUESS = Slider("guess", "Your guess", 0.4, 0, 0.7, "yours", step=0.005)
_COST = Slider("cost", "Cost of guessing low", 3, 0.1, 10, "yours", logarithmic=True)
_NAMES = ("MAP", "median", "mean")
_OPTIONS = tuple(f"The {name}" for name in _NAMES)


class _Returns(ScenarioStep):
    @property
    def data(self) -> Binomial:
        return Binomial(1, self[_ORDERS])

    @property
    def posterior(self) -> Beta:
        posterior = self.analysis.groups[0].posterior
        assert isinstance(posterior, Beta)
        return posterior

    @property
    def flags(self) -> list[Flag]:
        values = self.posterior.modes[0], self.posterior.median, self.posterior.mean
        return list(zip(_NAMES, values, (MAP, MEDIAN, MEAN), strict=True))

    def scenario(self) -> Scenario:
        return scenario_of(Beta(1, 1), self.data)

    def asking(self, tab: str, questions: Questions) -> Scenario:
        return replace(_Returns.scenario(self), questions=questions, display=Display(tab=tab))


class Three(_Returns):
    title = "Three middles"
    sliders = (_ORDERS,)

    def scene(self, canvas: Canvas) -> Scene:
        name, value, _ = max(self.flags, key=lambda flag: flag[1])
        return Scene(
            f"Of a new shop's first {self[_ORDERS]} orders, 1 was returned. Under a flat prior, "
            "this is the posterior for the chance of a return. The owner wants one number: the "
            "MAP is its peak, the median halves its area, and the mean is where it balances.",
            guesses.summaries(self.posterior, self.flags if self.revealed else [], canvas.frames),
            f"The {name} is the largest, at {value:.3f}. The long tail pulls it to the right, away "
            "from the peak. Which one to report depends on what a wrong guess costs: its "
            "loss.",
            Question("Which is the largest?", _OPTIONS, _NAMES.index(name)),
        )


class _Loss(_Returns):
    sliders = (_GUESS,)
    loss: ClassVar[str]
    story: ClassVar[str]
    reason: ClassVar[str]

    def scenario(self) -> Scenario:
        return self.asking("decision", Questions(loss=self.loss))

    def scene(self, canvas: Canvas) -> Scene:
        decision, guess = decide(self.analysis.groups[0], self.loss), self[_GUESS]
        place = [value for _, value, _ in self.flags].index(decision.best or 0)
        name, best, _ = self.flags[place]
        yours, least = (plain(decision.expected_loss(each), 3) for each in (guess, best))
        return Scene(
            self.story.format(tolerance=plain(decision.tolerance)),
            guesses.losses(
                self.posterior, self.flags, decision, guess, canvas.frames, whole=self.revealed
            ),
            f"The {name}, {best:.3f}, has the least expected loss. {self.reason}",
            Question("Which guess has the least expected loss?", _OPTIONS, place),
            widgets.cards(
                widgets.card("Expected loss of your guess", yours, None, "yours", "loss"),
                widgets.card("The least possible", least, None, "likelihood", "least")
                if self.revealed
                else None,
            ),
        )


class Squared(_Loss):
    title = "When big errors cost the most"
    loss = "squared"
    story = (
        "Still 1 return in 6 orders. Say that your loss is the square of your error. You do not "
        "know the truth, so average that loss over the posterior. This is the expected loss."
    )
    reason = "Squaring makes the far tail expensive, so it pays to lean toward it."


class Absolute(_Loss):
    title = "When every step costs the same"
    loss = "absolute"
    story = (
        "Now your loss is just the distance from your guess to the truth. Twice as far off costs "
        "twice as much, not four times."
    )
    reason = (
        "A small move brings you nearer to all the values on one side, and as much further from "
        "the rest. So stop where each side holds half."
    )


class AllOrNothing(_Loss):
    title = "When only a hit counts"
    loss = "all_or_nothing"
    story = (
        "Now it is a bet. If your guess is within {tolerance} of the truth, you lose nothing. "
        "Otherwise you lose 1, and a near miss is as bad as a wild one."
    )
    reason = "You will nearly always miss, but a hit is likeliest where the posterior is highest."


class Lopsided(_Returns):
    title = "When one side costs more"
    sliders = (_COST,)

    def scenario(self) -> Scenario:
        return self.asking("decision", Questions(loss="lopsided", cost=self[_COST]))

    def scene(self, canvas: Canvas) -> Scene:
        cost, posterior = self[_COST], self.posterior
        decision = decide(self.analysis.groups[0], "lopsided", cost=cost)
        best = decision.best or 0
        side = order(best, posterior.median)
        flags = [self.flags[1], *[("best guess", best, YOURS)] * self.revealed]
        return Scene(
            "The owner sets money aside for refunds. Guessing too low costs "
            f"{plain(cost)} times as much as guessing too high by the same amount.",
            guesses.losses(posterior, flags, decision, best, canvas.frames, whole=True)
            if self.revealed
            else guesses.summaries(posterior, flags, canvas.frames),
            f"The best guess is {best:.3f}, {('above', 'below', 'at')[side]} the median. It has "
            f"{percent(posterior.cdf(best))} of the posterior below it, which is {plain(cost)} "
            "times the share above. The dearer an error, the rarer you make it.",
            Question("Where is the best guess?", ("Above the median", "Below it", "At it"), side),
        )


class Rescale(_Returns):
    title = "The MAP moves with the scale"
    sliders = (_ORDERS,)

    def scenario(self) -> Scenario:
        return self.asking("scale", Questions(scale="odds"))

    def scene(self, canvas: Canvas) -> Scene:
        odds, (_, before, _) = self.analysis.groups[0].derived("odds"), self.flags[0]
        posterior, carried = odds.posterior, odds.carried_map or 0
        assert isinstance(posterior, Continuous)
        peak = posterior.modes[0]
        side = order(peak, carried)
        flags = [("old MAP, as odds", carried, LIKELIHOOD), *[("MAP", peak, MAP)] * self.revealed]
        return Scene(
            f"After 1 return in {self[_ORDERS]} orders, the MAP is {before:.3f}. As odds, "
            f"that is {carried:.3f}. Now redraw the whole posterior over the odds. "
            "Your beliefs are the same; only the axis is new.",
            guesses.two_scales(
                (self.posterior, self.flags[:1]),
                (posterior, flags),
                canvas.frames,
                whole=self.revealed,
            ),
            f"It peaks {('to the right', 'to the left', 'just there')[side]}, at {peak:.3f}. "
            "Odds stretch large values more, which thins the curve there. The median and the MLE "
            "carry over to such a scale, but the MAP does not.",
            Question(
                f"Where will the new curve peak, beside odds of {carried:.3f}?",
                ("To the right", "To the left", "Just there"),
                side,
            ),
        )


LESSON = Lesson(
    "single",
    "Which single number?",
    "Mean, median or MAP: it depends on the loss, and on the scale.",
    (Three, Squared, Absolute, AllOrNothing, Lopsided, Rescale),
)
