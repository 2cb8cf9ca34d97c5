"""Explore's chart, sentence and numbers, on whatever scale is asked for."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from estimation.charts.curves import scaled_curves
from estimation.charts.overview import overview
from estimation.charts.questions import with_hypothesis
from estimation.dashboard import widgets
from estimation.dashboard.editor import readout
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.editor.exercise import with_guess
from estimation.dashboard.explore import hypothesis
from estimation.dashboard.explore.focus import focus
from estimation.dashboard.explore.scale import on_scale
from estimation.dashboard.runtime.elements import Action, Child
from estimation.errors import InputError
from estimation.inference.fit import Fit
from estimation.inference.questions.quantity import Quantity
from estimation.wording import scales
from estimation.wording.sentences import sentence
from estimation.wording.sheet import shared_notes


class MainView(NamedTuple):
    chart: Child
    sentence: str
    numbers: Child
    rows: int  # of numbers
    is_compact: bool
    aside: Child
    remarks: Child


def main_view(
    bench: Bench,
    fits: Sequence[Fit],
    get_claim: Callable[[], hypothesis.Claim],
    *,
    tab_is_open: bool,
) -> MainView:
    work, interval, refusal = bench.work, bench.canvas.interval, None
    try:
        derived = on_scale(bench, fits)
    except InputError as error:
        derived, refusal = [], widgets.notice(scales.not_shown(error.message))
    claim, found = None, None
    if bench.option("tab") == hypothesis.TAB:
        with suppress(InputError):  # the tab says why
            claim = get_claim()
            found = claim.found
    kind = fits[0].data.main_chart
    # A hypothesis needs one axis to lie on.
    quantities: Sequence[Quantity] = derived or [
        Quantity(fit, focus(bench).parameter) for fit in fits if claim and kind != "curves"
    ]
    kind = "curves" if quantities else kind
    rows = len(fits) * (1 if derived else len(readout.shown_parameters(fits)))
    compact = kind == "curves" and tab_is_open
    canvas = replace(bench.canvas, compact=compact, marks=claim.values if claim else ())
    figure = scaled_curves(quantities, canvas) if quantities else overview(fits, canvas)
    if derived and (guess := work.local.get("guess")) is not None:
        work = work.keeping(guess=derived[0].convert(guess, Quantity(fits[0], 0)))
    figure = with_guess(figure, work)
    chart = widgets.chart(
        with_hypothesis(figure, found) if found else figure,
        {"categories": 50 + 20 * rows, "joint": 360}.get(kind),
        name=Action("hypothesis:chart", claim.drag) if claim else None,
        data_drag=bool(claim),
    )
    aside = readout.bayes_table(fits[0]) if len(fits) == 1 else None
    if not derived:
        numbers = [readout.numbers(fits), refusal]
        return MainView(
            chart, sentence(fits, interval), numbers, rows, compact, aside, readout.remarks(fits)
        )
    said = " ".join(
        scales.of_group(each.source.name, each.sentence(interval), is_alone=len(fits) == 1)
        for each in derived[:2]
    )
    # The usual remarks are about estimates that are not on show.
    remarks = widgets.notes(shared_notes(fits, [fit.data.caveats() for fit in fits]))
    return MainView(chart, said, readout.derived_numbers(derived), rows, compact, aside, remarks)
