"""When does a prior help? Errors and coverage over repeated experiments."""

import math
from dataclasses import replace

import numpy as np

from estimation.charts.lessons import repetition
from estimation.charts.panel import Canvas
from estimation.charts.parts import LIKELIHOOD, POSTERIOR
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
from estimation.dashboard.runtime.elements import Element
from estimation.distributions import Beta
from estimation.formatting import level_percent, percent, plain
from estimation.inference.repeated import Repeated
from estimation.models import Binomial
from estimation.scenario import Scenario
from estimation.scenario.options import Display

_FLIPS = 20
_WORTH = 16  # the flips that the prior counts for
_TRUTH = Slider("truth", "True chance of heads", 0.6, 0.02, 0.98, "yours", step=0.005)
_GOOD_PEAK = Slider("peak", "Peak of the prior", 0.5, 0, 1, "prior")
_BAD_PEAK = replace(_GOOD_PEAK, start=0.1)


class _Experiment(ScenarioStep):
    peak = _GOOD_PEAK

    @property
    def repeated(self) -> Repeated:
        heads = _WORTH * self[self.peak]
        return Repeated(_FLIPS, Beta(round(1 + heads, 9), round(1 + _WORTH - heads, 9)))

    def scenario(self) -> Scenario:
        """One experiment of the many: the likeliest."""
        repeated = self.repeated
        heads = int(repeated.chances(self[_TRUTH]).argmax())
        scenario = scenario_of(repeated.prior, Binomial(heads, _FLIPS))
        return replace(scenario, display=Display(interval="equal_tailed"))

    def contest(self, repeated: Repeated) -> tuple[Question, Element, str]:
        """Which estimate is closer: as a question, as numbers and in words."""
        of_mle, of_map = (
            repeated.error(each, self[_TRUTH]) for each in (repeated.mle, repeated.map)
        )
        closer = order(of_map, of_mle)
        return (
            Question(
                "Which lands closer to the truth, on the whole?", ("MLE", "MAP", "A tie"), closer
            ),
            widgets.cards(
                widgets.card(
                    "Typical error of the MLE", f"{of_mle:.3f}", None, "likelihood", "mle"
                ),
                widgets.card("Typical error of the MAP", f"{of_map:.3f}", None, "posterior", "map"),
            ),
            ("Here the prior hurts.", "Here the prior helps.", "Here they tie.")[closer],
        )


class Scatter(_Experiment):
    title = "Run the experiment again and again"
    sliders = (_TRUTH,)

    def scene(self, canvas: Canvas) -> Scene:
        repeated = self.repeated
        question, errors, verdict = self.contest(repeated)
        return Scene(
            f"This time we know the truth: the chance of heads is {plain(self[_TRUTH])}. "
            f"Countless people each flip the coin {_FLIPS} times and estimate that chance. "
            f"Their prior, {repeated.prior}, peaks at {plain(self[self.peak])}.",
            repetition.estimates(repeated, self[_TRUTH], both=self.revealed),
            f"{verdict} The MLE is right on average, but scatters. The MAP scatters less, but "
            f"leans toward {plain(self[self.peak])}. That is a good trade only if the truth is "
            "nearby. Move it and see.",
            question,
            working=errors,
        )


class Mislead(_Experiment):
    title = "A good prior and a bad one"
    sliders = (_BAD_PEAK,)
    peak = _BAD_PEAK

    def scene(self, canvas: Canvas) -> Scene:
        repeated = self.repeated
        question, errors, verdict = self.contest(repeated)
        truths = np.linspace(0, 1, 101)
        helped = truths[repeated.error(repeated.map, truths) < repeated.error(repeated.mle, truths)]
        return Scene(
            f"Our coin's chance of heads is {plain(self[_TRUTH])}, and now the prior peaks at "
            f"{plain(self[self.peak])}. The chart shows the typical error after {_FLIPS} flips, "
            "for our coin and for every other.",
            repetition.errors(repeated, self[_TRUTH], both=self.revealed),
            f"{verdict} With this prior the MAP wins for truths from about {helped[0]:.2f} to "
            f"{helped[-1]:.2f}, and not elsewhere. A prior need not be right, only near enough.",
            question,
            working=errors,
        )


class Confide(_Experiment):
    title = "What a confidence interval promises"
    sliders = (_TRUTH,)

    def scene(self, canvas: Canvas) -> Scene:
        repeated, truth = self.repeated, self[_TRUTH]
        level, coverage = (
            level_percent(repeated.level),
            repeated.coverage(repeated.confidence, truth),
        )
        return Scene(
            f"Each number of heads gives its own {level} confidence interval, which either holds "
            "the truth or misses it. The bars show how often each number comes up.",
            repetition.ladder(repeated, repeated.confidence, truth, LIKELIHOOD),
            f"A truth of {plain(truth)} is held {percent(coverage)} of the time: its coverage. "
            f"For every truth it is at least {level}. That is a promise about the method, not "
            "about the one interval that you got.",
            Question(
                f"Is there a truth that these intervals hold less than {level} of the time?",
                ("Yes", "No"),
                1,
            ),
        )


class Credit(_Experiment):
    title = "A credible interval trusts the prior"
    sliders = (_BAD_PEAK,)
    peak = _BAD_PEAK

    def scene(self, canvas: Canvas) -> Scene:
        repeated, truth = self.repeated, self[_TRUTH]
        level, coverage = level_percent(repeated.level), repeated.coverage(repeated.credible, truth)
        return Scene(
            f"Now each person reports a {level} credible interval. The truth is "
            f"{plain(truth)}, and their prior peaks at {plain(self[self.peak])}.",
            repetition.ladder(repeated, repeated.credible, truth, POSTERIOR),
            f"They hold it {percent(coverage)} of the time. They are shorter on the whole than "
            f"confidence intervals, but the prior drags them toward itself. Each says “{level} "
            "probable, if the prior is right”.",
            Question.banded(
                "How often do these intervals hold the truth?",
                coverage,
                {"Under 50%": 0.5, "50% to 90%": 0.9, "Over 90%": math.inf},
            ),
        )


class Promise(_Experiment):
    title = "Two different promises"
    sliders = (_GOOD_PEAK,)

    def scene(self, canvas: Canvas) -> Scene:
        repeated = self.repeated
        level, kinds = level_percent(repeated.level), (repeated.confidence, repeated.credible)
        averages = [percent(repeated.average_coverage(each, repeated.prior)) for each in kinds]
        widths = [f"{repeated.average_width(each, repeated.prior):.2f}" for each in kinds]
        return Scene(
            "Here is the coverage at every possible truth. Now suppose that the prior is right: "
            "each person gets a different coin, whose chance of heads is drawn from the prior.",
            repetition.coverages(repeated),
            f"A confidence interval promises at least {level} for every truth. A credible one "
            f"promises exactly {level} on average over the prior, and is shorter in return. Far "
            "from the prior it promises nothing.",
            Question(
                "Over all those coins, how often does the credible interval hold the truth?",
                (f"Under {level}", f"Exactly {level}", f"Over {level}"),
                1,
            ),
            working=widgets.cards(
                widgets.card(
                    f"{kind} interval",
                    average,
                    f"on average, at a width of {width}",
                    hue,
                    kind.lower(),
                )
                for kind, hue, average, width in zip(
                    ("Confidence", "Credible"),
                    ("likelihood", "posterior"),
                    averages,
                    widths,
                    strict=True,
                )
            ),
        )


LESSON = Lesson(
    "repeated",
    "When does a prior help?",
    "Errors and coverage, when an experiment is repeated.",
    (Scatter, Mislead, Confide, Credit, Promise),
)
