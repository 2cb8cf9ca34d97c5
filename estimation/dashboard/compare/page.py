"""The Compare page."""

from functools import partial

from estimation.charts.comparing import overlay, with_names
from estimation.charts.forest import categories
from estimation.charts.panel import MOST_IN_COLOUR
from estimation.dashboard import widgets
from estimation.dashboard.compare import group_list, pooling, questions
from estimation.dashboard.compare.group_list import MOST_LIVE, chosen_group, names_to_choose
from estimation.dashboard.compare.plan import plan
from estimation.dashboard.editor import model_check, readout
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.editor.page import ScenarioPage
from estimation.dashboard.editor.pooling import prior_or_pooling
from estimation.dashboard.editor.sidebar import data_section, interval_section
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.runtime.routes import COMPARE, EXPLORE
from estimation.dashboard.widgets import Tab
from estimation.formatting import MISSING, percent, plain
from estimation.inference.comparison.groups import Comparison
from estimation.scenario.examples import COMPARISONS

_MOST_CATEGORICAL = 12
_MOST_RANKED_LIVE = 40


class Compare(ScenarioPage):
    route = COMPARE
    sibling = EXPLORE
    examples = COMPARISONS

    def controls(self, bench: Bench) -> Child:
        work = bench.work
        goal = widgets.segments(
            "goal",
            "Goal",
            {"max": "Higher", "min": "Lower"},
            work.draft.others["goal"],
            lambda goal: work.edited(work.draft.with_others(goal=goal)),
        )
        ranked = None if work.draft.categories.members else widgets.labelled("Best is", goal)
        return [prior_or_pooling(bench), data_section(bench), interval_section(bench, ranked)]

    def results(self, bench: Bench) -> Child:
        fits, comparison = bench.analysis.groups, bench.analysis.comparison
        if bench.scenario.model.has_categories:
            return self._side_by_side(bench)
        figure = overlay(fits, bench.canvas, "Each group's posterior.", chosen_group(bench))
        chart = widgets.chart(
            figure if bench.screen.dragging else with_names(figure, fits, bench.canvas)
        )
        pooled = bench.scenario.pooling == "partial"
        views = {"groups": Tab("All groups", partial(group_list.view, bench))}
        if comparison:
            views["pair"] = Tab("Two groups", partial(questions.two_groups, bench, comparison))
            views["plan"] = Tab("Plan", partial(plan, bench, comparison))
            views["odd_one_out"] = Tab(
                "Which is special?", partial(questions.odd_one_out, bench, comparison)
            )
        if comparison or pooled:
            views[pooling.TAB] = Tab("Pooling", partial(pooling.view, bench))
        views[model_check.TAB] = model_check.tab(bench)
        split = comparison.split_warning if comparison else None
        is_slow = pooled or len(fits) > _MOST_RANKED_LIVE
        if is_slow and comparison and bench.screen.dragging:  # the ranking waits for the release
            verdict: Child = element("p.verdict", data_frozen=True)
            standings: Child = element(".stack", data_frozen=True, style="--most: 230px")
        else:
            verdict = _verdict(comparison)
            standings = _standings(bench, comparison) if comparison else None
        return [
            verdict,
            widgets.notice(split) if split else None,
            model_check.alert(bench),
            element(".main.beside.short", chart, standings),
            bench.tabs(views, default="groups"),
        ]

    def _side_by_side(self, bench: Bench) -> Child:
        fits = bench.analysis.groups[:_MOST_CATEGORICAL]
        rows = len(fits) * len(readout.shown_parameters(fits))
        hidden = len(bench.analysis.groups) - len(fits)
        return [
            element("p.verdict", "Categories have no best. Each is shown for every group in turn."),
            element(
                ".main.tall",
                widgets.chart(categories(fits, bench.canvas), 50 + 22 * rows),
                style="--below: 420px",
            ),
            readout.numbers(fits),
            readout.remarks(fits),
            widgets.hint(f"The other {hidden} groups are in the CSV and the report.")
            if hidden
            else None,
        ]


def _verdict(comparison: Comparison | None) -> Child:
    text = comparison.verdict if comparison else "Add a second group to compare with."
    tag = "p.verdict.decided" if comparison and comparison.decided else "p.verdict"
    lead, stop, rest = text.partition(". ")
    is_cut_in_a_name = comparison and any(". " in f"{fit.name} " for fit in comparison.fits)
    said: Child = text if is_cut_in_a_name else [element("strong", lead + stop), rest]
    return element(tag, said, data_number="verdict")


def _standings(bench: Bench, comparison: Comparison) -> Child:
    chances, losses = comparison.prob_best, comparison.expected_loss
    if not chances:
        return None
    order = comparison.order[: MOST_LIVE if bench.screen.dragging else None]
    names, chosen = names_to_choose(bench, "standings"), chosen_group(bench)
    rows: list[list[Child]] = [
        [
            [names[index], None if comparison.fits[index].data.size else " (no data)"],
            widgets.meter(chances[index], percent(chances[index]), f"best.{index}"),
            plain(losses[index], 3) if losses else MISSING,
        ]
        for index in order
    ]
    header = ["Group", "Probability best", "Expected loss"]
    marked = order.index(chosen) if chosen in order and len(names) > MOST_IN_COLOUR else None
    return element(
        ".stack",
        widgets.table("Standings", header, rows, marked),
        widgets.notes(note for note in comparison.notes if note != comparison.split_warning),
        style="--most: 230px",
    )
