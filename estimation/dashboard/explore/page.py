"""The Explore page."""

import math
from dataclasses import replace

import numpy as np

from estimation.charts.overview import overview
from estimation.dashboard import widgets
from estimation.dashboard.editor import readout
from estimation.dashboard.editor.prior_draft import PriorDraft
from estimation.dashboard.editor.sidebar import Sidebar
from estimation.dashboard.editor.workspace import Workspace
from estimation.dashboard.explore.derivation import step_by_step
from estimation.dashboard.explore.prediction import prediction
from estimation.dashboard.explore.sensitivity import sensitivity
from estimation.dashboard.explore.updating import UpdatingTab
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.runtime.routes import COMPARE, EXPLORE
from estimation.dashboard.widgets.entries import Context
from estimation.distributions import Improper
from estimation.errors import InputError
from estimation.formatting import plain
from estimation.inference.conflict import conflict
from estimation.inference.priors.elicitation import worth
from estimation.inference.priors.revision import next_prior, robust
from estimation.scenario.examples import EXAMPLES
from estimation.wording.sentences import sentence
from estimation.wording.sheet import shared_notes

_MOST_GROUPS = 6
_TABS = ("Step by step", "Updating", "Prediction", "Sensitivity")


class Explore(Workspace):
    page = EXPLORE
    sibling = COMPARE
    examples = EXAMPLES

    def __init__(self) -> None:
        super().__init__()
        self._updating = UpdatingTab(self)

    def controls(self, sidebar: Sidebar) -> Child:
        return [
            sidebar.prior(self._prior_tools()),
            sidebar.groups(*self.source()),
            sidebar.interval(),
        ]

    def _prior_tools(self) -> Child:
        fits = self.analysis.groups
        shared = next(
            (
                fit
                for fit, group in zip(fits, self.analysis.scenario.groups, strict=True)
                if not group.prior
            ),
            None,
        )
        prior = shared.prior if shared else None
        # A mixture has no one worth: which component counts depends on the data.
        parts = [] if prior is None else getattr(prior, "components", [prior])
        amounts = [worth(fits[0].data, part) for part in parts] if len(parts) <= 3 else []
        mixable = shared and shared.data.kind == "number" and not isinstance(shared.prior, Improper)
        said = " or ".join(plain(amount, 3) for amount in amounts)
        said += f" {fits[0].data.unit[said != '1']}"
        return element(
            ".row.tight",
            widgets.hint(f"Worth {said}.")
            if amounts and math.inf not in amounts and not self.draft.prior.statement
            else None,
            widgets.button(
                "prior:robust",
                "Make robust",
                self._make_robust,
                "quiet",
                title="Mix in a vague component",
                disabled=self.draft.outdated,
            )
            if mixable
            else None,
            widgets.button(
                "prior:next",
                "Use posterior",
                self._move_on,
                "quiet",
                title="Make the posterior the next prior, and clear the data",
                disabled=self.draft.outdated
                or not any(fit.data.size for fit in fits)
                or not all(fit.posterior for fit in fits),
            ),
        )

    def _make_robust(self) -> None:
        try:
            self.draft.prior.set(robust(self.analysis.groups[0].data, self.analysis.scenario.prior))
        except InputError as error:
            self.message = error.message

    def _move_on(self) -> None:
        fits = self.analysis.groups
        try:
            priors = [next_prior(fit) for fit in fits]
        except InputError as error:
            self.message = f"This posterior cannot be a prior. {error.message}"
            return
        for group, fit, prior in zip(self.draft.groups, fits, priors, strict=True):
            group.data.replace(fit.data.of_values(np.empty(0)))  # or they would count twice
            group.prior = PriorDraft(prior) if len(fits) > 1 else None
        if len(fits) == 1:
            self.draft.prior.set(priors[0])
        self.draft.origin = None
        self.message = "The posterior is now the prior, and the data are cleared. Back undoes this."

    def results(self, context: Context) -> Child:
        fits = self.analysis.groups[:_MOST_GROUPS]
        kind = fits[0].data.kind
        rows = len(fits) * len(readout.shown_parameters(fits))
        compact = kind == "number" and self.draft.choices["tab"] in _TABS
        canvas = replace(self.canvas, compact=compact)
        chart = widgets.chart(
            overview(fits, canvas), {"simplex": 50 + 20 * rows, "location_scale": 360}.get(kind)
        )
        aside = readout.bayes_table(fits[0]) if len(fits) == 1 else None
        below = 300 if rows == 1 else 245 + 24 * min(rows, 6)
        notices = [[notice] if (notice := conflict(fit)) else [] for fit in fits]
        conflicts = shared_notes(fits, notices)[:2]
        contents = (
            lambda: step_by_step(fits),
            lambda: self._updating.render(context),
            lambda: prediction(self, context),
            lambda: sensitivity(self),
        )
        views = dict(zip(_TABS, contents, strict=True))
        return [
            element(
                ".main"
                + ".compact" * compact
                + ".beside.tall" * bool(aside)
                + ".tall" * (rows > 12),
                chart,
                aside,
                style=f"--below: {below}px",
            ),
            element("p.sentence", sentence(fits, self.canvas.interval)),
            readout.numbers(fits),
            element(".stack", [widgets.notice(text) for text in conflicts]) if conflicts else None,
            readout.remarks(fits),
            widgets.hint(f"These are the first {len(fits)} groups. Compare shows them all.")
            if len(fits) < len(self.analysis.groups)
            else None,
            self.tabs(views),
        ]
