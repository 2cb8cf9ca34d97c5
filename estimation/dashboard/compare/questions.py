"""The further questions that the Compare page answers."""

import math
from functools import partial

from estimation.analysis import LearnedAnalysis
from estimation.charts.comparing import contrast_chart, shrinkage
from estimation.charts.frames import extent, hull
from estimation.dashboard import widgets
from estimation.dashboard.editor.workspace import Workspace
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.widgets.entries import Context
from estimation.errors import InputError
from estimation.formatting import MISSING, level_percent, percent, plain, resolved
from estimation.inference.comparison.groups import Comparison, special_question
from estimation.numerics import Interval


def two_groups(page: Workspace, comparison: Comparison, context: Context) -> Child:
    draft, view = page.draft, page.analysis.scenario.questions
    pair = comparison.pair
    relative = view.measure == "lift"
    names = {str(index): fit.name for index, fit in enumerate(comparison.fits)}

    def choose(side: int, index: str) -> None:
        chosen = list(pair)
        if int(index) == pair[1 - side]:
            chosen.reverse()
        chosen[side] = int(index)
        draft.entry("baseline").set(chosen[0])
        draft.entry("other").set(chosen[1])

    key = "lift_margin" if relative else "margin"
    margin = draft.entry(key).suggest(0)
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
        widgets.labelled(
            "Show",
            widgets.segments(
                "view.measure",
                "Measure",
                measures,
                view.measure,
                partial(draft.choices.__setitem__, "measure"),
            ),
        ),
        draft.entry(key).control(
            f"view.{key}", context, span=None if relative else (0, _width(_range(comparison)) / 2)
        ),
        widgets.hint(
            "The smallest lift that matters to you, as 5% or 0.05."
            if relative
            else "The smallest difference that matters to you."
        ),
    )
    try:
        answer = _contrast(page, comparison, relative, margin)
    except InputError as error:
        answer = widgets.notice(error.message)
    return element(".aside", controls, element(".stack", answer))


def _contrast(page: Workspace, comparison: Comparison, relative: bool, margin: float) -> Child:
    baseline, other = (comparison.fits[index].name for index in comparison.pair)
    contrast = (comparison.lift if relative else comparison.difference)(*comparison.pair)
    low, high = interval = contrast.equal_tailed(comparison.level)
    scale, unit = (100, "%") if relative else (1, "")

    def show(value: float) -> str:
        return resolved(scale * value, scale * (high - low)) + unit

    sides, size = contrast.sides(margin), plain(scale * margin) + unit
    span = f"{show(low)} to {show(high)}"
    title = "Lift" if relative else "Difference"
    by = f" by more than {size}" if margin else ""
    summary = f"{other} is above {baseline}{by} with {percent(sides.above)} probability."
    axis = "relative lift over the baseline" if relative else "difference from the baseline"
    return [
        widgets.chart(contrast_chart(contrast, interval, margin, page.canvas, axis, summary), 170),
        widgets.cards(
            widgets.card(
                f"{title}, median",
                show(contrast.median),
                [widgets.explained(f"{level_percent(comparison.level)} equal-tailed "), span],
                "posterior.broad",
                "contrast",
            ),
            widgets.card(
                "Below", percent(sides.below), f"−{size}" if margin else "0", "below", "below"
            ),
            widgets.card(
                "Within",
                percent(sides.within) if margin or sides.within else MISSING,
                f"±{size}",
                "prior",
                "within",
            ),
            widgets.card("Above", percent(sides.above), size if margin else "0", "above", "above"),
        ),
        element("p", summary),
    ]


def _range(comparison: Comparison) -> Interval:
    return hull(
        [extent(each) for fit in comparison.fits[:20] if (each := fit.marginal())] or [(0, 1)]
    )


def _width(span: Interval) -> float:
    return span[1] - span[0] or 1


def which_is_special(page: Workspace, comparison: Comparison, context: Context) -> Child:
    fits, draft = comparison.fits, page.draft
    span = _range(comparison)
    medians = sorted(fit.estimate().median or 0 for fit in fits)[
        :: 1 if comparison.goal == "max" else -1
    ]
    digits = 2 - math.floor(math.log10(_width(span)))
    entries, hold = (draft.entry("ordinary"), draft.entry("special")), page.frames.dragging
    ordinary = entries[0].suggest(round(medians[(len(medians) - 1) // 2], digits), hold=hold)
    special = entries[1].suggest(round(medians[-1], digits), hold=hold)
    # The question needs both, so setting one settles the other.
    entries[0].on_change, entries[1].on_change = (each.accept_suggestion for each in entries[::-1])
    controls = element(
        ".part.prior",
        [
            draft.entry(key).control(f"view.{key}", context, span=span)
            for key in ("ordinary", "special")
        ],
        widgets.hint(special_question(ordinary, special)),
    )
    if entries[0].value is None or entries[1].value is None:
        ask = (
            "Set the two values from what you know. Ones taken from these data, like those shown, "
            "would overstate the certainty."
        )
        return element(".aside", controls, widgets.notice(ask))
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


def learn_a_prior(page: Workspace) -> Child:
    learned = LearnedAnalysis(page.analysis.scenario)
    prior = learned.learned_prior
    if prior is None:
        return widgets.notice(learned.note)

    def adopt() -> None:
        page.draft.prior.set(prior)
        for group in page.draft.groups:
            group.prior = None

    in_use = learned.scenario == page.analysis.scenario
    use = widgets.button(
        "prior:learn",
        "In use" if in_use else "Use this prior",
        adopt,
        "primary",
        disabled=in_use or page.draft.outdated,
    )
    return [
        element(".spread", element("p", learned.note), use),
        widgets.chart(shrinkage(learned.groups, page.canvas), 230),
    ]
