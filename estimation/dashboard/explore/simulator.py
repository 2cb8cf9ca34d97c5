"""Controls that draw made-up observations from a true value, which can be hidden."""

from collections.abc import Callable
from functools import partial

from estimation.dashboard import widgets
from estimation.dashboard.editor.draft import Draft
from estimation.dashboard.explore.focus import Focus
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.widgets.entries import MOST_SLIDERS, Context, Entry
from estimation.inference.prediction.sequence import MAX_DRAWS, SEED, plausible_truth, truth_fields
from estimation.models import Model


class Simulator:
    def __init__(self) -> None:
        self._entries: list[Entry] = []
        self._made_for: object = None

    def truth(self, draft: Draft, looked_at: Focus) -> list[float]:
        """As set; or until something is drawn or set, near what is believed."""
        fields, chosen = truth_fields(looked_at.fit.data), draft.choices["truth"]
        values = list(chosen) if len(chosen) == len(fields) else plausible_truth(looked_at.fit)
        if self._made_for != (draft, fields) or values != [each.value for each in self._entries]:
            self._made_for = draft, fields
            self._entries = [Entry(*pair) for pair in zip(fields, values, strict=True)]
            for entry in self._entries:
                entry.on_change = partial(self._fix_truth, draft)
        return values

    def _fix_truth(self, draft: Draft) -> None:
        draft.choices["truth"] = tuple(entry.value for entry in self._entries)

    def controls(
        self, draft: Draft, looked_at: Focus, all_data: Callable[[], Model], context: Context
    ) -> Child:
        drawn, seed = draft.entry("drawn"), draft.entry("seed")
        hidden = draft.choices["secret"] == "hidden"

        def draw(more: int) -> None:
            self._fix_truth(draft)
            drawn.set(min(drawn.value + more, MAX_DRAWS))

        def keep() -> None:
            draft.groups[looked_at.group].data.replace(all_data())
            drawn.set(0)
            seed.set((seed.value + 1) % SEED.high)  # or the same draws would come again

        def hide(on: bool) -> None:
            draft.choices["secret"] = "hidden" if on else "shown"

        many = len(self._entries) > MOST_SLIDERS
        sliders = [
            entry.control(f"view.truth.{place}", context)
            for place, entry in enumerate(self._entries)
            if not hidden and (not many or place == looked_at.parameter)
        ]
        draws = [
            widgets.button(
                f"draw:{more}", f"+{more}", partial(draw, more), aria_label=f"Draw +{more}"
            )
            for more in (1, 10, 100)
        ]
        secret = widgets.switch(
            "view.secret", f"{'Reveal' if hidden else 'Hide'} the truth", hidden, hide
        )
        idle = not drawn.value
        return element(
            ".part.above",
            looked_at.pickers,
            element(".spread", element("h3", "Simulator"), secret),
            element(".part", sliders),
            seed.control("view.seed", context),
            widgets.labelled("Draw", element(".row.wide", draws)),
            element(
                ".row",
                widgets.hint(f"{drawn.value:,} drawn."),
                widgets.button(
                    "draw:clear", "Start again", partial(drawn.set, 0), "quiet", disabled=idle
                ),
                widgets.button(
                    "draw:keep",
                    "Add them to the data",
                    keep,
                    "quiet",
                    disabled=idle or draft.outdated,
                ),
            ),
        )
