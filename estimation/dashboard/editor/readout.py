"""The numbers of a result, as they stand under its chart."""

from collections.abc import Sequence

from estimation.charts.forest import shown_categories
from estimation.dashboard import widgets
from estimation.dashboard.runtime.elements import Child, Element, element
from estimation.formatting import level_percent, plain
from estimation.inference.estimate import Estimate
from estimation.inference.fit import Fit
from estimation.inference.questions.derived import Derived
from estimation.wording.derivation import bayes_sheet
from estimation.wording.notes import explain
from estimation.wording.sheet import estimate_cells, estimate_header, shared_notes

_MOST_NOTES = 4


def shown_parameters(fits: Sequence[Fit]) -> Sequence[int]:
    first = fits[0].data
    return shown_categories(fits) if first.has_categories else range(len(first.parameters))


def numbers(fits: Sequence[Fit]) -> Element:
    if len(fits) == 1 and fits[0].data.has_one_parameter:
        return _cards(fits[0].estimate(), fits[0].level)
    rows = []
    for index in shown_parameters(fits):
        for fit in fits:
            estimate = fit.estimate(index)
            names = [estimate.name] * (not fit.data.has_one_parameter) + [fit.name] * (
                len(fits) > 1
            )
            rows.append([" · ".join(names), *estimate_cells(estimate)])
    subject = {"curves": "Group", "categories": "Category"}.get(
        fits[0].data.main_chart, "Parameter"
    )
    return widgets.table("Estimates", [subject, *estimate_header(fits[0])], rows)


def derived_numbers(found: Sequence[Derived]) -> Element:
    if len(found) == 1:
        return _cards(found[0].estimate(), found[0].level)
    rows = [[each.source.name, *estimate_cells(each.estimate())] for each in found]
    _, _, *rest = estimate_header(found[0].source)
    return widgets.table("Estimates", ["Group", "MLE", "MAP", *rest], rows)


def _cards(estimate: Estimate, share: float) -> Element:
    level = level_percent(share)

    def card(title: str, value: str, label: str, text: str, hue: str) -> Element:
        detail: list[Child] = [
            element("span.muted", widgets.explained(label)),
            " ",
            element("span", text, data_number=label.split()[-1].lower()),
        ]
        return widgets.card(title, value, detail, hue, title.lower())

    tails = estimate.show_interval(estimate.equal_tailed)
    return widgets.cards(
        card(
            "MLE",
            estimate.show_mle(),
            f"{level} confidence",
            estimate.show_interval(estimate.confidence),
            "likelihood.broad",
        ),
        card(
            "MAP",
            estimate.show(estimate.map),
            f"{level} credible, HDI",
            estimate.show_hdi(),
            "posterior.broad",
        ),
        card(
            "Median",
            estimate.show(estimate.median),
            f"{level} credible, equal-tailed",
            tails,
            "posterior.broad",
        ),
        card(
            "Mean",
            estimate.show(estimate.mean),
            "SD",
            estimate.show(estimate.sd),
            "posterior.minor",
        ),
    )


def remarks(fits: Sequence[Fit]) -> Element:
    """The notes on the results, each said once."""
    indices = shown_parameters(fits)
    notes = [explain(fit, [fit.estimate(index) for index in indices]) for fit in fits]
    lines = shared_notes(fits, notes)
    total = len(fits[0].data.parameters)
    if len(indices) < total:
        lines.insert(0, f"These are the {len(indices)} commonest of {total:,} categories.")
    if len(lines) > _MOST_NOTES:
        lines[_MOST_NOTES:] = [
            f"And {len(lines) - _MOST_NOTES} more notes, which the report lists."
        ]
    return widgets.notes(lines)


def bayes_table(fit: Fit) -> Child:
    if not (sheet := bayes_sheet(fit)):
        return None
    values = [row[0] for row in sheet.rows]
    best = None if (peak := fit.peak()) is None else plain(peak)
    table = widgets.table(
        "Bayes' rule", sheet.header, sheet.rows, values.index(best) if best in values else None
    )
    return element(".stack", table, widgets.hint(sheet.notes))
