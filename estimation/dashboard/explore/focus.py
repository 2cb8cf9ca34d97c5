"""The one group and parameter that a tab looks into."""

from typing import NamedTuple

from estimation.dashboard import widgets
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.runtime.elements import Child, element
from estimation.inference.fit import Fit
from estimation.scenario.asking import parameter_of


class Focus(NamedTuple):
    fit: Fit
    group: int
    parameter: int
    pickers: Child


def focus(bench: Bench) -> Focus:
    fits, view = bench.analysis.groups, bench.scenario.display
    parameters = fits[0].data.parameters
    group = bench.scenario.looked_at
    parameter = parameter_of(fits[group], view)

    def picker(label: str, key: str, names: list[str], chosen: int) -> Child:
        if len(names) == 1:
            return None
        options = {str(place): name for place, name in enumerate(names)}
        choose = lambda place: bench.work.asking(**{key: int(place)})  # noqa: E731
        return widgets.labelled(
            label, widgets.select(f"view.{key}", label, options, str(chosen), choose)
        )

    pickers = element(
        ".part",
        picker("Group", "group", [fit.name for fit in fits], group),
        picker("Look at", "parameter", list(parameters), parameter),
    )
    return Focus(fits[group], group, parameter, pickers)
