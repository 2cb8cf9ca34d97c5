"""The Explore page."""

from dataclasses import replace

from estimation.charts.overview import overview
from estimation.dashboard import widgets
from estimation.dashboard.editor import model_check, readout
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.editor.exercise import with_guess
from estimation.dashboard.editor.page import ScenarioPage
from estimation.dashboard.editor.pooling import prior_or_pooling
from estimation.dashboard.editor.sidebar import data_section, interval_section, prior_section
from estimation.dashboard.explore.derivation import step_by_step
from estimation.dashboard.explore.prediction import prediction
from estimation.dashboard.explore.prior_tools import prior_tools
from estimation.dashboard.explore.sensitivity import sensitivity
from estimation.dashboard.explore.updating import updating
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.runtime.routes import COMPARE, EXPLORE
from estimation.dashboard.widgets import Tab
from estimation.inference.conflict import conflict
from estimation.scenario.examples import EXAMPLES
from estimation.wording.sentences import sentence
from estimation.wording.sheet import shared_notes

_MOST_GROUPS = 6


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
        views = {
            "steps": Tab("Step by step", lambda: step_by_step(fits)),
            "updating": Tab("Updating", lambda: updating(bench)),
            "prediction": Tab("Prediction", lambda: prediction(bench)),
            "sensitivity": Tab("Sensitivity", lambda: sensitivity(bench)),
            model_check.TAB: model_check.tab(bench),
        }
        kind = fits[0].data.main_chart
        rows = len(fits) * len(readout.shown_parameters(fits))
        compact = kind == "curves" and bench.option("tab") in views
        canvas = replace(bench.canvas, compact=compact)
        chart = widgets.chart(
            with_guess(overview(fits, canvas), bench.work),
            {"categories": 50 + 20 * rows, "joint": 360}.get(kind),
        )
        aside = readout.bayes_table(fits[0]) if len(fits) == 1 else None
        below = 300 if rows == 1 else 245 + 24 * min(rows, 6)
        alert = model_check.alert(bench)
        below += 48 * bool(alert)
        notices = [[notice] if (notice := conflict(fit)) else [] for fit in fits]
        conflicts = shared_notes(fits, notices)[:2]
        return [
            alert,
            element(
                ".main"
                + ".compact" * compact
                + ".beside.tall" * bool(aside)
                + ".tall" * (rows > 12),
                chart,
                aside,
                style=f"--below: {below}px",
            ),
            element("p.sentence", sentence(fits, bench.canvas.interval)),
            readout.numbers(fits),
            element(".stack", [widgets.notice(text) for text in conflicts]) if conflicts else None,
            readout.remarks(fits),
            widgets.hint(f"These are the first {len(fits)} groups. Compare shows them all.")
            if len(fits) < len(bench.analysis.groups)
            else None,
            bench.tabs(views),
        ]
