"""Looking ahead: new data, the chance of a range, and how much more data it would take."""

import math
from functools import partial

from estimation.charts.forecasts import forecast_chart
from estimation.charts.frames import extent, padded
from estimation.charts.parts import LIKELIHOOD, OTHER, POSTERIOR, PRIOR
from estimation.dashboard import widgets
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.explore.focus import focus
from estimation.dashboard.runtime.elements import Child, element
from estimation.distributions import Discrete
from estimation.errors import InputError
from estimation.formatting import counted, level_percent, percent, plain, resolved
from estimation.inference.fit import Fit
from estimation.inference.prediction.forecast import observations_field, predict
from estimation.inference.prediction.planning import expected_width, observations_needed


def prediction(bench: Bench) -> Child:
    fit, group, index, pickers = focus(bench)
    usual, when = _usual_amount(bench.settled.groups[group]), bench.option("when")
    amount = bench.option("observations", usual)
    moments = {"after": "After the data", "before": "Prior alone"}
    controls = element(
        ".part.posterior",
        element("h3", "What comes next?"),
        pickers,
        widgets.labelled("Predict", bench.choice("when", "Predict from", moments)),
        bench.number("observations", observations_field(fit.data), suggested=usual),
        widgets.hint(f"In {fit.data.unit[1]}."),
    )
    try:
        table, chart = _forecasts(bench, fit, index, amount, when)
    except InputError as error:
        table, chart = None, widgets.notice(error.message)
    return [
        element(".aside", element(".stack", controls, table), element(".stack", chart)),
        element(".columns", _range(bench, group, index), _more_data(bench, fit, index)),
    ]


def _usual_amount(fit: Fit) -> float:
    if not observations_field(fit.data).whole:
        return float(f"{fit.data.size or 1:.1g}")
    return (
        10 if getattr(fit.data, "statistic_kind", "") == "count" or fit.data.has_categories else 1
    )


def _forecasts(bench: Bench, fit: Fit, index: int, amount: float, when: str) -> tuple[Child, Child]:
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
    return table, widgets.chart(forecast_chart(series, title, bench.canvas, description), 210)


def _range(bench: Bench, group: int, index: int) -> Child:
    posterior, settled = (
        each.groups[group].marginal(index) for each in (bench.analysis, bench.settled)
    )
    if posterior is None:
        return None
    span = padded(extent(settled or posterior), 0.2, posterior.support)
    digits = 1 - math.floor(math.log10(span[1] - span[0] or 1))
    ends = (min(max(end, span[0]), span[1]) for end in (settled or posterior).equal_tailed(0.6))
    suggested = {key: round(end, digits) for key, end in zip(("low", "high"), ends, strict=True)}
    low, high = sorted(bench.option(key, end) for key, end in suggested.items())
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
            [bench.number(key, span=span, suggested=end) for key, end in suggested.items()],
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


def _more_data(bench: Bench, fit: Fit, index: int) -> Child:
    kind, control = bench.canvas.interval, None
    try:
        now = min(expected_width(fit, 0, kind, index), 1e50)
        half = float(f"{now / 2:.2g}")
        width = bench.option("width", half)
        control = bench.number("width", span=(now / 30, now * 1.5), suggested=half)
        interval = f"{level_percent(fit.level)} interval"
        # An answer takes hundreds of fits: too slow for a drag unless they are conjugate.
        if bench.screen.dragging and (not fit.closed_form or bench.screen.dragged != "view.width"):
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
