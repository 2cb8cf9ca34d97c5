"""The posterior one observation at a time, with a scrubber and a play button."""

from dataclasses import replace
from typing import Any

from estimation.charts.comparing import parameter_chart
from estimation.charts.paths import trail, updating_chart
from estimation.dashboard import widgets
from estimation.dashboard.editor.workspace import Workspace
from estimation.dashboard.explore.focus import focus
from estimation.dashboard.explore.simulator import Simulator
from estimation.dashboard.runtime.elements import Action, Child, element
from estimation.dashboard.widgets.entries import Context, Entry
from estimation.errors import InputError
from estimation.fields import Number
from estimation.formatting import counted
from estimation.inference.fit import Fit
from estimation.inference.prediction.sequence import Updating, simulate, true_parameter
from estimation.wording.sentences import INTERVAL_NAMES, show_credible

_STEP = Number("After", "How many observations have been seen.", 0, 1e12, whole=True)


class UpdatingTab:
    """Keeps the scrubber's place, and the trail, which scrubbing does not change."""

    def __init__(self, page: Workspace) -> None:
        self._page = page
        self._step, self._length = Entry(_STEP, 0), -1
        self._playing = False
        self._simulator = Simulator()
        self._trail: tuple[Any, list[int], Any] = (None, [], None)

    def render(self, context: Context) -> Child:
        looked_at = focus(self._page)
        fit, index = looked_at.fit, looked_at.parameter
        view = self._page.analysis.scenario.questions
        truth = self._simulator.truth(self._page.draft, looked_at)
        try:
            further = simulate(fit.data, truth, view.drawn, view.seed) if view.drawn else None
            updating = Updating(fit, further)
            secret = self._page.draft.choices["secret"] == "hidden" or not view.drawn
            shown = None if secret else true_parameter(fit.data, truth, index)
            story = self._story(updating, index, shown, (truth, view.drawn, view.seed), context)
        except InputError as error:
            updating, story = Updating(fit), widgets.notice(error.message)
        controls = self._simulator.controls(
            self._page.draft, looked_at, lambda: updating.after(len(updating)).data, context
        )
        return element(".aside", controls, element(".stack", story))

    def _story(
        self, updating: Updating, index: int, truth: float | None, draws: object, context: Context
    ) -> Child:
        fit, canvas = updating.fit, self._page.canvas
        if not len(updating):
            lack = (
                "Only a summary of these data is known, not their order."
                if fit.data.size
                else "There are no observations yet."
            )
            return widgets.notice(f"{lack} Paste observations on the left, or draw some here.")
        if len(updating) != self._length:
            self._length = len(updating)
            self._step = Entry(
                replace(_STEP, high=len(updating), span=(0, len(updating))), len(updating)
            )
        key = (
            fit.stated_prior,
            fit.data,
            id(fit.data.values),
            fit.level,
            canvas.interval,
            index,
            draws,
        )
        most = _most_steps(fit, canvas.frames.dragging)
        if self._trail[0] not in ((key, _most_steps(fit, False)), (key, most)):
            steps = updating.steps(most)
            self._trail = (
                (key, most),
                steps,
                trail([updating.after(step) for step in steps], index, canvas.interval),
            )
        _, steps, rows = self._trail
        step = self._step.value
        now = updating.after(step)
        estimate = now.estimate(index)
        interval = f"{INTERVAL_NAMES[canvas.interval]} {show_credible(estimate, canvas.interval)}"
        points = f"MLE {estimate.show(estimate.mle)}, MAP {estimate.show(estimate.map)}"
        seen = counted(step, "observation")
        if fit.data.size and fit.data.values is None:
            seen = f"the data given and {counted(step, 'more observation')}"
        summary = f"After {seen}: {points}, {interval}."
        play = widgets.button(
            "updating:play", "Pause" if self._playing else "Play", self._toggle, "primary"
        )
        beat = element(
            "span",
            name=Action("updating:beat", lambda _: self._advance(steps)),
            data_every=max(30, min(500, 5000 // len(steps))),
        )
        return [
            element(
                ".pair",
                widgets.chart(updating_chart(steps, rows, step, now, index, truth, canvas), 220),
                widgets.chart(parameter_chart(now, index, canvas, summary), 220),
            ),
            element(
                ".player.posterior",
                play,
                self._step.control("updating.step", context),
                beat if self._playing else None,
            ),
            element("p", summary, data_number="step"),
        ]

    def _toggle(self) -> None:
        self._playing = not self._playing
        if self._playing and self._step.value == self._length:
            self._step.set(0)

    def _advance(self, steps: list[int]) -> None:
        self._step.set(next((step for step in steps if step > self._step.value), self._length))
        self._playing = self._playing and self._step.value < self._length
        self._page.frames.dragging = self._playing


def _most_steps(fit: Fit, dragging: bool) -> int:
    """As many as can be fitted in a frame of a drag, or else in a fifth of a second."""
    if fit.closed_form:
        return 40 if dragging else 120
    parts = len(getattr(fit.prior, "components", ())) or 1
    return max((8 if dragging else 60) // parts, 2)
