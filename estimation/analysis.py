"""From a scenario to its result."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from estimation.distributions import Distribution, Family
from estimation.errors import InputError, inside
from estimation.inference.comparison import empirical_bayes
from estimation.inference.comparison.groups import Comparison
from estimation.inference.fit import Fit, check_sheets
from estimation.inference.pooling.groups import PooledComparison, PooledFit
from estimation.inference.pooling.population import Population
from estimation.inference.questions.answers import Answer
from estimation.inference.update import effective_prior
from estimation.inference.warnings import conflicts, failed_check
from estimation.scenario import Scenario, asking, default_prior
from estimation.scenario.heading import heading_of
from estimation.scenario.tabs import tab_sheets
from estimation.wording import checks, comparing, derivation, pooling, sentences
from estimation.wording.sheet import Sheet, Tabular, estimates_sheet, groups_sheet

if TYPE_CHECKING:
    from pandas import DataFrame

RANKINGS = ("prob_best", "expected_loss", "prob_special")
_MOST_APART = 3  # more groups than this print as the rows of one table


class Analysis(Tabular):
    """The result of `analyze`: a Fit for each group of the `scenario`, and their comparison.

    >>> groups = [{"successes": 3, "trials": 4}, {"successes": 81, "trials": 121}]
    >>> [group.mle for group in analyze({"model": "binomial", "groups": groups}).groups][0]
    0.75
    """

    _internal: ClassVar[Sequence[str]] = ("answer_sheets", "check_sheets", "working_sheets")

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.groups = self._fit(scenario)
        for fit in self.groups:
            fit.terms = scenario.exercise

    def _fit(self, scenario: Scenario) -> list[Fit]:
        fits, shared = [], None
        for index, group in enumerate(scenario.groups):
            if group.prior is not None:
                with inside(f"groups.{index}.prior"):
                    prior = effective_prior(group.prior, group.data)
            else:
                with inside("prior"):
                    prior = shared = shared or effective_prior(scenario.prior, group.data)
            stated = group.prior or scenario.prior
            fits.append(Fit(group.data, stated, prior, scenario.level, group.name))
        return fits

    def _compare(self, **asked: Any) -> Comparison:
        return Comparison(self.groups, self.scenario.goal, **asked)

    @cached_property
    def comparison(self) -> Comparison | None:
        """None for a single group, and for categories, which have no best."""
        if len(self.groups) < 2 or not self.scenario.model.can_be_ranked:
            return None
        view = self.scenario.questions
        special = (
            None if view.ordinary is None or view.special is None else (view.ordinary, view.special)
        )
        baseline, other = (
            place if place is not None and place < len(self.groups) else None
            for place in (view.baseline, view.other)
        )
        return self._compare(
            margin=view.margin,
            lift_margin=view.lift_margin,
            measure=view.measure,
            pair=(baseline, other),
            special=special,
        )

    @cached_property
    def without_deciding_rows(self) -> "Analysis | None":
        """The same analysis without the rows that the model checks name, if they name any."""
        rests = [fit.check.diagnosis.rest if fit.check else None for fit in self.groups]
        if not any(rests):
            return None
        pairs = zip(self.scenario.groups, rests, strict=True)
        groups = tuple(replace(group, data=rest or group.data) for group, rest in pairs)
        return analyze(replace(self.scenario, groups=groups))

    @property
    def check_sheets(self) -> list[Sheet]:
        rest = self.comparison and self.without_deciding_rows
        verdicts = (
            [checks.verdict_without(rest.comparison.verdict)] if rest and rest.comparison else []
        )
        return check_sheets(self.groups, verdicts)

    @cached_property
    def answers(self) -> list[dict[str, Answer]]:
        """For each group, what the scenario's `view` asks. Of many, only the one looked at."""
        asked, display = self.scenario.questions, self.scenario.display
        return [
            asking.answers(fit, asked, display)
            if len(self.groups) <= _MOST_APART or place == self.scenario.looked_at
            else {}
            for place, fit in enumerate(self.groups)
        ]

    @cached_property
    def _pair_answers(self) -> dict[str, Answer]:
        return (
            asking.pair_answers(self.comparison, self.scenario.questions) if self.comparison else {}
        )

    @property
    def answer_sheets(self) -> list[Sheet]:
        found = [answer for each in (*self.answers, self._pair_answers) for answer in each.values()]
        return [sheet for answer in found for sheet in answer.sheets()]

    @cached_property
    def working_sheets(self) -> list[Sheet]:
        """The working that a page shows: Bayes' rule value by value, and the open tab."""
        few = self.groups if len(self.groups) <= _MOST_APART else []
        sheets = [sheet for fit in few if (sheet := derivation.bayes_sheet(fit))]
        if self.scenario.display.tab == "pooling" and self.scenario.pooling == "none":
            return [*sheets, _if_pooled(self.scenario)]
        return sheets + tab_sheets(self.scenario, self.groups)

    @cached_property
    def warnings(self) -> list[str]:
        """What a reader must not miss: a broken split, a failed model check, a conflict."""
        split = self.comparison.split_warning if self.comparison else None
        return [*filter(None, (split, failed_check(self.groups))), *conflicts(self.groups)]

    def _opening(self) -> Sheet:
        question, story = heading_of(self.scenario)
        verdict = (
            self.comparison.verdict
            if self.comparison
            else sentences.sentence(self.groups, self.scenario.display.interval)
        )
        return Sheet(question, [], [], [*filter(None, [story]), verdict, *self.warnings])

    def to_frame(self) -> "DataFrame":
        """A pandas table with a row for each group and parameter.

        A comparison adds `prob_best` and `expected_loss`, on the row of the parameter compared.
        """
        import pandas as pd  # slow to import

        frames = [group.to_frame() for group in self.groups]
        if self.comparison:
            result = self.comparison.to_dict()
            for key in (key for key in RANKINGS if key in result):
                for frame, value in zip(frames, result[key], strict=True):
                    frame[key] = pd.Series([value], index=frame.index[:1], dtype=float)
        return pd.concat(frames, ignore_index=True)

    def to_dict(self) -> dict[str, Any]:
        """The result as strict JSON."""
        result: dict[str, Any] = {"groups": [group.to_dict() for group in self.groups]}
        for group, answers in zip(result["groups"], self.answers, strict=True):
            group |= {key: answer.to_dict() for key, answer in answers.items()}
        if self.comparison:
            plans = {key: answer.to_dict() for key, answer in self._pair_answers.items()}
            result["comparison"] = self.comparison.to_dict() | plans
            if (rest := self.without_deciding_rows) and rest.comparison:
                result["comparison"]["without_deciding_rows"] = rest.comparison.to_dict()
        return result | ({"warnings": self.warnings} if self.warnings else {})

    def sheets(self) -> list[Sheet]:
        """The one description of the result, which report, CSV, script and command all show."""
        opening = self._opening()
        return [opening, *(sheet.without(opening.notes) for sheet in self._details())]

    def _details(self) -> list[Sheet]:
        few = len(self.groups) <= _MOST_APART or self.scenario.model.has_categories
        sheets = (
            [estimates_sheet(fit) for fit in self.groups] if few else [groups_sheet(self.groups)]
        )
        sheets += self.comparison.sheets() if self.comparison else []
        return sheets + self.answer_sheets + self.working_sheets + self.check_sheets


