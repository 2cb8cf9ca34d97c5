"""How much the prior matters: several priors side by side, and a sweep from weak to strong."""

from estimation.charts.forest import Row, forest
from estimation.charts.paths import sweep_chart
from estimation.dashboard import widgets
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.explore.focus import focus
from estimation.dashboard.runtime.elements import Child, element
from estimation.inference.fit import Fit
from estimation.inference.priors.sensitivity import against_others, sweep, sweep_powers
from estimation.scenario.options import MOST_KEPT


def sensitivity(bench: Bench) -> Child:
    current, _, index, pickers = focus(bench)
    kept = bench.scenario.questions.priors
    compared = against_others(current, kept, bench.canvas.interval, index)
    fits, [sheet] = compared.fits, compared.sheets()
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
    return [
        element(".spread", element(".row", buttons), pickers),
        widgets.table("Priors side by side", sheet.header, sheet.rows),
        widgets.notes(sheet.notes),
        element(".columns", widgets.chart(side_by_side, 220), _sweep(bench, current, index)),
    ]


def _sweep(bench: Bench, current: Fit, index: int) -> Child:
    if not current.data.size:
        return widgets.notice("Enter some data to see how the prior's strength moves the MAP.")
    # Without a closed form each power is an integral, so a drag makes do with fewer.
    count = 31 if current.closed_form else 7 if bench.screen.dragging else 21
    points = sweep(current, sweep_powers(current, index, count), index)
    if len(points) < 2:
        return widgets.notice("This prior gives no posterior yet, at any strength.")
    return widgets.chart(sweep_chart(points, current, index, bench.canvas), 220)
