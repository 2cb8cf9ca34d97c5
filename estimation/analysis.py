"""From a scenario to its result."""

from collections.abc import Mapping
from typing import Any

from estimation.errors import inside
from estimation.inference.fit import Fit
from estimation.inference.sheet import Sheet, Tabular
from estimation.inference.update import in_effect
from estimation.scenario import Scenario


class Analysis(Tabular):
    """The result of `analyze`: one Fit a group."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.groups: list[Fit] = []
        shared = None
        for index, group in enumerate(scenario.groups):
            if group.prior is not None:
                with inside(f"groups.{index}.prior"):
                    prior = in_effect(group.prior, group.data)
            else:
                with inside("prior"):
                    prior = shared = shared or in_effect(scenario.prior, group.data)
            stated = group.prior or scenario.prior
            self.groups.append(Fit(group.data, stated, prior, scenario.level, group.name))

    def to_dict(self) -> dict[str, Any]:
        """The result as strict JSON."""
        return {"groups": [group.to_dict() for group in self.groups]}

    def sheets(self) -> list[Sheet]:
        return [sheet for group in self.groups for sheet in group.sheets()]


def analyze(scenario: Scenario | Mapping[str, Any]) -> Analysis:
    """Fit every group of a scenario. Bad input raises InputError, which is a ValueError."""
    return Analysis(scenario if isinstance(scenario, Scenario) else Scenario.from_dict(scenario))
