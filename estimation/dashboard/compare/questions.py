"""The further questions that the Compare page answers."""

from functools import partial

from estimation.charts.comparing import contrast_chart
from estimation.charts.frames import extent, hull
from estimation.charts.parts import told_apart
from estimation.dashboard import widgets
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.editor.work import Work
from estimation.dashboard.runtime.elements import Child, element
from estimation.distributions.indirect import Indirect
from estimation.errors import InputError
from estimation.formatting import MISSING, level_percent, percent, plain
from estimation.inference.comparison.contrast import Ratio
from estimation.inference.comparison.groups import Comparison
from estimation.numerics import Interval
from estimation.wording.comparing import (
    MEASURES,
    SKEWED,
    axis_title,
    show_contrast,
    special_question,
)
from estimation.wording.verdicts import chance_of_better


def pair_pickers(bench: Bench, comparison: Comparison) -> Child:
    pair = comparison.pair
    labels = told_apart([fit.name for fit in comparison.fits], 24)
    names = {str(index): label for index, label in enumerate(labels)}

    def choose(side: int, index: str) -> Work:
        chosen = list(pair)
        if int(index) == pair[1 - side]:
            chosen.reverse()
        chosen[side] = int(index)
        return bench.work.asking(baseline=chosen[0], other=chosen[1])

    return [
        widgets.labelled(
            "Baseline",
            widgets.select("view.baseline", "Baseline", names, str(pair[0]), partial(choose, 0)),
        ),
        widgets.labelled(
            "Against",
            widgets.select("view.other", "Other group", names, str(pair[1]), partial(choose, 1)),
        ),
    ]


def two_groups(bench: Bench, comparison: Comparison) -> Child:
    measure = bench.scenario.questions.measure
    relative = measure != "difference"
    key = "lift_margin" if relative else "margin"
    margin = 0 if measure == "odds_ratio" else bench.option(key, 0)
    has_odds = "odds" in comparison.fits[0].data.scales()
    measures = {
        each: title for each, (title, _, _) in MEASURES.items() if has_odds or each != "odds_ratio"
    }
    span = None if relative else (0, _width(_range(comparison)) / 2)
    hint = (
        "The smallest lift that matters to you, as 5% or 0.05."
        if relative
        else "The smallest difference that matters to you."
    )
    controls = element(
        ".part.posterior",
        pair_pickers(bench, comparison),
        bench.choice("measure", "Measure", measures),
        None
        if measure == "odds_ratio"
        else [bench.number(key, span=span, suggested=0), widgets.hint(hint)],
    )
    if bench.screen.dragging and bench.scenario.pooling == "partial":
        return element(".aside", controls, element(".stack", data_frozen=True))
    try:
        answer = _contrast(bench, comparison, measure, margin)
    except InputError as error:
        answer = widgets.notice(error.message)
    return element(".aside", controls, element(".stack", answer))


def _contrast(bench: Bench, comparison: Comparison, measure: str, margin: float) -> Child:
    baseline, other = (comparison.fits[index].name for index in comparison.pair)
    # It keeps what it has worked out, which a new margin leaves as it is.
    scenario = bench.scenario
    key = (
        measure,
        comparison.pair,
        scenario.groups,
        scenario.prior,
        scenario.pooling,
        scenario.spread,
    )
    contrast: Indirect = bench.screen.memo(
        "contrast", key, lambda: getattr(comparison, measure)(*comparison.pair)
    )
    title, scale, unit = MEASURES[measure]
    even = float(isinstance(contrast, Ratio))
    # With several peaks, an HDI takes too long for a drag.
    is_quick = contrast.single_peak or not bench.screen.dragging
    found = contrast.to_dict(comparison.level, with_hdi=is_quick)
    median, tails, hdi = show_contrast(measure, found)
    # A ratio's margin is that of the lift.
    sides, size = (
        contrast.sides(margin),
        plain(100 * margin) + "%" if even else plain(scale * margin) + unit,
    )
    low, high = (plain(scale * (even + side * margin)) + unit * bool(margin) for side in (-1, 1))
    level, interval = level_percent(comparison.level), tuple(found["equal_tailed"])
    disagree = found["hdi"] and any(start <= even <= end for start, end in found["hdi"]) != (
        interval[0] <= even <= interval[1]
    )
    goal = comparison.goal
    better = sides.above if goal == "max" else sides.below
    summary = chance_of_better(other, baseline, goal, better, size if margin else None)
    # The hues are named for the side that is worse, and better, when higher is best.
    low_side, high_side = (("Worse", "below"), ("Better", "above"))[:: 1 if goal == "max" else -1]
    axis = axis_title(measure)
    return [
        widgets.chart(
            contrast_chart(contrast, interval, margin, bench.canvas, axis, summary, goal), 170
        ),
        widgets.cards(
            widgets.card(
                f"{title}, median",
                median,
                [
                    widgets.explained(f"{level} equal-tailed "),
                    tails,
                    element("br"),
                    widgets.explained(f"{level} HDI "),
                    element("span", hdi, data_number="contrast.hdi"),
                ],
                "posterior.broad",
                "contrast",
            ),
            widgets.card(
                low_side[0],
                percent(sides.below),
                f"below {low}",
                low_side[1],
                "below",
            ),
            widgets.card(
                "Within",
                percent(sides.within) if margin or sides.within else MISSING,
                f"±{size}",
                "prior",
                "within",
            ),
            widgets.card(
                high_side[0],
                percent(sides.above),
                f"above {high}",
                high_side[1],
                "above",
            ),
        ),
        element("p", summary),
        widgets.hint(SKEWED) if disagree else None,
    ]


def _range(comparison: Comparison) -> Interval:
    return hull(
        [extent(each) for fit in comparison.fits[:20] if (each := fit.marginal())] or [(0, 1)]
    )


def _width(span: Interval) -> float:
    return span[1] - span[0] or 1


def odd_one_out(bench: Bench, comparison: Comparison) -> Child:
    fits = comparison.fits
    span = _range(comparison)
    ordinary, special = bench.option("ordinary"), bench.option("special")
    sliders = [bench.number(key, span=span) for key in ("ordinary", "special")]
    if ordinary is None or special is None:
        ask = (
            "Set the two values from what you know. Taking them from these data would "
            "overstate the certainty."
        )
        return element(".aside", element(".part.prior", sliders), widgets.notice(ask))
    controls = element(".part.prior", sliders, widgets.hint(special_question(ordinary, special)))
    try:
        chances = comparison.special(ordinary, special)
    except InputError as error:
        return element(".aside", controls, widgets.notice(error.message))
    best = comparison.prob_best
    rows = [
        [
            fits[index].name,
            widgets.meter(chances[index], percent(chances[index]), f"special.{index}"),
            widgets.meter(best[index], percent(best[index])) if best else MISSING,
        ]
        for index in sorted(range(len(fits)), key=lambda index: -chances[index])
    ]
    header = [
        "Group",
        f"Is the one at {plain(special)}",
        f"Has the {comparison.superlative}, under the prior",
    ]
    return element(".aside", controls, widgets.table("Which is special", header, rows))
