"""A teacher's own words for the parameter and for what was counted."""

from dataclasses import dataclass
from typing import Annotated

from estimation.fields import Several, Text, Validated, fields_of
from estimation.formatting import plain
from estimation.models import Model

_NAME = Text("A name", longest=60)


@dataclass(frozen=True)
class Terms(Validated):
    """An empty name leaves the usual word. `outcomes` go with a model's `counted` fields."""

    parameter: Annotated[str, _NAME] = ""
    outcomes: Annotated[tuple[str, ...], Several("Outcomes", entry=_NAME, fewest=0, most=2)] = ()

    def parameter_of(self, data: Model, index: int = 0) -> str:
        own = self.parameter if index == 0 and not data.has_categories else ""
        return own or data.parameters[index]

    def quantity(self, data: Model, goal: str) -> str:
        """What groups are compared by."""
        return self.parameter or data.ranked_as.get(goal, data.parameters[0])

    def superlative(self, data: Model, goal: str) -> str:
        return f"{'highest' if goal == 'max' else 'lowest'} {self.quantity(data, goal)}"

    def names_for(self, model: type[Model]) -> dict[str, str]:
        """By field, the names that were given."""
        pairs = zip(model.counted, self.outcomes, strict=False)
        return {field: name for field, name in pairs if name}

    def describe(self, data: Model) -> str:
        """The data in a few words, such as “7 heads in 10 flips”."""
        if not (names := self.names_for(type(data))):
            return str(data)
        usual = {field: fields_of(type(data))[field].label.lower() for field in data.counted}
        if "exposure" in usual:
            usual["exposure"] = "units of exposure"
        return " in ".join(
            f"{plain(getattr(data, field))} {name}" for field, name in (usual | names).items()
        )


USUAL = Terms()
