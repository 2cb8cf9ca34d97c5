"""The Explore page."""

from estimation.charts.overview import overview
from estimation.dashboard import readout, widgets
from estimation.dashboard.derivation import step_by_step
from estimation.dashboard.elements import Child, element
from estimation.dashboard.entries import Context
from estimation.dashboard.navigation import COMPARE, EXPLORE
from estimation.dashboard.sidebar import Sidebar
from estimation.dashboard.workspace import Workspace
from estimation.examples import EXAMPLES
from estimation.inference.words import sentence

_MOST_GROUPS = 6


class Explore(Workspace):
    page = EXPLORE
    sibling = COMPARE
    examples = EXAMPLES

    def controls(self, sidebar: Sidebar) -> Child:
        return [sidebar.prior(), sidebar.groups(*self.source()), sidebar.interval()]

    def results(self, context: Context) -> Child:
        fits = self.analysis.groups[:_MOST_GROUPS]
        kind = fits[0].data.kind
        rows = len(fits) * len(readout.shown_parameters(fits))
        chart = widgets.chart(
            overview(fits, self.canvas), 50 + 20 * rows if kind == "simplex" else None
        )
        aside = readout.bayes_table(fits[0]) if len(fits) == 1 else None
        below = 300 if rows == 1 else 245 + 24 * min(rows, 6)
        return [
            element(
                ".main" + ".beside.tall" * bool(aside) + ".tall" * (rows > 12),
                chart,
                aside,
                style=f"--below: {below}px",
            ),
            element("p.sentence", sentence(fits, self.canvas.interval)),
            readout.numbers(fits),
            readout.remarks(fits),
            self.tabs({"Step by step": lambda: step_by_step(fits)}),
        ]
