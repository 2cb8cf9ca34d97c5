"""Controls that draw made-up observations from a true value, which can be hidden."""

from collections.abc import Callable
from functools import partial

from estimation.dashboard import widgets
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.editor.data_draft import DataDraft
from estimation.dashboard.editor.work import Work
from estimation.dashboard.explore.focus import Focus
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.widgets.entries import MOST_SLIDERS, Entry, swapped
from estimation.inference.prediction.sequence import MAX_DRAWS, SEED, plausible_truth, truth_fields
from estimation.models import Model


def truth_of(bench: Bench, looked_at: Focus) -> tuple[float, ...]:
    """As set; or until something is drawn or set, near what is believed."""
    chosen = bench.scenario.questions.truth
    if len(chosen) == len(looked_at.fit.data.parameters):
        return chosen
    return tuple(plausible_truth(bench.settled.groups[looked_at.group]))


def simulator(bench: Bench, looked_at: Focus, all_data: Callable[[], Model]) -> Child:
    work, truth = bench.work, truth_of(bench, looked_at)
    drawn, hidden = bench.option("drawn"), bench.option("secret") == "hidden"

    def draw(more: int) -> Work:
        return work.asking(truth=truth, drawn=min(drawn + more, MAX_DRAWS))

    def keep() -> Work:
        draft = work.draft.with_group(
            looked_at.group, data=DataDraft.of(all_data(), private=work.private)
        )
        # With the same seed, the same draws would come again.
        return work.edited(draft.with_options(drawn=0, seed=(bench.option("seed") + 1) % SEED.high))

    def put(place: int, entry: Entry) -> Work:
        return work.asking(truth=swapped(truth, place, entry.value)).keeping(truth=(place, entry))

    edited, last = work.local.get("truth", (None, Entry()))
    sliders = [
        (last if (place, value) == (edited, last.value) else Entry(value)).control(
            f"view.truth.{place}", field, partial(put, place), bench.context
        )
        for place, (field, value) in enumerate(
            zip(truth_fields(looked_at.fit.data), truth, strict=True)
        )
        if not hidden and (len(truth) <= MOST_SLIDERS or place == looked_at.parameter)
    ]
    draws = [
        widgets.button(f"draw:{more}", f"+{more}", partial(draw, more), aria_label=f"Draw +{more}")
        for more in (1, 10, 100)
    ]
    secret = widgets.switch(
        "view.secret",
        f"{'Reveal' if hidden else 'Hide'} the truth",
        hidden,
        lambda on: work.asking(secret="hidden" if on else "shown"),
    )
    return element(
        ".part.above",
        looked_at.pickers,
        element(".spread", element("h3", "Simulator"), secret),
        element(".part", sliders),
        bench.number("seed"),
        widgets.labelled("Draw", element(".row.wide", draws)),
        element(
            ".row",
            widgets.hint(f"{drawn:,} drawn."),
            widgets.button(
                "draw:clear",
                "Start again",
                lambda: work.asking(drawn=0),
                "quiet",
                disabled=not drawn,
            ),
            widgets.button(
                "draw:keep",
                "Add them to the data",
                keep,
                "quiet",
                disabled=not drawn or bool(work.problem),
            ),
        ),
    )
