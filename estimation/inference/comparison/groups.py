"""Several groups against each other."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from estimation.distributions import Discrete, Distribution
from estimation.errors import InputError, quoted
from estimation.formatting import MISSING, level_percent, percent, plain, resolved
from estimation.inference.comparison.contrast import Contrast, Sides
from estimation.inference.comparison.odd_one_out import odd_one_out
from estimation.inference.comparison.ranking import Ranking, rank
from estimation.inference.fit import Fit
from estimation.wording.sheet import Sheet, Tabular

_LEAST_SURE = 0.8  # a narrow interval is no reason to call a near toss-up


class Comparison(Tabular):
    """`margin` and `special` are further questions for `to_dict` and the printed form to answer."""

    def __init__(
        self,
        fits: Sequence[Fit],
        goal: str = "max",
        *,
        margin: float | None = None,
        pair: tuple[int, int] | None = None,
        special: tuple[float, float] | None = None,
    ) -> None:
        self.fits, self.goal, self.margin = fits, goal, margin
        self._pair, self._special = pair, special
        self.level = fits[0].level

    @cached_property
    def _ranking(self) -> Ranking | None:
        posteriors = [posterior for fit in self.fits if (posterior := fit.marginal())]
        if len(posteriors) < len(self.fits):
            return None
        return rank(posteriors, 1 if self.goal == "max" else -1)

    @property
    def prob_best(self) -> list[float] | None:
        return self._ranking.chances if self._ranking else None

    @property
    def expected_loss(self) -> list[float] | None:
        return self._ranking.losses if self._ranking else None

    @cached_property
    def order(self) -> list[int]:
        """The groups, from the most probably best to the least."""
        chances, losses = self.prob_best, self.expected_loss
        indices = range(len(self.fits))
        return sorted(
            indices, key=lambda i: (-chances[i] if chances else 0, losses[i] if losses else 0)
        )

    @property
    def pair(self) -> tuple[int, int]:
        """The baseline and the other: as chosen, or else the two leaders in their own order."""
        first, second = self._pair or ((0, 1) if len(self.fits) == 2 else sorted(self.order[:2]))
        return first, second

    def difference(self, baseline: int | str = 0, other: int | str = 1) -> Contrast:
        """The posterior of other − baseline. Groups go by name or by position."""
        return Contrast(*self._posteriors(baseline, other), relative=False)

    def lift(self, baseline: int | str = 0, other: int | str = 1) -> Contrast:
        """The posterior of other / baseline − 1."""
        if self.fits[0].data.parameters[0] == "mean":
            raise InputError("A relative lift has no meaning for a mean, whose zero is arbitrary.")
        return Contrast(*self._posteriors(baseline, other), relative=True)

    def special(self, ordinary: float, special: float) -> list[float]:
        """Each group's probability of being the one with the `special` value."""
        return odd_one_out(self.fits, ordinary, special)

    def _posteriors(
        self, baseline: int | str, other: int | str
    ) -> tuple[Distribution, Distribution]:
        first, second = self._find(baseline), self._find(other)
        if first is second:
            raise InputError("Choose two different groups.")
        if not (one := first.marginal()) or not (two := second.marginal()):
            raise InputError("Both groups need a posterior first.")
        return one, two

    def _find(self, group: int | str) -> Fit:
        for index, fit in enumerate(self.fits):
            if group in (index, fit.name):
                return fit
        raise InputError(f"There is no group {quoted(group)}.")

    @property
    def superlative(self) -> str:
        return f"{'highest' if self.goal == 'max' else 'lowest'} {self._quantity}"

    @property
    def _quantity(self) -> str:
        # “A high chance of the highest probability” is hard to read.
        return self.fits[0].data.parameters[0].replace("probability", "success rate")

    @property
    def _bar(self) -> float:
        return max(self.level, _LEAST_SURE)

    @property
    def decided(self) -> bool:
        sure = self.prob_best and max(self.prob_best) >= self._bar
        return bool(sure and all(fit.data.size for fit in self.fits))

    @property
    def verdict(self) -> str:
        if not self.prob_best:
            return self.notes[0]
        first, second = self.order[:2]
        name, chance = self.fits[first].name, percent(self.prob_best[first])
        if self.decided:
            text = (
                f"On this prior and these data, {name} has the {self.superlative}: {chance} sure."
            )
        elif empty := [fit.name for fit in self.fits if not fit.data.size]:
            text = (
                f"It is too early to tell: {empty[0]} has no data, and is judged by the prior "
                f"alone. {name} leads, with {chance}."
            )
        elif self.prob_best[first] - self.prob_best[second] < 1e-9:
            level = f"{name} and {self.fits[second].name} are level"
            text = f"It is too early to tell: {level}, at {chance} each."
        else:
            short = "just short" if self._bar - self.prob_best[first] < 1e-3 else "short"
            text = (
                f"It is too early to tell. {name} leads, with a {chance} chance of having the "
                f"{self.superlative}, {short} of {level_percent(self._bar)}."
            )
        if sum(isinstance(fit.posterior, Discrete) for fit in self.fits) > 1:
            text += " Ties count as shared."
        if self.expected_loss:
            loss = self.expected_loss[first]
            # So small a loss comes from tails that the integral leaves out.
            tiny = loss <= 1e-12 * self.fits[first].estimate().width
            size = "negligible" if tiny else f"{plain(loss, 2)} in the {self._quantity}"
            text += f" The expected loss of choosing {name} is {size}."
        return text

    @property
    def notes(self) -> list[str]:
        if waiting := [fit.name for fit in self.fits if fit.posterior is None]:
            names = ", ".join(waiting[:5]) + (" and others" if len(waiting) > 5 else "")
            have = "have posteriors" if len(waiting) > 1 else "has a posterior"
            return [f"The groups cannot be compared until {names} {have}."]
        if not self._ranking:
            return ["These posteriors are too wide, narrow or intricate to be compared exactly."]
        if not self.expected_loss:
            return ["A posterior has no finite mean, so no expected losses are given."]
        return []

    @cached_property
    def _about_pair(self) -> dict[str, Any]:
        baseline, other = self.pair
        found: dict[str, Any] = {
            "baseline": self.fits[baseline].name,
            "other": self.fits[other].name,
        }
        found |= {"difference": None, "lift": None, "notes": []}
        try:
            difference = self.difference(baseline, other)
            sides = difference.sides(self.margin or 0)._asdict()
            found["difference"] = (
                difference.to_dict(self.level) | {"margin": self.margin or 0} | sides
            )
            found["lift"] = self.lift(baseline, other).to_dict(self.level)
        except InputError as error:
            found["notes"].append(error.message)
        return found

    @cached_property
    def _about_special(self) -> tuple[list[float] | None, str]:
        assert self._special
        try:
            return self.special(*self._special), special_question(*self._special)
        except InputError as error:
            return None, error.message

    def to_dict(self) -> dict[str, Any]:
        unknown = [None] * len(self.fits)
        result: dict[str, Any] = {
            "prob_best": self.prob_best or unknown,
            "expected_loss": self.expected_loss or unknown,
            "verdict": self.verdict,
            "notes": self.notes,
        }
        if self.margin is not None:
            result["pair"] = self._about_pair
        if self._special:
            chances, note = self._about_special
            result["prob_special"] = chances or unknown
            result["notes"] += [] if chances else [note]
        return result

    def sheets(self) -> list[Sheet]:
        header = ["Group", "Probability best", "Expected loss"]
        numbers = [self.prob_best, self.expected_loss]
        notes = list(dict.fromkeys([self.verdict, *self.notes]))
        if self._special:
            header.append("Probability special")
            numbers.append(self._about_special[0])
            notes.append(self._about_special[1])
        columns = [[fit.name for fit in self.fits]]
        columns += [
            list(map(plain, each)) if each else [MISSING] * len(self.fits) for each in numbers
        ]
        rows = list(zip(*columns, strict=True))
        ranking = Sheet(
            f"Which has the {self.superlative}?", header, [rows[i] for i in self.order], notes
        )
        return [ranking, self._pair_sheet()] if self.prob_best else [ranking]

    def _pair_sheet(self) -> Sheet:
        found = self._about_pair
        rows, notes = [], list(found["notes"])
        for name, scale, unit in (("difference", 1, ""), ("lift", 100, "%")):
            if summary := found[name]:
                low, high = (scale * end for end in summary["equal_tailed"])
                ends = [
                    resolved(x, high - low) + unit for x in (scale * summary["median"], low, high)
                ]
                rows.append([name.capitalize(), ends[0], f"{ends[1]} to {ends[2]}"])
        if self.margin and (sides := found["difference"]):
            below, within, above = (plain(sides[side]) for side in Sides._fields)
            notes.append(
                f"With a margin of ±{plain(self.margin)}, the difference is below it with "
                f"probability {below}, within it with {within}, and above it with {above}."
            )
        header = ["", "Median", f"{level_percent(self.level)} equal-tailed"]
        return Sheet(f"{found['other']} against {found['baseline']}", header, rows, notes)


def special_question(ordinary: float, special: float) -> str:
    return (
        "“Special” is a different question from “best”. In place of the prior, it assumes that "
        f"exactly one group has {plain(special)} and all the others {plain(ordinary)}."
    )
