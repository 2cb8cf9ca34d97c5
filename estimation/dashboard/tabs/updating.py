"""The posterior one observation at a time, with a simulator to supply more."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from estimation.charts.comparing import parameter_chart
from estimation.charts.paths import trail, updating_chart
from estimation.dashboard import widgets
from estimation.dashboard.elements import Action, Child, element
from estimation.dashboard.entries import MOST_SLIDERS, Context, Entry
from estimation.dashboard.tabs.focus import Focus, focus
from estimation.dashboard.workspace import Workspace
from estimation.digits import counted
from estimation.distributions import Joint
from estimation.errors import InputError
from estimation.fields import Number
from estimation.inference.fit import Fit
from estimation.inference.sequence import MAX_DRAWS, Updating, simulate, truth_fields
from estimation.inference.words import INTERVAL_NAMES, show_credible

_STEP = Number("After", "How many observations have been seen.", 0, 1e12, whole=True)


class UpdatingTab:
    """Keeps the scrubber's place, and the trail, which scrubbing does not change."""

    def __init__(self, page: Workspace) -> None:
        self._page = page
        self._step, self._length = Entry(_STEP, 0), -1
        self._playing = False
        self._truth: list[Entry] = []
        self._truth_of: object = None
        self._trail: tuple[Any, list[int], Any] = (None, [], None)

    def render(self, context: Context) -> Child:
        looked_at = focus(self._page)
        fit, index = looked_at.fit, looked_at.parameter
        view = self._page.analysis.scenario.view
        truth = self._true_values(fit)
        try:
            further = simulate(fit.data, truth, view.drawn, view.seed) if view.drawn else None
            updating = Updating(fit, further)
            shown = None if view.secret == "hidden" or not view.drawn else truth[index]
            if shown is not None and fit.data.kind == "simplex":
                shown /= sum(truth)
            story = self._story(updating, index, shown, (truth, view.drawn, view.seed), context)
        except InputError as error:
            updating, story = Updating(fit), widgets.notice(error.message)
        return element(
            ".aside", self._simulator(looked_at, updating, context), element(".stack", story)
        )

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
        closed = isinstance(fit.posterior, fit.data.conjugate | Joint)
        most = (40 if closed else 8) if canvas.frames.dragging else 120
        if self._trail[0] != (key, 120) and self._trail[0] != (key, most):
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
        summary = f"After {counted(step, 'observation')}: {points}, {interval}."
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

    def _true_values(self, fit: Fit) -> list[float]:
        draft, fields = self._page.draft, truth_fields(fit.data)
        if len(draft.choices["truth"]) != len(fields):
            draft.choices["truth"] = tuple(_first_truth(fit))
        if self._truth_of != (draft, fields):
            self._truth_of = draft, fields
            self._truth = [
                Entry(*pair) for pair in zip(fields, draft.choices["truth"], strict=True)
            ]
            for entry in self._truth:
                entry.on_change = lambda: draft.choices.update(
                    truth=tuple(each.value for each in self._truth)
                )
        return list(draft.choices["truth"])

    def _simulator(self, looked_at: Focus, updating: Updating, context: Context) -> Child:
        draft = self._page.draft
        drawn, hidden = draft.entry("drawn"), draft.choices["secret"] == "hidden"

        def draw(more: int) -> Child:
            add = lambda: drawn.set(min(drawn.value + more, MAX_DRAWS))  # noqa: E731
            return widgets.button(f"draw:{more}", f"+{more}", add, aria_label=f"Draw {more} more")

        def keep() -> None:
            draft.groups[looked_at.group].data.replace(updating.after(len(updating)).data)
            drawn.set(0)
            draft.entry("seed").set(
                (draft.entry("seed").value + 1) % 2**32
            )  # or the same would come again

        sliders = [
            entry.control(f"view.truth.{place}", context) for place, entry in enumerate(self._truth)
        ]
        if len(sliders) > MOST_SLIDERS:
            sliders = [sliders[looked_at.parameter]]
        toggle = lambda on: draft.choices.update(secret="hidden" if on else "shown")  # noqa: E731
        return element(
            ".part.above",
            looked_at.pickers,
            element(
                ".spread",
                element("h3", "Simulator"),
                widgets.switch(
                    "view.secret",
                    "Reveal the truth" if hidden else "Hide the truth",
                    hidden,
                    toggle,
                ),
            ),
            element(".part", None if hidden else sliders),
            draft.entry("seed").control("view.seed", context),
            widgets.labelled("Draw", element(".row.wide", [draw(more) for more in (1, 10, 100)])),
            element(
                ".row",
                widgets.hint(f"{drawn.value:,} drawn."),
                widgets.button(
                    "draw:clear",
                    "Start again",
                    lambda: drawn.set(0),
                    "quiet",
                    disabled=not drawn.value,
                ),
                widgets.button(
                    "draw:keep", "Add them to the data", keep, "quiet", disabled=not drawn.value
                ),
            ),
        )


def _first_truth(fit: Fit) -> list[float]:
    """Round values near what is believed now."""
    mild = fit.data.suggested_prior()
    known = fit if fit.posterior else Fit(fit.data, mild, mild, fit.level, fit.name)
    marginals: list[Any] = [known.marginal(index) for index in range(len(fit.data.parameters))]
    if fit.data.kind == "simplex":
        return [float(f"{each.mean:.2g}") for each in marginals]
    widths = [min(float(np.ptp(each.equal_tailed(0.5))), 1e40) or 1e-6 for each in marginals]
    values = [
        round(min(each.median, 1e40), 1 - math.floor(math.log10(width)))
        for each, width in zip(marginals, widths, strict=True)
    ]
    return [
        min(max(value, field.low), field.high)
        for value, field in zip(values, truth_fields(fit.data), strict=True)
    ]