class PooledAnalysis(Analysis):
    """An analysis whose groups share a `population`, with the centre and spread integrated out."""

    _internal = ("population_sheet", "remarks")

    def __init__(self, scenario: Scenario, population: Population | None = None) -> None:
        self.population = population or population_of(scenario)
        super().__init__(scenario)

    def _fit(self, scenario: Scenario) -> list[Fit]:
        return [
            PooledFit(self.population, position, scenario.level, group.name)
            for position, group in enumerate(scenario.groups)
        ]

    def _compare(self, **asked: Any) -> Comparison:
        return PooledComparison(self.population, self.groups, self.scenario.goal, **asked)

    @property
    def new_group(self) -> Distribution:
        """The parameter of a group not yet seen."""
        return self.population.new_group

    @property
    def notes(self) -> list[str]:
        """What the pooling assumes."""
        scenario, default = self.scenario, default_prior(self.scenario.groups)
        notes = [pooling.about_spread(scenario.spread)]
        if any((group.prior or scenario.prior) != default for group in scenario.groups):
            notes.append(pooling.PRIOR_SET_ASIDE)
        return notes + [pooling.STANDARD_ERRORS] * scenario.model.has_unknown_variance

    def to_dict(self) -> dict[str, Any]:
        result = super().to_dict() | self.population.to_dict(self.scenario.level)
        result["notes"] = [*self.notes, pooling.NO_EVIDENCE]
        return result

    @property
    def remarks(self) -> list[str]:
        """What complete pooling would give, and the notes."""
        level, complete = self.scenario.level, self.population.complete
        together = {"median": complete.median, "equal_tailed": complete.equal_tailed(level)}
        return [pooling.complete(together, level), *self.notes]

    @property
    def population_sheet(self) -> Sheet:
        level, meaning = (
            self.scenario.level,
            pooling.meaning_of_spread(self.groups[0].data.limits()),
        )
        found = self.population.to_dict(level)
        return pooling.population_sheet(found, level, [meaning, *self.remarks])

    def _details(self) -> list[Sheet]:
        return [self.population_sheet, *super()._details()]


