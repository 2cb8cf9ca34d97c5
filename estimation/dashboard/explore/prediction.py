"""Looking ahead: new data, the chance of a range, and how much more data it would take."""

import math
from functools import partial

from estimation.charts.forecasts import forecast_chart
from estimation.charts.frames import extent, padded
from estimation.charts.parts import LIKELIHOOD, OTHER, POSTERIOR, PRIOR
from estimation.dashboard import widgets
from estimation.dashboard.editor.workspace import Workspace
from estimation.dashboard.explore.focus import focus
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.widgets.entries import Context
from estimation.distributions import Discrete
from estimation.errors import InputError
from estimation.formatting import counted, level_percent, percent, plain, resolved
from estimation.inference.fit import Fit
from estimation.inference.prediction.forecast import observations_field, predict
from estimation.inference.prediction.planning import expected_width, observations_needed


def prediction(page: Workspace, context: Context) -> Child:
    fit, _, index, pickers = focus(page)
    entry, when = page.draft.entry("observations"), page.analysis.scenario.questions.when
    entry.field = observations_field(fit.data)
    amount = entry.suggest(_usual_amount(fit), hold=page.frames.dragging)
    moments = {"after": "After the data", "before": "Prior alone"}
    controls = element(
        ".part.posterior",
        element("h3", "What comes next?"),
        pickers,
        widgets.labelled(
            "Predict",
            widgets.segments(
                "view.when",
                "Predict from",
                moments,
                when,
                partial(page.draft.choices.__setitem__, "when"),
            ),
        ),
        entry.control("view.observations", context),
        widgets.hint(f"In {fit.data.unit[1]}."),
    )
    try:
        table, chart = _forecasts(page, fit, index, amount, when)
    except InputError as error:
        table, chart = None, widgets.notice(error.message)
    return [
        element(".aside", element(".stack", controls, table), element(".stack", chart)),
        element(
            ".columns", _range(page, fit, index, context), _more_data(page, fit, index, context)
        ),
    ]


def _usual_amount(fit: Fit) -> float:
    if not observations_field(fit.data).whole:
        return float(f"{fit.data.size or 1:.1g}")
    return 10 if getattr(fit.data, "statistic_kind", fit.data.kind) in ("count", "simplex") else 1


def _forecasts(
    page: Workspace, fit: Fit, index: int, amount: float, when: str
) -> tuple[Child, Child]:
    found = predict(fit, amount, index)
    if when == "before":
        wanted = {"Prior predictive": (found.prior, PRIOR._replace(width=3))}
        lack = "An improper prior expects no data in particular, so it predicts nothing."
    else:
        wanted = {
            "Posterior predictive": (found.posterior, POSTERIOR),
            "Plug-in MLE": (found.mle, LIKELIHOOD),
            "Plug-in MAP": (found.map, OTHER),
        }
        lack = "There is no posterior to predict from yet."
    if next(iter(wanted.values()))[0] is None:
        raise InputError(lack)
    series = {
        name: (each, each.equal_tailed(fit.level), style)
        for name, (each, style) in wanted.items()
        if each
    }
    if not all(math.isfinite(high - low) and high < 1e100 for _, (low, high), _ in series.values()):
        raise InputError("This prediction is too spread out to draw.")
    counts = getattr(next(iter(series.values()))[0], "kind", "") == "count"
    rows = [
        [
            widgets.explained(name),
            " to ".join(plain(end) if counts else resolved(end, high - low) for end in (low, high)),
        ]
        for name, (_, (low, high), _) in series.items()
    ]
    title = f"{found.statistic} in the next {counted(amount, *fit.data.unit)}"
    description = f"The predicted {title}: {rows[0][1]}."
    table = widgets.table("Predictions", ["", f"{level_percent(fit.level)} of the time"], rows)
    return table, widgets.chart(forecast_chart(series, title, page.canvas, description), 210)


def _range(page: Workspace, fit: Fit, index: int, context: Context) -> Child:
    if (posterior := fit.marginal(index)) is None:
        return None
    span = padded(extent(posterior), 0.2, posterior.support)
    digits = 1 - math.floor(math.log10(span[1] - span[0] or 1))
    entries = {key: page.draft.entry(key) for key in ("low", "high")}
    ends = (min(max(end, span[0]), span[1]) for end in posterior.equal_tailed(0.6))
    low, high = sorted(
        entry.suggest(round(end, digits), hold=page.frames.dragging)
        for entry, end in zip(entries.values(), ends, strict=True)
    )
    below, between, above = posterior.split(low, high)
    show = partial(resolved, width=span[1] - span[0])

    def chance(probability: float) -> str:
        exact = isinstance(posterior, Discrete) and probability in (0, 1)
        return f"{probability:.0%}" if exact else percent(probability)

    return element(
        ".stack.posterior",
        element("h3", "How probable is a range?"),
        element(
            ".part",
            [entry.control(f"view.{key}", context, span=span) for key, entry in entries.items()],
        ),
        widgets.cards(
            widgets.card("Below", chance(below), show(low), "below", "below"),
            widgets.card(
                "Between",
                chance(between),
                "the two",
                "posterior",
                "between",
            ),
            widgets.card("Above", chance(above), show(high), "above", "above"),
        ),
    )


def _more_data(page: Workspace, fit: Fit, index: int, context: Context) -> Child:
    kind, entry, control = page.canvas.interval, page.draft.entry("width"), None
    try:
        now = min(expected_width(fit, 0, kind, index), 1e50)
        width = entry.suggest(float(f"{now / 2:.1g}"), hold=page.frames.dragging)
        control = entry.control("view.width", context, span=(now / 30, now * 1.5))
        interval = f"{level_percent(fit.level)} interval"
        # An answer takes hundreds of fits: too slow for a drag unless they are conjugate.
        if page.frames.dragging and (not fit.closed_form or page.dragged != "view.width"):
            value, text = "…", "Let go to work it out."
        else:
            needed = observations_needed(fit, width, kind, index)
            needed = needed if needed % 1 == 0 else float(f"{needed:.3g}")
            value = (
                f"About {counted(needed, *(f'more {unit}' for unit in fit.data.unit))}"
                if needed
                else "No more"
            )
            text = f"The {interval} is {plain(now, 3)} wide now."
        answer: Child = widgets.cards(
            widgets.card(
                f"To expect a width of {plain(width, 3)}", value, text, "likelihood", "needed"
            )
        )
    except InputError as error:
        answer = widgets.notice(error.message)
    return element(".stack.likelihood", element("h3", "How much more data?"), control, answer)
