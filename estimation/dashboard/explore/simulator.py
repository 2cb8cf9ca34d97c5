"""Controls that draw made-up observations from a true value, which can be hidden."""

from collections.abc import Callable
from functools import partial

import numpy as np

from estimation.charts.frames import extent, padded
from estimation.dashboard import widgets
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.editor.data_draft import DataDraft
from estimation.dashboard.editor.work import Work
from estimation.dashboard.explore.focus import Focus
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.widgets.entries import MOST_SLIDERS, Entry, swapped
from estimation.formatting import counted, plain
from estimation.inference.fit import Fit
from estimation.inference.prediction.sequence import (
    MAX_DRAWS,
    SEED,
    comes_in_batches,
    plausible_truth,
    suited_step,
    truth_fields,
)
from estimation.models import Model
from estimation.numerics import Interval


def truth_of(bench: Bench, looked_at: Focus) -> tuple[float, ...]:
    """As set; or until something is drawn or set, near what is believed."""
    chosen = bench.scenario.questions.truth
    if len(chosen) == len(looked_at.fit.data.parameters):
        return chosen
    return tuple(plausible_truth(bench.settled.groups[looked_at.group]))


def _span(fit: Fit, index: int) -> Interval | None:
    """Around the posterior, so that the slider's steps are on the scale of the data."""
    posterior = fit.marginal(index)
    return padded(extent(posterior), 1, fit.data.limits(index)) if posterior else None


def simulator(bench: Bench, looked_at: Focus, all_data: Callable[[], Model]) -> Child:
    work, truth = bench.work, truth_of(bench, looked_at)
    drawn, hidden = bench.option("drawn"), bench.option("secret") == "hidden"

    settled = bench.settled.groups[looked_at.group]
    step, batched = suited_step(settled.data), comes_in_batches(settled.data)
    batch = bench.option("batch") if drawn else step if batched else 1
    fewest = 1 if batched else int(min(step, MAX_DRAWS / 100))

    def draw(more: int) -> Work:
        return work.asking(truth=truth, batch=batch, drawn=min(drawn + more, MAX_DRAWS))

    def new_truth() -> Work:
        found = tuple(plausible_truth(settled, np.random.default_rng()))
        return work.asking(truth=found, secret="hidden", drawn=0)

    def hide(on: bool) -> Work:
        """A truth that is only the suggested one could be read off the chart."""
        if on and not bench.scenario.questions.truth:
            return new_truth()
        return work.asking(secret="hidden" if on else "shown")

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
            f"view.truth.{place}",
            field,
            partial(put, place),
            bench.context,
            span=_span(settled, place),
        )
        for place, (field, value) in enumerate(
            zip(truth_fields(looked_at.fit.data), truth, strict=True)
        )
        if not hidden and (len(truth) <= MOST_SLIDERS or place == looked_at.parameter)
    ]
    draws = [
        widgets.button(
            f"draw:{times}", label, partial(draw, times * fewest), aria_label=f"Draw {label}"
        )
        for times in (1, 10, 100)
        for label in [f"+{plain(times * fewest * batch)}"]
    ]
    secret = widgets.switch(
        "view.secret",
        f"{'Reveal' if hidden else 'Hide'} the truth",
        hidden,
        hide,
    )
    return element(
        ".part.above",
        looked_at.pickers,
        element(".spread", element("h3", "Simulator"), secret),
        element(".part", sliders),
        widgets.button("truth:new", "Hide a new random truth", new_truth, "quiet")
        if hidden
        else None,
        bench.number("seed"),
        widgets.labelled("Draw", element(".row.wide", draws)),
        element(
            ".row",
            widgets.hint(f"{counted(drawn * batch, *settled.data.unit)} drawn."),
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
