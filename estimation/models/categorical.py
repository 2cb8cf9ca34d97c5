import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Annotated, Any, Self

import numpy as np

from estimation.distributions import Beta, Dirichlet, Family, Flat, Perks
from estimation.distributions.dirichlet import MAX_CATEGORIES
from estimation.distributions.perks import FEW_CATEGORIES
from estimation.errors import InputError, inside, quoted
from estimation.fields import MAX_COUNT, Several, Text, as_list, count
from estimation.formatting import counted, plain
from estimation.models.base import COUNT, LABEL, DerivationLine, Model
from estimation.models.binomial import Binomial
from estimation.models.rows import Rows
from estimation.numerics import Array, Interval

_COUNT = count("Count", "How often this category came up.", span=100)
_COUNTS = Several("Counts", entry=_COUNT, fewest=2, most=MAX_CATEGORIES)
_LABELS = Several("Labels", entry=Text("A label"), fewest=2, most=MAX_CATEGORIES)


@dataclass(frozen=True)
class Categorical(Model):
    """Independent draws, each from one of several categories.

    `counts` has one entry a category. `labels` names them, or else they are numbered from 1.
    `from_values` also keeps the single `rows`.

    >>> Categorical.from_values(["b", "a", "b"]).to_dict()
    {'counts': [1, 2], 'labels': ['a', 'b']}
    """

    counts: Annotated[tuple[int, ...], _COUNTS]
    labels: Annotated[tuple[str, ...] | None, _LABELS] = None

    name = "categorical"
    title = "Multinomial: categories"
    has_categories = True
    can_be_ranked = False
    main_chart = "categories"
    conjugate = Dirichlet
    settings = ("labels",)
    layouts = ({"value": LABEL}, {"value": LABEL, "count": COUNT})
    confidence_method = "Clopper–Pearson"

    def _check_together(self) -> None:
        if self.size > MAX_COUNT:
            raise InputError("The counts can add up to at most 10^12.", "counts")
        if len(self.parameters) != len(self.counts):
            sizes = f"{len(self.parameters)} labels but {len(self.counts)} counts"
            raise InputError(f"There are {sizes}.", "counts")
        label, times = Counter(self.parameters).most_common(1)[0]
        if times > 1:
            raise InputError(f"The label {quoted(label)} is used more than once.", "labels")

    def __str__(self) -> str:
        return f"{counted(self.size, 'observation')} in {len(self.counts):,} categories"

    @classmethod
    def from_values(cls, values: Any, *, lines: Any = None, **others: Any) -> Self:
        """Count draws, given as labels or as places among `labels`, from 0.

        Without `labels`, the categories are the labels that occur, in sorted order.
        """
        with inside("values"):
            values = as_list(values, "The values")
        if len(values) and isinstance(values[0], str):
            with inside("labels"):
                stated = others.get("labels")
                seen = sorted({value for value in values if isinstance(value, str)})
                others["labels"] = _LABELS.check(seen if stated is None else stated)
            values = _places(values, others["labels"])
        return super().from_values(values, lines=lines, **others)

    @classmethod
    def _tally(cls, rows: Rows, settings: Mapping[str, Any]) -> dict[str, Any]:
        size = len(labels) if isinstance(labels := settings.get("labels"), list | tuple) else 2
        return {"counts": np.bincount(rows.value.astype(int), rows.count, size).tolist()}

    @classmethod
    def default_prior_for(cls, groups: Sequence[Model]) -> Family:
        # The flat prior adds one to every count. Below this many, that moves no share by half
        # of the largest standard error that a share can have.
        harmless = math.sqrt(min(data.size for data in groups)) / 4
        return Flat() if len(groups[0].parameters) <= max(FEW_CATEGORIES, harmless) else Perks()

    @property
    def telling_rows(self) -> None:
        """Shares can match any counts."""

    def _settings(self) -> dict[str, Any]:
        return {"labels": self.parameters}

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        return self.labels or tuple(str(place + 1) for place in range(len(self.counts)))

    @cached_property
    def size(self) -> int:
        return sum(self.counts)

    @cached_property
    def estimates(self) -> tuple[float | None, ...]:
        return tuple(count / self.size if self.size else None for count in self.counts)

    def limits(self, index: int = 0) -> Interval:
        return 0.0, 1.0

    def about(self, index: int = 0) -> Binomial:
        return Binomial.unchecked(successes=self.counts[index], trials=self.size)

    def scales(self, index: int = 0) -> tuple[str, ...]:
        return "odds", "log_odds"

    def confidence(self, level: float, index: int = 0) -> Interval | None:
        return self.about(index).confidence(level)

    def _even(self, alpha: float) -> Dirichlet:
        return Dirichlet.unchecked(alpha=(alpha,) * len(self.counts))

    @property
    def flat(self) -> Dirichlet:
        return self._even(1.0)

    @property
    def jeffreys(self) -> Dirichlet:
        return self._even(0.5)

    def suggested_prior(self) -> Dirichlet:
        return self._even(2.0)

    def update(self, prior: Dirichlet) -> Dirichlet:
        return Dirichlet.unchecked(alpha=tuple(np.add(prior.alpha, self.counts).tolist()))

    def log_evidence(self, prior: Dirichlet, posterior: Dirichlet) -> float:
        # Each category against those after it is a binomial, whose evidence keeps its digits.
        total, later_counts, later_alpha = 0.0, self.counts[-1], prior.alpha[-1]
        for seen, alpha in zip(self.counts[-2::-1], prior.alpha[-2::-1], strict=True):
            split = Binomial.unchecked(successes=seen, trials=seen + later_counts)
            share = Beta.unchecked(alpha=alpha, beta=later_alpha)
            total += split.log_evidence(share, split.update(share)) or 0.0
            later_counts, later_alpha = split.trials, later_alpha + alpha
        return total

    def worth(self, prior: Dirichlet) -> float:
        return sum(prior.alpha)

    def prior_worth(self, average: Sequence[float], worth: float) -> Dirichlet:
        return Dirichlet(tuple(share * worth / sum(average) for share in average))

    def simulate(self, truth: Sequence[float], size: int, random: np.random.Generator) -> Array:
        return random.choice(len(truth), size, p=np.divide(truth, sum(truth))).astype(float)

    def likelihood_steps(self) -> list[DerivationLine]:
        shares = (f"{{{plain(count)}}}/{{{plain(self.size)}}}" for count in self.counts)
        return [
            DerivationLine("Likelihood", f"p(data | θ) ∝ {_powers(map(plain, self.counts))}"),
            DerivationLine("MLE", _listed(shares)),
        ]

    def update_steps(self, prior: Dirichlet, posterior: Dirichlet) -> list[DerivationLine]:
        pairs = zip(prior.alpha, self.counts, strict=True)
        sums = _listed(f"{plain(alpha)} + {plain(count)}" for alpha, count in pairs)
        steps = [
            DerivationLine(
                "Prior", f"p(θ) ∝ {_powers(f'{plain(alpha)} − 1' for alpha in prior.alpha)}"
            ),
            DerivationLine("Posterior", f"Dirichlet({sums}) = {posterior}"),
        ]
        if posterior.mode and min(posterior.alpha) >= 1:
            excess = plain(sum(posterior.alpha) - len(posterior.alpha))
            shares = (f"{{{plain(alpha)} − 1}}/{{{excess}}}" for alpha in posterior.alpha)
            steps.append(DerivationLine("Joint MAP", _listed(shares)))
        return steps


def _places(values: Iterable[object], labels: Sequence[str]) -> list[int]:
    known = {label: place for place, label in enumerate(labels)}
    places = []
    for index, value in enumerate(values):
        if not isinstance(value, str) or value not in known:
            raise InputError(f"{quoted(value)} is not one of the labels.", f"values.{index}")
        places.append(known[value])
    return places


def _powers(exponents: Iterable[str]) -> str:
    return _listed((f"θ_{{{i}}}^{{{power}}}" for i, power in enumerate(exponents, 1)), " ")


def _listed(terms: Iterable[str], separator: str = ", ") -> str:
    first = list(islice(terms, 9))
    return separator.join([*first[:8], "…"] if len(first) > 8 else first)
