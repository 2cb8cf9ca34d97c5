"""The further questions that the Compare page answers."""

from functools import partial

from estimation.charts.comparing import contrast_chart
from estimation.charts.frames import extent, hull
from estimation.dashboard import widgets
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.editor.work import Work
from estimation.dashboard.runtime.elements import Child, element
from estimation.errors import InputError
from estimation.formatting import MISSING, level_percent, percent, plain, resolved
from estimation.inference.comparison.groups import Comparison
from estimation.numerics import Interval
from estimation.wording.comparing import special_question
from estimation.wording.verdicts import chance_of_better


def two_groups(bench: Bench, comparison: Comparison) -> Child:
    view = bench.scenario.questions
    pair = comparison.pair
    relative = view.measure == "lift"
    names = {str(index): fit.name for index, fit in enumerate(comparison.fits)}

    def choose(side: int, index: str) -> Work:
        chosen = list(pair)
        if int(index) == pair[1 - side]:
            chosen.reverse()
        chosen[side] = int(index)
        return bench.work.asking(baseline=chosen[0], other=chosen[1])

    key = "lift_margin" if relative else "margin"
    margin = bench.option(key, 0)
    measures = {"difference": "Difference", "lift": "Relative lift"}
    controls = element(
        ".part.posterior",
        widgets.labelled(
            "Baseline",
            widgets.select("view.baseline", "Baseline", names, str(pair[0]), partial(choose, 0)),
        ),
        widgets.labelled(
            "Against",
            widgets.select("view.other", "Other group", names, str(pair[1]), partial(choose, 1)),
        ),
        widgets.labelled("Show", bench.choice("measure", "Measure", measures)),
        bench.number(
            key, span=None if relative else (0, _width(_range(comparison)) / 2), suggested=0
        ),
        widgets.hint(
            "The smallest lift that matters to you, as 5% or 0.05."
            if relative
            else "The smallest difference that matters to you."
        ),
    )
    if bench.screen.dragging and bench.scenario.pooling == "partial":
        return element(".aside", controls, element(".stack", data_frozen=True))
    try:
        answer = _contrast(bench, comparison, relative, margin)
    except InputError as error:
        answer = widgets.notice(error.message)
    return element(".aside", controls, element(".stack", answer))


def _contrast(bench: Bench, comparison: Comparison, relative: bool, margin: float) -> Child:
    baseline, other = (comparison.fits[index].name for index in comparison.pair)
    contrast = (comparison.lift if relative else comparison.difference)(*comparison.pair)
    low, high = interval = contrast.equal_tailed(comparison.level)
    scale, unit = (100, "%") if relative else (1, "")

    def show(value: float) -> str:
        return resolved(scale * value, scale * (high - low)) + unit

    sides, size = contrast.sides(margin), plain(scale * margin) + unit
    span = f"{show(low)} to {show(high)}"
    title = "Lift" if relative else "Difference"
    goal = comparison.goal
    better = sides.above if goal == "max" else sides.below
    summary = chance_of_better(other, baseline, goal, better, size if margin else None)
    # The hues are named for the side that is worse, and better, when higher is best.
    low_side, high_side = (("Worse", "below"), ("Better", "above"))[:: 1 if goal == "max" else -1]
    axis = "relative lift over the baseline" if relative else "difference from the baseline"
    return [
        widgets.chart(
            contrast_chart(contrast, interval, margin, bench.canvas, axis, summary, goal), 170
        ),
        widgets.cards(
            widgets.card(
                f"{title}, median",
                show(contrast.median),
                [widgets.explained(f"{level_percent(comparison.level)} equal-tailed "), span],
                "posterior.broad",
                "contrast",
            ),
            widgets.card(
                low_side[0],
                percent(sides.below),
                f"below −{size}" if margin else "below 0",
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
                f"above {size}" if margin else "above 0",
                high_side[1],
                "above",
            ),
        ),
        element("p", summary),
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
            "Set the two values from what you know. Ones taken from these data would "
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
