"""From a scenario's questions to their answers."""

import math
from collections.abc import Callable
from functools import partial

from estimation.inference.comparison.groups import Comparison
from estimation.inference.fit import Fit
from estimation.inference.prediction.forecast import usual_amount
from estimation.inference.questions.answers import Answer, narrowed, or_reason, predicted
from estimation.inference.questions.decision import Decision, decide
from estimation.inference.questions.derived import Derived, scales_for
from estimation.inference.questions.hypothesis import Hypothesis, hypothesis
from estimation.inference.questions.pair_plan import PairPlan
from estimation.inference.questions.plan import Plan, plan
from estimation.inference.questions.quantity import Quantity
from estimation.numerics import Interval
from estimation.scenario.options import Display, Questions
from estimation.wording.plans import pair


def parameter_of(fit: Fit, display: Display) -> int:
    return min(display.parameter, len(fit.data.parameters) - 1)


def derived(fit: Fit, asked: Questions, index: int) -> Derived:
    """On the scale asked for: of the parameter at `index`, or else of the one that has it."""
    own = asked.scale in scales_for(fit.data, index)
    return fit.derived(
        asked.scale or "", index if own else None, time=asked.time, versus=asked.versus
    )


def quantity(fit: Fit, asked: Questions, index: int) -> Quantity:
    """What a hypothesis or a decision is about."""
    return derived(fit, asked, index) if asked.scale else Quantity(fit, index)


def null_of(asked: Questions) -> Interval | None:
    if asked.hypothesis == "between" or (asked.hypothesis is None and asked.null is None):
        return _range(asked.low, asked.high)
    if (null := asked.null) is None:
        return None
    shapes = {"below": (-math.inf, null), "above": (null, math.inf)}
    return shapes.get(asked.hypothesis or "point", (null, null))


def future_of(asked: Questions) -> Interval | None:
    return _range(asked.future_low, asked.future_high)


def _range(low: float | None, high: float | None) -> Interval | None:
    if low is None and high is None:
        return None
    start, end = sorted([-math.inf if low is None else low, math.inf if high is None else high])
    return start, end


def tested(fit: Fit, asked: Questions, index: int) -> Hypothesis:
    return hypothesis(quantity(fit, asked, index), null_of(asked) or (None, None))


def decided(fit: Fit, asked: Questions, index: int) -> Decision:
    return decide(quantity(fit, asked, index), asked.loss or "squared", cost=asked.cost)


def planned(fit: Fit, asked: Questions, index: int) -> Plan:
    return plan(
        fit,
        asked.more or usual_amount(fit.data),
        above=asked.threshold if asked.side == "above" else None,
        below=asked.threshold if asked.side == "below" else None,
        sure=asked.sure or max(fit.level, 0.5),
        truth=asked.true_value,
        power=asked.power,
        index=index,
    )


def pair_planned(comparison: Comparison, asked: Questions) -> PairPlan:
    first, second = asked.true_baseline, asked.true_other
    truth = None if first is None or second is None else (first, second)
    return comparison.plan(asked.more_each or 1, truth=truth, power=asked.power)


def answers(fit: Fit, asked: Questions, display: Display) -> dict[str, Answer]:
    """To whatever is asked of one group."""
    index = parameter_of(fit, display)
    asks: dict[str, Callable[[], Answer]] = {}
    if asked.scale:
        asks["derived"] = partial(derived, fit, asked, index)
    if null_of(asked):
        asks["hypothesis"] = partial(tested, fit, asked, index)
    if asked.loss:
        asks["decision"] = partial(decided, fit, asked, index)
    if asked.observations or future_of(asked) or asked.when == "before":
        amount = asked.observations or usual_amount(fit.data)
        asks["prediction"] = partial(predicted, fit, amount, index, asked.when, future_of(asked))
    if asked.width:
        asks["width"] = partial(narrowed, fit, asked.width, display.interval, index)
    if asked.threshold is not None:
        asks["plan"] = partial(planned, fit, asked, index)
    return {key: or_reason(fit.name, key, ask) for key, ask in asks.items()}


def pair_answers(comparison: Comparison, asked: Questions) -> dict[str, Answer]:
    if not asked.more_each:
        return {}
    names = pair(*(comparison.fits[index].name for index in comparison.pair))
    return {"plan": or_reason(names, "plan", partial(pair_planned, comparison, asked))}
