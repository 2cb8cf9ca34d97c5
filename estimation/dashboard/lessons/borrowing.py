"""Borrowing strength: groups that are alike can learn from each other."""

from dataclasses import replace
from functools import cached_property
from math import inf

from estimation.analysis import PooledAnalysis
from estimation.charts import pooling
from estimation.charts.panel import Canvas
from estimation.dashboard.lessons.lesson import Lesson, Question, ScenarioStep, Scene, Slider
from estimation.dashboard.runtime.routes import COMPARE
from estimation.distributions import Flat
from estimation.models import Binomial
from estimation.scenario import Group, Scenario
from estimation.scenario.examples import POOLED
from estimation.scenario.options import Display

_SPREAD = Slider("spread", "Spread τ", 5, 1, 60, "prior", logarithmic=True)
_PATIENTS = Slider(
    "groups.0.trials", "Patients", 10, 5, 1000, "likelihood", whole=True, logarithmic=True
)
_EFFECT = Slider("groups.0.mean", "School A", 28, 8, 120, "likelihood", whole=True)
_CLINICS = ((11, 120), (30, 200), (9, 150), (22, 180), (8, 90), (29, 160), (14, 140), (25, 210))
_HALFWAY = "Less than halfway", "Halfway or more"


class _Pooled(ScenarioStep):
    opens_in = COMPARE

    @cached_property
    def analysis(self) -> PooledAnalysis:
        return PooledAnalysis(self.scenario())

    def shrinking(
        self, text: str, subject: str, moral: str, canvas: Canvas, decimals: int
    ) -> Scene:
        """How far the first group moves from its own estimate toward that of all as one."""
        fits, shared = self.analysis.groups, self.analysis.population.complete.mode or 0.0
        alone, pooled = fits[0].data.estimates[0] or 0.0, fits[0].peak() or 0.0
        share = (alone - pooled) / (alone - shared)
        return Scene(
            text,
            pooling.shrinkage(fits, shared, canvas, 0, partial=self.revealed),
            f"It moves {share:.1%} of the way, from {alone:.{decimals}f} to "
            f"{pooled:.{decimals}f}. {moral}",
            Question.banded(
                f"How far does {subject} move toward the shared {shared:.{decimals}f}?",
                share,
                dict(zip(_HALFWAY, (0.5, inf), strict=True)),
            ),
        )


class Between(_Pooled):
    title = "Alone, together, or in between"
    sliders = (_SPREAD,)

    def scenario(self) -> Scenario:
        return replace(POOLED["schools"].scenario, spread=self[_SPREAD])

    def scene(self, canvas: Canvas) -> Scene:
        return self.shrinking(
            "Eight schools tested coaching (Rubin, 1981). School A gained 28 points, give or take "
            f"15. Suppose that schools' true gains differ by about τ = {self[_SPREAD]:g}.",
            "A's estimate",
            "This is partial pooling. A small τ treats the schools as one, and a large τ leaves "
            "each alone.",
            canvas,
            1,
        )


class Small(_Pooled):
    title = "The less data, the more is borrowed"
    sliders = (_PATIENTS,)

    def scenario(self) -> Scenario:
        patients = self[_PATIENTS]
        counts = ((round(0.3 * patients), patients), *_CLINICS)
        groups = tuple(
            Group(f"Clinic {number}", Binomial(*each)) for number, each in enumerate(counts, 1)
        )
        return Scenario(
            groups, Flat(), goal="min", display=Display(tab="pooling"), pooling="partial"
        )

    def scene(self, canvas: Canvas) -> Scene:
        data = self.analysis.groups[0].data
        return self.shrinking(
            f"Clinic 1 readmitted {round(0.3 * data.size)} of {data.size:,} patients. Eight others "
            "(made up) readmitted 6% to 18%. Is it bad, or unlucky?",
            "its rate",
            "An extreme result from few patients is mostly luck. One from many stands.",
            canvas,
            3,
        )


class Learned(_Pooled):
    title = "The groups tell the spread"
    sliders = (_EFFECT,)

    def scenario(self) -> Scenario:
        schools = POOLED["schools"].scenario
        first, *others = schools.groups
        moved = replace(first, data=first.data.with_fields(mean=self[_EFFECT]))
        return replace(schools, groups=(moved, *others))

    def scene(self, canvas: Canvas) -> Scene:
        population = self.analysis.population
        spread, (low, high) = population.spread.median, population.new_group.equal_tailed(0.95)
        if self.revealed:
            description = "The posterior of the spread between schools."
            figure = pooling.density(
                population.spread, 0.95, canvas, "spread", description, "spread τ"
            )
        else:
            shared = population.complete.mode or 0.0
            figure = pooling.shrinkage(self.analysis.groups, shared, canvas, 0, partial=False)
        return Scene(
            f"Nobody knows τ, so it gets a posterior too. School A gained {self[_EFFECT]} points "
            "and the others −3 to 18, each give or take 9 to 18 by chance alone.",
            figure,
            f"The median of τ is {spread:.1f}, and the shading holds 95% of its posterior. "
            f"Averaging over every τ, a new school would gain {low:.0f} to {high:.0f} points, "
            "with 95% probability.".replace("-", "−"),
            Question.banded(
                "How much do the true gains differ?", spread, {"τ under 10": 10, "10 or more": inf}
            ),
        )


LESSON = Lesson(
    "borrowing",
    "Borrowing strength",
    "Groups that are alike can learn from each other.",
    (Between, Small, Learned),
)
