"""The Compare page."""

from functools import partial

from estimation.charts.comparing import group_forest, overlay
from estimation.charts.forest import categories
from estimation.dashboard import widgets
from estimation.dashboard.compare import questions
from estimation.dashboard.editor import readout
from estimation.dashboard.editor.sidebar import Sidebar
from estimation.dashboard.editor.workspace import Workspace
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.runtime.routes import COMPARE, EXPLORE
from estimation.dashboard.widgets.entries import Context
from estimation.formatting import MISSING, percent, plain
from estimation.inference.comparison.empirical_bayes import can_learn
from estimation.inference.comparison.groups import Comparison
from estimation.scenario.examples import COMPARISONS

_MOST_CATEGORICAL = 12
_MOST_LIVE = 16  # rows; a longer list stands still, dimmed, until a drag ends


class Compare(Workspace):
    page = COMPARE
    sibling = EXPLORE
    examples = COMPARISONS

    def controls(self, sidebar: Sidebar) -> Child:
        goals = {"max": "Higher", "min": "Lower"}
        choose = partial(setattr, self.draft, "goal")
        goal = widgets.labelled(
            "Best is", widgets.segments("goal", "Goal", goals, self.draft.goal, choose)
        )
        ranked = self.draft.model.kind != "simplex"
        return [
            sidebar.prior(),
            sidebar.groups(*self.source()),
            sidebar.interval(goal if ranked else None),
        ]

    def results(self, context: Context) -> Child:
        fits, comparison = self.analysis.groups, self.analysis.comparison
        if self.analysis.scenario.model.kind == "simplex":
            return self._side_by_side()
        verdict = comparison.verdict if comparison else "Add a second group to compare with."
        chart = widgets.chart(overlay(fits, self.canvas, verdict))
        views = {"All groups": self._all_groups}
        if comparison:
            views["Two groups"] = partial(questions.two_groups, self, comparison, context)
            views["Which is special?"] = partial(
                questions.which_is_special, self, comparison, context
            )
            if can_learn(self.analysis.scenario.model):
                views["Learn a prior"] = partial(questions.learn_a_prior, self)
        decided = comparison and comparison.decided
        return [
            element(
                "p.verdict.decided" if decided else "p.verdict", verdict, data_number="verdict"
            ),
            element(
                ".main.beside.short",
                chart,
                _standings(comparison, self.frames.dragging) if comparison else None,
            ),
            self.tabs(views, default="All groups"),
        ]

    def _all_groups(self) -> Child:
        fits = self.analysis.groups
        if self.frames.dragging and len(fits) > _MOST_LIVE:
            return element(".stack", data_frozen=True)
        height = 56 + len(fits) * (36 if len(fits) <= 6 else 24 if len(fits) <= 12 else 15)
        chart = widgets.chart(group_forest(fits, self.canvas), height)
        return element(".stack", chart, readout.numbers(fits), readout.remarks(fits))

    def _side_by_side(self) -> Child:
        fits = self.analysis.groups[:_MOST_CATEGORICAL]
        rows = len(fits) * len(readout.shown_parameters(fits))
        hidden = len(self.analysis.groups) - len(fits)
        return [
            element("p.verdict", "Categories have no best. Each is shown for every group in turn."),
            element(
                ".main.tall",
                widgets.chart(categories(fits, self.canvas), 50 + 22 * rows),
                style="--below: 420px",
            ),
            readout.numbers(fits),
            readout.remarks(fits),
            widgets.hint(f"The other {hidden} groups are in the CSV and the report.")
            if hidden
            else None,
        ]


def _standings(comparison: Comparison, dragging: bool) -> Child:
    chances, losses = comparison.prob_best, comparison.expected_loss
    if not chances:
        return None
    rows = [
        [
            comparison.fits[index].name,
            widgets.meter(chances[index], percent(chances[index]), f"best.{index}"),
            plain(losses[index], 3) if losses else MISSING,
        ]
        for index in comparison.order[: _MOST_LIVE if dragging else None]
    ]
    header = ["Group", "Probability best", "Expected loss"]
    return element(
        ".stack",
        widgets.table("Standings", header, rows),
        widgets.notes(comparison.notes),
        style="--most: 250px",
    )
