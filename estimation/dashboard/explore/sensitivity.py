"""How much the prior matters: several priors side by side, and a sweep from weak to strong."""

from contextlib import suppress

from estimation.charts.forest import Row, forest
from estimation.charts.paths import sweep_chart
from estimation.dashboard import widgets
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.explore.focus import focus
from estimation.dashboard.runtime.elements import Child, element
from estimation.distributions import Flat, Jeffreys
from estimation.errors import InputError
from estimation.formatting import percent
from estimation.inference.conflict import tail_probability
from estimation.inference.fit import Fit, fit
from estimation.inference.priors.sensitivity import PriorComparison, sweep, sweep_powers
from estimation.scenario.options import MOST_KEPT


def sensitivity(bench: Bench) -> Child:
    current, _, index, pickers = focus(bench)
    kept = bench.scenario.questions.priors
    others = {f"Kept {number}": prior for number, prior in enumerate(kept, 1)}
    others |= {
        prior.title: prior for prior in (Flat(), Jeffreys()) if prior != current.stated_prior
    }
    fits = [fit(current.data, current.stated_prior, level=current.level, name="Yours")]
    for name, prior in others.items():
        with suppress(InputError):  # a kept prior no longer fits once the categories change
            fits.append(fit(current.data, prior, level=current.level, name=name))
    [sheet] = PriorComparison(fits, bench.canvas.interval, index).sheets()
    buttons = [
        widgets.button(
            "priors:keep",
            "Keep this prior to compare",
            lambda: bench.work.asking(priors=(*kept, current.stated_prior)),
            disabled=len(kept) >= MOST_KEPT or current.stated_prior in kept,
        ),
        widgets.button(
            "priors:clear", "Forget the kept ones", lambda: bench.work.asking(priors=()), "quiet"
        )
        if kept
        else None,
    ]
    rows = [Row(each.name, each.estimate(index)) for each in fits]
    limits = marginal.support if (marginal := fits[-1].marginal(index)) else (-1e300, 1e300)
    side_by_side = forest(
        rows,
        current,
        bench.canvas,
        rows[0].estimate.name if not current.data.has_categories else "probability",
        limits,
        "The MAP and its interval under each prior.",
    )
    tail = tail_probability(current)
    chance = "" if tail is None else percent(tail) if tail < 1 else "100%"
    surprise = [f"Your prior gave data at least this far out a chance of {chance}."] * bool(chance)
    return [
        element(".spread", element(".row", buttons), pickers),
        widgets.table("Priors side by side", sheet.header, sheet.rows),
        widgets.notes([*sheet.notes, *surprise]),
        element(".columns", widgets.chart(side_by_side, 220), _sweep(bench, current, index)),
    ]


def _sweep(bench: Bench, current: Fit, index: int) -> Child:
    if not current.data.size:
        return widgets.notice("The sweep from MLE to prior needs some data.")
    # Without a closed form each power is an integral, so a drag makes do with fewer.
    count = 31 if current.closed_form else 7 if bench.screen.dragging else 21
    points = sweep(current, sweep_powers(current, index, count), index)
    if len(points) < 2:
        return widgets.notice("No power of this prior gives a posterior yet.")
    return widgets.chart(sweep_chart(points, current, index, bench.canvas), 220)
