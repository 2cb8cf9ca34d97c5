"""What a scenario holds beside its priors and data. A file keeps both parts under `view`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any

from estimation.distributions import Family, read_prior
from estimation.fields import (
    Choice,
    Field,
    Number,
    Several,
    Text,
    Validated,
    fields_of,
    location,
    positive,
    refuse_unknown,
)
from estimation.inference.prediction.sequence import DRAWS, SEED
from estimation.inference.questions.decision import COST, LOSS
from estimation.inference.questions.derived import SCALES, TIME
from estimation.inference.questions.plan import POWER, SURE
from estimation.scenario.limits import MAX_GROUPS

MOST_KEPT = 3  # priors set aside for comparison
_GROUP = Number("A group's position", low=0, high=MAX_GROUPS - 1, whole=True)
_MARGIN = Number("Margin", "A difference smaller than this does not matter to you.", low=0)
_MEASURES = "difference", "lift", "ratio", "odds_ratio"
_NULLS = "below", "above", "between", "point"
# The first release's links name a tab by its title.
_RELEASED_TABS = {
    "Step by step": "steps",
    "Updating": "updating",
    "Prediction": "prediction",
    "Sensitivity": "sensitivity",
    "All groups": "groups",
    "Two groups": "pair",
    "Which is special?": "odd_one_out",
    "Learn a prior": "pooling",
}


@dataclass(frozen=True)
class _Prior(Field):
    def check(self, value: Any) -> Family:
        return read_prior(value)


@dataclass(frozen=True)
class Questions(Validated):
    """What is asked of the posterior. These change the result."""

    baseline: Annotated[int | None, _GROUP] = None
    other: Annotated[int | None, _GROUP] = None
    measure: Annotated[str, Choice("The measure", options=_MEASURES)] = "difference"
    margin: Annotated[float | None, _MARGIN] = None
    lift_margin: Annotated[float | None, replace(_MARGIN, span=(0, 0.5))] = None
    ordinary: Annotated[float | None, location("Ordinary", "What all groups but one have.")] = None
    special: Annotated[float | None, location("Special", "What exactly one group has.")] = None

    when: Annotated[str, Choice("The prediction", options=("after", "before"))] = "after"
    observations: Annotated[float | None, positive("Next")] = None
    future_low: Annotated[float | None, location("At least")] = None
    future_high: Annotated[float | None, location("At most")] = None
    width: Annotated[float | None, positive("Width", "How narrow you need the interval.")] = None
    priors: Annotated[
        tuple[Family, ...], Several("Priors", entry=_Prior("A prior"), fewest=0, most=MOST_KEPT)
    ] = ()

    # A hypothesis and a decision are about the parameter on this scale.
    scale: Annotated[str | None, Choice("The scale", options=SCALES)] = None
    time: Annotated[float | None, TIME] = None
    versus: Annotated[int | None, replace(_GROUP, label="A category's position", high=999)] = None
    hypothesis: Annotated[str | None, Choice("The hypothesis", options=_NULLS)] = None
    null: Annotated[float | None, location("Value")] = None
    low: Annotated[float | None, location("From")] = None
    high: Annotated[float | None, location("To")] = None
    loss: Annotated[str | None, LOSS] = None
    cost: Annotated[float, COST] = 3.0

    # A plan for one group, and one for the pair
    threshold: Annotated[float | None, location("Threshold")] = None
    side: Annotated[str, Choice("The side", options=("above", "below"))] = "above"
    sure: Annotated[float | None, SURE] = None
    more: Annotated[float | None, positive("More data")] = None
    true_value: Annotated[float | None, location("True value")] = None
    more_each: Annotated[float | None, positive("More in each group")] = None
    true_baseline: Annotated[float | None, location("The baseline's true value")] = None
    true_other: Annotated[float | None, location("The other's true value")] = None
    power: Annotated[float | None, POWER] = None

    # The simulator
    seed: Annotated[int, SEED] = 0
    batch: Annotated[float, positive("Each draw")] = 1.0
    drawn: Annotated[int, DRAWS] = 0
    truth: Annotated[
        tuple[float, ...], Several("The truth", entry=location("A true value"), fewest=0, most=1000)
    ] = ()


@dataclass(frozen=True)
class Display(Validated):
    """Which part of the result is on show."""

    interval: Annotated[str, Choice("The interval", options=("hdi", "equal_tailed"))] = "hdi"
    tab: Annotated[str, Text("The open tab")] = ""
    group: Annotated[int, _GROUP] = 0
    parameter: Annotated[int, replace(_GROUP, label="A parameter's position", high=999)] = 0
    secret: Annotated[str, Choice("The truth", options=("shown", "hidden"))] = "shown"


VIEW_FIELDS = fields_of(Display) | fields_of(Questions)


def read_view(given: Mapping[str, Any]) -> tuple[Questions, Display]:
    refuse_unknown(given, VIEW_FIELDS)
    asked = {key: value for key, value in given.items() if key in fields_of(Questions)}
    display = Display(**{key: value for key, value in given.items() if key not in asked})
    if display.tab in _RELEASED_TABS:
        display = replace(display, tab=_RELEASED_TABS[display.tab])
    return Questions(**asked), display
