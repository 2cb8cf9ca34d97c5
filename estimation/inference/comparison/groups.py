"""Several groups against each other."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from estimation.distributions import Discrete, Distribution
from estimation.distributions.indirect import Indirect
from estimation.distributions.scales import Odds
from estimation.distributions.transformed import transformed
from estimation.errors import InputError, quoted
from estimation.fields import Several
from estimation.inference.comparison.contrast import Contrast, Ratio
from estimation.inference.comparison.design import broken_split, find_baseline
from estimation.inference.comparison.odd_one_out import odd_one_out
from estimation.inference.comparison.ranking import Ranking, rank
from estimation.inference.comparison.verdict import LEVEL_WITHIN, Judgement, judge, least_chance
from estimation.inference.fit import Fit
from estimation.inference.questions.pair_plan import PairPlan
from estimation.inference.questions.plan import POWER, more_field, value_field
from estimation.inference.questions.rough import Rough
from estimation.wording import comparing, plans, verdicts
from estimation.wording.comparing import special_question
from estimation.wording.sheet import Sheet, Tabular
from estimation.wording.verdicts import Outcome

_LEADING = (
    Outcome.WINNER,
    Outcome.HOLDS_ZERO,
    Outcome.SHORT,
    Outcome.PRIOR_DECIDES,
    Outcome.FEW_ROWS,
)


class Comparison(Tabular):
    """Which of the `fits` is best, and by how much. `goal` is "max" or "min".

    The rest are further questions for `to_dict` and the printed form to answer: a `margin` for the
    difference and a `lift_margin` for the lift within a `pair` of positions, either of which may
    be None, and the ordinary and `special` values. A `measure` of "ratio" or "odds_ratio" adds it.

    >>> from estimation import Binomial, fit
    >>> old, new = fit(Binomial(10, 100), name="old"), fit(Binomial(30, 100), name="new")
    >>> Comparison([old, new]).winner
    'new'
    """

    _internal = ("about_pair",)

    def __init__(
        self,
        fits: Sequence[Fit],
        goal: str = "max",
        *,
        margin: float | None = None,
        lift_margin: float | None = None,
        measure: str = "difference",
        pair: tuple[int | None, int | None] | None = None,
        special: tuple[float, float] | None = None,
    ) -> None:
        self.fits, self.goal = fits, goal
        self.margin, self.lift_margin = margin, lift_margin
        self._measure = measure
        self._pair, self._special = pair or (None, None), special
        self._sign = 1 if goal == "max" else -1
        self.level = fits[0].level

    @cached_property
    def _ranking(self) -> Ranking | None:
        posteriors = [posterior for fit in self.fits if (posterior := fit.marginal())]
        return rank(posteriors, self._sign) if len(posteriors) == len(self.fits) else None

    @property
    def prob_best(self) -> list[float] | None:
        return self._ranking.chances if self._ranking else None

    @property
    def expected_loss(self) -> list[float] | None:
        return self._ranking.losses if self._ranking else None

    @cached_property
    def order(self) -> list[int]:
        """The groups, from the most probably best to the least; those with no data come last."""
        unknown = [0.0] * len(self.fits)
        # Groups with the same data differ by rounding, which should not shuffle them.
        chances = [float(f"{chance:.10g}") for chance in self.prob_best or unknown]
        losses = self.expected_loss or unknown
        return sorted(
            range(len(self.fits)),
            key=lambda i: (not self.fits[i].data.size, -chances[i], losses[i]),
        )

    @cached_property
    def pair(self) -> tuple[int, int]:
        """The baseline and the other: as chosen, or else the control and its strongest rival."""
        baseline, other = self._pair
        if baseline is None:
            rest = [index for index in range(len(self.fits)) if index != other]
            baseline = rest[find_baseline([self.fits[index].name for index in rest])]
        if other is None:
            order = self.order if len(self.fits) > 2 else (0, 1)
            other = next(index for index in order if index != baseline)
        return baseline, other

    def difference(
        self, baseline: int | str | None = None, other: int | str | None = None
    ) -> Indirect:
        """The posterior of other − baseline. Groups go by name or position; by default, `pair`."""
        return self._contrast(*self._positions(baseline, other), relative=False)

    def lift(self, baseline: int | str | None = None, other: int | str | None = None) -> Indirect:
        """The posterior of other / baseline − 1."""
        return self._contrast(*self._positions(baseline, other), relative=True)

    def ratio(self, baseline: int | str | None = None, other: int | str | None = None) -> Indirect:
        """The posterior of other / baseline."""
        return Ratio(self.lift(baseline, other))

    def odds_ratio(
        self, baseline: int | str | None = None, other: int | str | None = None
    ) -> Indirect:
        """The posterior of the other's odds over the baseline's."""
        if "odds" not in self.fits[0].data.scales():
            raise InputError("Only probabilities have an odds ratio.")
        return Ratio(self._lift_in_odds(*self._positions(baseline, other)))

    def _lift_in_odds(self, baseline: int, other: int) -> Indirect:
        odds = (transformed(self._posterior(index), Odds()) for index in (baseline, other))
        return Contrast(*odds, relative=True, chances=self._greater(baseline))

    def plan(
        self, more: float, *, truth: Sequence[float] | None = None, power: float | None = None
    ) -> PairPlan:
        """What `more` observations in each of the `pair` may show.

        With `truth`, a value for the baseline and one for the other, the plan has the power there.
        With a `power`, it also says how much data that takes.
        """
        baseline, other = (self.fits[index] for index in self.pair)
        value = value_field(baseline.data, 0, "A true value")
        values = (
            None
            if truth is None
            else Several("The truth", entry=value, fewest=2, most=2).check(truth)
        )
        return PairPlan(
            (baseline, other),
            more_field(baseline.data).check(more),
            self.bar,
            self.goal,
            values,
            None if power is None else POWER.check(power),
            among_others=len(self.fits) > 2,
        )

    def _settling(self) -> list[str]:
        """How much more data the two leaders are likely to need."""
        leaders = [self.fits[index] for index in self.order[:2]]
        if not all(
            fit.data.size and fit.data.estimates[0] not in fit.data.limits(0) for fit in leaders
        ):
            return []  # with no event seen, the amount would be the work of the prior
        even, likely = map(Rough(leaders, self.bar).needed, (0.5, 0.8))
        return [plans.settling(even, likely, leaders[0].data.unit)] if even and likely else []

    def special(self, ordinary: float, special: float) -> list[float]:
        """Each group's probability of being the one with the `special` value."""
        return odd_one_out(self.fits, ordinary, special)

    def _contrast(self, baseline: int, other: int, *, relative: bool) -> Indirect:
        pair = self._posterior(baseline), self._posterior(other)
        return Contrast(*pair, relative=relative, chances=self._greater(baseline))

    def _greater(self, first: int) -> list[float] | None:
        """If there are only two groups, each one's chance of being the greater, `first` first."""
        if len(self.fits) > 2 or not self.prob_best:
            return None
        return self.prob_best[:: -self._sign if first else self._sign]

    def _posterior(self, index: int) -> Distribution:
        if not (posterior := self.fits[index].marginal()):
            raise InputError("Both groups need a posterior first.")
        return posterior

    def _positions(self, baseline: int | str | None, other: int | str | None) -> tuple[int, int]:
        first, second = (None if each is None else self._find(each) for each in (baseline, other))
        if first is None:
            first = next(index for index in self.pair if index != second)
        if second is None:
            second = next(index for index in self.pair[::-1] if index != first)
        if first == second:
            raise InputError("Choose two different groups.")
        return first, second

    def _find(self, group: int | str) -> int:
        for index, fit in enumerate(self.fits):
            if group in (index, fit.name):
                return index
        raise InputError(f"There is no group {quoted(group)}.")

    @cached_property
    def _judgement(self) -> Judgement | None:
        return self._judge()

    def _judge(self) -> Judgement | None:
        if not self.prob_best:
            return None
        return judge(self.fits, self._sign, self.prob_best, self.order, self._beats)

    @property
    def _can_tie(self) -> bool:
        return sum(isinstance(each.posterior, Discrete) for each in self.fits) > 1

    def _beats(self, one: int, other: int) -> float:
        if len(self.fits) == 2 and self.prob_best and not self._can_tie:
            return self.prob_best[one]
        try:
            sides = self._contrast(other, one, relative=False).sides()
        except InputError:
            return 0.0
        return sides.above if self.goal == "max" else sides.below

    @property
    def winner(self) -> str | None:
        """The name of the group that the verdict declares best, if it declares one."""
        found = self._judgement
        return self.leader if found and found.outcome is Outcome.WINNER else None

    @property
    def leader(self) -> str | None:
        """The name of the group that wins or leans ahead, if one does."""
        found = self._judgement
        return self.fits[found.group].name if found and found.outcome in _LEADING else None

    @property
    def bar(self) -> float:
        """The probability of beating each other group that a winner needs."""
        return max(least_chance(self.level), (1 + self.level) / 2)

    @property
    def decided(self) -> bool:
        return self.winner is not None

    @property
    def superlative(self) -> str:
        return self.fits[0].terms.superlative(self.fits[0].data, self.goal)

    @property
    def verdict(self) -> str:
        if not self._judgement or not self.prob_best:
            return self.notes[0]
        outcome, group, rival = self._judgement
        fit = self.fits[group]
        sentences = [
            verdicts.verdict(
                outcome,
                fit.name,
                "" if rival is None else self.fits[rival].name,
                best=self.superlative,
                chance=self.prob_best[group],
                level=self.level,
                bar=least_chance(self.level),
            )
        ]
        if outcome is Outcome.LEVEL:
            top = self.prob_best[group]
            level = [
                self.fits[i].name for i in self.order if top - self.prob_best[i] < LEVEL_WITHIN
            ]
            sentences = [verdicts.several_level(level, top)] if len(level) > 2 else sentences
        if outcome not in (Outcome.WINNER, Outcome.CONTRADICTED, Outcome.NO_DATA):
            sentences += self._settling()
        if self._can_tie:
            sentences.append(verdicts.TIES_ARE_SHARED)
        if self.expected_loss and outcome in _LEADING:
            loss = self.expected_loss[group]
            # So small a loss comes from tails that the integral leaves out.
            stated = loss if loss > 1e-12 * fit.estimate().width else None
            measured = fit.terms.quantity(fit.data, self.goal)
            sentences.append(verdicts.expected_loss(fit.name, stated, measured))
        return " ".join(sentences)

    @cached_property
    def split_warning(self) -> str | None:
        """A caution, if the groups' sizes look like a random split that went wrong."""
        # An exposure or a waiting time is no count of units, but the rows behind it are.
        sizes = [
            data.size if isinstance(data.size, int) else data.rows.size if data.rows else 0
            for data in (fit.data for fit in self.fits)
        ]
        found = broken_split(sizes)
        return verdicts.broken_split(*found) if found else None

    @property
    def notes(self) -> list[str]:
        notes = [self.split_warning] if self.split_warning else []
        if waiting := [fit.name for fit in self.fits if fit.posterior is None]:
            return [verdicts.waiting(waiting), *notes]
        if not self._ranking:
            return [verdicts.TOO_INTRICATE, *notes]
        return notes if self.expected_loss else [*notes, verdicts.NO_LOSSES]

    @cached_property
    def about_pair(self) -> dict[str, Any]:
        baseline, other = (self.fits[index].name for index in self.pair)
        found: dict[str, Any] = {"baseline": baseline, "other": other}
        found |= {"difference": None, "lift": None, "notes": []}
        questions = {
            "difference": (self.difference, self.margin or 0),
            "lift": (self.lift, self.lift_margin or 0),
        }
        ratios = {"ratio": self.ratio, "odds_ratio": self.odds_ratio}
        if self._measure in ratios:
            found[self._measure] = None
            questions[self._measure] = ratios[self._measure], 0
        try:
            for name, (ask, margin) in questions.items():
                contrast = ask(*self.pair)
                sides = contrast.sides(margin)._asdict()
                found[name] = contrast.to_dict(self.level) | {"margin": margin} | sides
        except InputError as error:
            found["notes"].append(error.message)
        return found

    def to_dict(self) -> dict[str, Any]:
        unknown = [None] * len(self.fits)
        result: dict[str, Any] = {
            "prob_best": self.prob_best or unknown,
            "expected_loss": self.expected_loss or unknown,
            "winner": self.winner,
            "verdict": self.verdict,
            "notes": self.notes,
        }
        if (self.margin, self.lift_margin) != (None, None) or self._measure != "difference":
            result["pair"] = self.about_pair
        if self._special:
            try:
                result["prob_special"] = self.special(*self._special)
            except InputError as error:
                result["prob_special"] = unknown
                result["notes"].append(error.message)
        return result

    def sheets(self) -> list[Sheet]:
        names = [fit.name for fit in self.fits]
        asked = [special_question(*self._special)] if self._special else []
        ranking = comparing.ranking_sheet(
            self.superlative, names, self.order, self.to_dict(), asked
        )
        if not self.prob_best:
            return [ranking]
        return [ranking, comparing.pair_sheet(self.about_pair, self.level, self._measure)]
