"""The Explore page."""

from functools import cache

from estimation.dashboard import widgets
from estimation.dashboard.editor import model_check
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.editor.page import ScenarioPage
from estimation.dashboard.editor.pooling import prior_or_pooling
from estimation.dashboard.editor.sidebar import data_section, interval_section, prior_section
from estimation.dashboard.explore import hypothesis
from estimation.dashboard.explore.decision import decision
from estimation.dashboard.explore.derivation import step_by_step
from estimation.dashboard.explore.main_view import main_view
from estimation.dashboard.explore.plan import plan
from estimation.dashboard.explore.prediction import prediction
from estimation.dashboard.explore.prior_tools import prior_tools
from estimation.dashboard.explore.scale import another_scale
from estimation.dashboard.explore.sensitivity import sensitivity
from estimation.dashboard.explore.updating import updating
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.runtime.routes import COMPARE, EXPLORE
from estimation.dashboard.widgets import Tab
from estimation.inference.warnings import conflicts
from estimation.scenario.examples import EXAMPLES

_MOST_GROUPS = 6
_NEED_OWN_PRIOR = "steps", "updating", "plan", "sensitivity"  # which a pooled group lacks


class Explore(ScenarioPage):
    route = EXPLORE
    sibling = COMPARE
    examples = EXAMPLES

    def controls(self, bench: Bench) -> Child:
        pooled = bench.work.draft.others["pooling"] == "partial"
        return [
            prior_or_pooling(bench) if pooled else prior_section(bench, prior_tools(bench.work)),
            data_section(bench),
            interval_section(bench),
        ]

    def results(self, bench: Bench) -> Child:
        fits = bench.analysis.groups[:_MOST_GROUPS]
        claim = cache(lambda: hypothesis.Claim(bench))  # one for both the chart and the tab
        views = {
            "steps": Tab("Step by step", lambda: step_by_step(fits)),
            "scale": Tab("Another scale", lambda: another_scale(bench)),
            hypothesis.TAB: Tab("Hypothesis", lambda: claim().view()),
            "decision": Tab("Decision", lambda: decision(bench)),
            "updating": Tab("Updating", lambda: updating(bench)),
            "prediction": Tab("Prediction", lambda: prediction(bench)),
            "plan": Tab("Plan", lambda: plan(bench)),
            "sensitivity": Tab("Sensitivity", lambda: sensitivity(bench)),
            model_check.TAB: model_check.tab(bench),
        }
        if bench.scenario.pooling == "partial":
            views = {key: tab for key, tab in views.items() if key not in _NEED_OWN_PRIOR}
        shown = main_view(bench, fits, claim, tab_is_open=bench.option("tab") in views)
        chart, sentence, numbers, rows, compact, aside, remarks = shown
        below = 300 if rows == 1 else 243 + 28 * min(rows, 6)
        given = [(fit.name, fit.data, fit.stated_prior) for fit in fits]
        found = bench.screen.memo("conflicts", given, lambda: conflicts(fits))
        notices = [widgets.notice(text) for text in found[:2]]
        return [
            model_check.alert(bench),
            element(
                ".main"
                + ".compact" * compact
                + ".beside.tall" * bool(aside)
                + ".tall" * (rows > 12),
                chart,
                aside,
                style=f"--below: {below}px",
            ),
            element("p.sentence", sentence),
            numbers,
            element(".stack", notices) if notices else None,
            remarks,
            widgets.hint(f"These are the first {len(fits)} groups. Compare shows them all.")
            if len(fits) < len(bench.analysis.groups)
            else None,
            bench.tabs(views),
        ]
