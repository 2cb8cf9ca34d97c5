"""The main view of a regression: the curves, the coefficients, and what the prior has done."""

from dataclasses import replace

from estimation.charts.regression.coefficients import MOST_BESIDE, coefficients_chart
from estimation.charts.regression.curve import curve_chart
from estimation.dashboard import widgets
from estimation.dashboard.regression import points, tabs
from estimation.dashboard.regression.study import Study
from estimation.dashboard.runtime.elements import Child, Element, element
from estimation.dashboard.runtime.page import Screen
from estimation.formatting import plain, resolved
from estimation.regression import wording
from estimation.regression.fit import LinearFit
from estimation.regression.result import Regression


def results(study: Study, screen: Screen[Study]) -> Child:
    fit, views = study.draft, tabs.views(study, screen)
    further = widgets.tabs(
        views, study.tab, lambda key: replace(study, tab="" if key == study.tab else key)
    )
    # The checks pass over every row, so they wait for a drag to end.
    judged = (screen.settled if screen.dragging else study).draft
    roomy = study.tab not in views
    warnings = wording.contradictions(judged, judged.findings)
    return [
        # On a projector there is room for the main charts or a tab's, but not for both.
        _charts(study, screen, roomy=roomy) if roomy or not screen.chrome.presenting else None,
        element("p.sentence", wording.sentence(fit)),
        _cards(fit) if roomy else None,
        widgets.notice(warnings[0], " See Residuals for more." * (len(warnings) > 1))
        if warnings and roomy
        else None,
        further,
        widgets.notes(wording.cautions(fit)),
    ]


def _charts(study: Study, screen: Screen[Study], *, roomy: bool) -> Element:
    fit, story = study.draft, study.story
    figure = curve_chart(
        fit,
        screen.frames,
        study.column % len(study.data.columns),
        study.data,
        story.truth if story else None,
    )
    by_hand = study.is_polynomial and points.can_edit(study)
    handle = points.dragging(study, figure) if by_hand else None
    return element(
        ".main.fitted" + ".compact" * (not roomy),
        widgets.chart(figure, name=handle, data_drag=by_hand),
        widgets.chart(coefficients_chart(fit, screen.frames, MOST_BESIDE)),
    )


def loss_cards(fit: LinearFit) -> list[Element]:
    """The error and the penalty add up to what the MAP minimises."""
    formulas, (mle, peak) = wording.formulas(fit), fit.losses
    lines = [
        (formulas.error, "likelihood", "error", mle.error, peak.error),
        (f"+ Penalty: {formulas.penalty}", "prior", "penalty", mle.penalty, peak.penalty),
        ("= The MAP's loss", "posterior", "loss", sum(mle), sum(peak)),
    ]
    whose = "One MLE's" if fit.mle is None else "The MLE's"
    return [
        widgets.card(title, plain(own, 3), f"{whose}: {plain(other, 3)}", hue, name)
        for title, hue, name, other, own in lines
    ]


def _cards(fit: Regression) -> Element:
    evidence = fit.log_evidence
    return widgets.cards(
        loss_cards(fit),
        widgets.card(
            "λ in scikit-learn", plain(fit.alpha, 3), wording.estimator(fit, 3), "", "alpha"
        ),
        widgets.card(
            "Log evidence",
            resolved(evidence, 1),
            "higher is better" if evidence is not None else "none for this fit",
            "minor",
            "evidence",
        ),
    )
