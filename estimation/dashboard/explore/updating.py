"""The posterior one observation at a time, with a scrubber and a play button."""

from dataclasses import replace
from typing import NamedTuple

from estimation.charts.comparing import parameter_chart
from estimation.charts.paths import trail, updating_chart
from estimation.dashboard import widgets
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.editor.work import Work
from estimation.dashboard.explore.focus import focus
from estimation.dashboard.explore.simulator import simulator, truth_of
from estimation.dashboard.runtime.elements import Beat, Child, element
from estimation.dashboard.widgets.entries import Entry
from estimation.errors import InputError
from estimation.fields import Number
from estimation.inference.fit import Fit
from estimation.inference.prediction.sequence import Updating, simulate, true_parameter
from estimation.wording.sentences import after_steps

_STEP = Number("After", "How many observations have been seen.", 0, 1e12, whole=True)


class _Scrubber(NamedTuple):
    length: int = -1  # of the sequence that it was set in
    step: Entry = Entry()
    playing: bool = False


def updating(bench: Bench) -> Child:
    looked_at, asked = focus(bench), bench.scenario.questions
    fit, index, truth = looked_at.fit, looked_at.parameter, truth_of(bench, looked_at)
    try:
        further = (
            simulate(fit.data, truth, asked.drawn, asked.seed, batch=asked.batch)
            if asked.drawn
            else None
        )
        sequence = Updating(fit, further)
        secret = bench.option("secret") == "hidden" or not asked.drawn
        shown = None if secret else true_parameter(fit.data, truth, index)
        source = fit.data, id(fit.data.rows), truth, asked.drawn, asked.seed, asked.batch
        story = _story(bench, sequence, source, index, shown)
    except InputError as error:
        sequence, story = Updating(fit), widgets.notice(error.message)
    controls = simulator(bench, looked_at, lambda: sequence.after(len(sequence)).data)
    return element(".aside", controls, element(".stack", story))


def _story(
    bench: Bench, sequence: Updating, source: object, index: int, truth: float | None
) -> Child:
    """`source` is all that the sequence's observations depend on."""
    fit, canvas, length = sequence.fit, bench.canvas, len(sequence)
    if not length:
        lack = (
            "Only a summary of these data is known, not their order."
            if fit.data.size
            else "There are no observations yet."
        )
        return widgets.notice(f"{lack} Paste observations on the left, or draw some here.")
    scrubber = bench.work.local.get("scrubber", _Scrubber())
    if scrubber.length != length:
        scrubber = _Scrubber(length, Entry(length))
    # Scrubbing leaves the trail as it is, so that needs no shortening.
    hurried = bench.screen.dragging and not bench.screen.dragged.startswith("updating")
    steps, step = sequence.steps(_most_steps(fit, hurried)), scrubber.step.value
    # Adding up the data takes as long as fitting them, and no prior changes the totals.
    totals = bench.screen.memo(
        "totals",
        (source, steps),
        lambda: [replace(sequence.after(each).data, rows=None) for each in steps],
    )
    rows = bench.screen.memo(
        "trail",
        (bench.scenario, id(fit.data.values), len(steps)),
        lambda: trail([fit.with_data(each) for each in totals], index, canvas.interval),
    )
    now = sequence.after(step)
    summary = after_steps(fit, now, step, index, canvas.interval)
    return [
        element(
            ".pair",
            widgets.chart(updating_chart(steps, rows, step, now, index, truth, canvas), 220),
            widgets.chart(parameter_chart(now, index, canvas, summary), 220),
        ),
        _player(bench.work, scrubber, steps),
        element("p", summary, data_number="step"),
    ]


def _player(work: Work, scrubber: _Scrubber, steps: list[int]) -> Child:
    length, entry, playing = scrubber

    def go(step: Entry, playing: bool) -> Work:
        return work.keeping(scrubber=_Scrubber(length, step, playing and step.value < length))

    following = Entry(next((step for step in steps if step > entry.value), length))
    start = Entry(0) if entry.value == length else entry
    beat = element(
        "span",
        name=Beat("updating:beat", lambda _: go(following, True)),
        data_every=max(30, min(500, 5000 // len(steps))),
    )
    field = replace(_STEP, high=length, span=(0, length))
    return element(
        ".player.posterior",
        widgets.button(
            "updating:play",
            "Pause" if playing else "Play",
            lambda: go(start, not playing),
            "primary",
        ),
        entry.control("updating.step", field, lambda step: go(step, False)),
        beat if playing else None,
    )


def _most_steps(fit: Fit, dragging: bool) -> int:
    """As many as can be fitted in a frame of a drag, or else in a fifth of a second."""
    if fit.closed_form:
        return 40 if dragging else 120
    parts = len(getattr(fit.prior, "components", ())) or 1
    return max((8 if dragging else 60) // parts, 2)
