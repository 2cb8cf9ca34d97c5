"""A claim about the parameter, dragged on the main chart."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from estimation.charts.frames import padded
from estimation.charts.panel import reach
from estimation.dashboard import widgets
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.editor.work import Work
from estimation.dashboard.explore.focus import focus
from estimation.dashboard.runtime.elements import Child, element
from estimation.errors import InputError
from estimation.fields import location
from estimation.formatting import rounded
from estimation.inference.questions.hypothesis import Hypothesis
from estimation.inference.questions.quantity import Quantity
from estimation.numerics import Interval
from estimation.scenario import asking
from estimation.scenario.options import VIEW_FIELDS
from estimation.wording import hypotheses as words

TAB = "hypothesis"
_SHAPES = {"below": "At most", "above": "At least", "between": "Between", "point": "Exactly"}
_GRIP = 14  # pixels on each side of a band's edge


class Claim:
    """The hypothesis as asked, with suggestions for what has not been."""

    def __init__(self, bench: Bench) -> None:
        self._focus, asked = focus(bench), bench.scenario.questions
        _, group, index, _ = self._focus
        settled = asking.quantity(bench.settled.groups[group], asked, index)
        if settled.posterior is None:
            raise InputError(settled.source.notes[0])
        self._limits = settled.limits
        self._span = padded(reach(settled.posterior), 0.3, self._limits)
        banded = asked.null is None and (asked.low, asked.high) != (None, None)
        self._shape = asked.hypothesis or (
            "between" if banded else "below" if asked.null is None else "point"
        )
        self._suggested = _suggestions(settled, self._span, self._shape)
        self._controls, self._asked = bench.suggesting(hypothesis=self._shape, **self._suggested)

    @property
    def values(self) -> list[float]:
        return [getattr(self._asked, key) for key in self._suggested]

    @cached_property
    def found(self) -> Hypothesis:
        return asking.tested(self._focus.fit, self._asked, self._focus.parameter)

    def drag(self, message: str) -> Work | None:
        if not (pointer := widgets.read_pointer(message)):
            return None

        def placed(x: float) -> float:
            return min(max(rounded(x, 100 * pointer.pixel_x), self._limits[0]), self._limits[1])

        work, start, now = self._controls.work, pointer.start_x, pointer.x
        if self._shape != "between":
            return work.asking(null=placed(now))
        low, high = sorted(self.values)
        near, far = sorted((low, high), key=lambda end: abs(end - start))
        if start == now or abs(near - start) < _GRIP * pointer.pixel_x:
            ends = [far, placed(now)]
        elif low < start < high:
            shift = min(max(now - start, self._limits[0] - low), self._limits[1] - high)
            ends = [placed(low + shift), placed(high + shift)]
        else:
            ends = [placed(start), placed(now)]
        return work.asking(low=min(ends), high=max(ends))

    def view(self) -> Child:
        bench = self._controls
        low, high = max(self._limits[0], -1e50), min(self._limits[1], 1e50)
        numbers = [
            bench.number(
                key,
                replace(location(VIEW_FIELDS[key].label), low=low, high=high),
                span=self._span,
                suggested=x,
            )
            for key, x in self._suggested.items()
        ]
        controls = element(
            ".part.above",
            self._focus.pickers,
            bench.choice("hypothesis", "The hypothesis", _SHAPES),
            numbers,
            widgets.hint("Or drag it on the chart above."),
        )
        return element(".aside", controls, element(".stack", widgets.or_reason(self._answer)))

    def _answer(self) -> Child:
        found = self.found
        before, after = found.log_odds

        factor, p = words.factor(found.log_bayes_factor), words.p_value(found.p_value)
        return [
            element("h3", f"The hypothesis: {found.claim}"),
            widgets.cards(
                widgets.card(
                    "Before the data",
                    found.show(found.prior_probability),
                    f"prior odds {words.odds(before)}",
                    "prior",
                    "null.prior",
                ),
                widgets.card("Bayes factor", factor, "above 1 favours it", "likelihood", "factor"),
                widgets.card(
                    "After the data",
                    found.show(found.probability),
                    f"posterior odds {words.odds(after)}",
                    "posterior",
                    "null.posterior",
                ),
                widgets.card("Classical p-value", p, "uses no prior", "likelihood", "p"),
            ),
            widgets.notes([words.on_each_side(found.sides), *found.notes]),
        ]


def _suggestions(quantity: Quantity, span: Interval, shape: str) -> dict[str, Any]:
    """A value that means “no effect” if one is near, or else a round one."""
    assert quantity.posterior
    low, high = (
        min(max(rounded(end, 10 * (span[1] - span[0])), span[0]), span[1])
        for end in quantity.posterior.equal_tailed(0.6)
    )
    if shape == "between":
        return {"low": low, "high": high}
    return {"null": next((x for x in (0, 1, 0.5) if span[0] < x < span[1]), low)}