def population_of(scenario: Scenario) -> Population:
    """It follows from the groups' data and the spread alone."""
    spread: Any = scenario.spread
    return Population([group.data for group in scenario.groups], spread)


def _if_pooled(scenario: Scenario) -> Sheet:
    try:
        sheet = PooledAnalysis(replace(scenario, pooling="partial")).population_sheet
    except InputError as error:
        return Sheet(pooling.IF_POOLED, [], [], [error.message])
    return replace(sheet, title=pooling.IF_POOLED)


class LearnedAnalysis(Analysis):
    """An analysis under the prior that its own groups suggest, if they suggest one."""

    def __init__(self, scenario: Scenario) -> None:
        self.learned_prior: Family | None = None
        try:
            self.learned_prior = empirical_bayes.learn_prior(
                [group.data for group in scenario.groups]
            )
        except InputError as error:
            if not empirical_bayes.can_learn(scenario.model) or len(scenario.groups) < 2:
                raise
            self.note = comparing.no_learned_prior(error.message)
        else:
            self.note = comparing.learned_prior(self.learned_prior)
            scenario = scenario.with_prior(self.learned_prior)
        super().__init__(scenario)

    def to_dict(self) -> dict[str, Any]:
        learned = self.learned_prior.to_dict() if self.learned_prior else None
        return super().to_dict() | {"learned_prior": learned, "notes": [self.note]}

    def _details(self) -> list[Sheet]:
        return [comparing.learned_sheet(self.note), *super()._details()]


def analyze(scenario: Scenario | Mapping[str, Any], *, learn_prior: bool = False) -> Analysis:
    """Fit and compare a scenario's groups. Bad input raises InputError, which is a ValueError.

    `scenario` is a Scenario or its JSON form. With `learn_prior`, the prior under which the groups'
    data are most probable takes the place of the stated one.

    >>> groups = [{"successes": 10, "trials": 100}, {"successes": 30, "trials": 100}]
    >>> analyze({"model": "binomial", "groups": groups}).comparison.winner
    'B'
    """
    scenario = scenario if isinstance(scenario, Scenario) else Scenario.from_dict(scenario)
    if scenario.pooling == "partial":
        if learn_prior:
            raise InputError("Partial pooling takes the place of a learned prior. Ask for one.")
        return PooledAnalysis(scenario)
    return LearnedAnalysis(scenario) if learn_prior else Analysis(scenario)
