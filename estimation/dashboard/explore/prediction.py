"""Looking ahead: new data, the chance of a range, and how much more data it would take."""

import math

from estimation.charts.forecasts import forecast_chart
from estimation.charts.frames import padded
from estimation.charts.parts import LIKELIHOOD, OTHER, POSTERIOR, PRIOR
from estimation.dashboard import widgets
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.explore.focus import focus
from estimation.dashboard.runtime.elements import Child, element
from estimation.distributions.base import Univariate
from estimation.errors import InputError
from estimation.fields import Number
from estimation.formatting import counted, level_percent, percent, plain, rounded
from estimation.inference.fit import Fit
from estimation.inference.prediction.forecast import observations_field, predict, usual_amount
from estimation.inference.prediction.planning import expected_width, observations_needed
from estimation.inference.questions.answers import is_count
from estimation.numerics import Interval
from estimation.scenario import asking
from estimation.wording import questions as words
from estimation.wording.hypotheses import on_each_side


def prediction(bench: Bench) -> Child:
    fit, group, index, pickers = focus(bench)
    usual = usual_amount(bench.settled.groups[group].data)
    moments = {"after": "After the data", "before": "Prior alone"}
    controls = element(
        ".part.posterior",
        element("h3", "What comes next?"),
        pickers,
        widgets.labelled("Predict", bench.choice("when", "Predict from", moments)),
        bench.number("observations", observations_field(fit.data), suggested=usual),
        widgets.hint(f"In {fit.data.unit[1]}."),
    )
    amount, when = bench.option("observations", usual), bench.option("when")
    try:
        table, chart, future = _forecasts(bench, fit, index, amount, when)
    except InputError as error:
        table, chart, future = None, widgets.notice(error.message), None
    drawn, pooled = bench.option("drawn"), bench.scenario.pooling == "partial"
    return [
        widgets.notice(words.draws_left_out(drawn)) if drawn else None,
        element(".aside", element(".stack", controls, table), element(".stack", chart)),
        element(".columns", future, None if pooled else _more_data(bench, fit, index)),
        _about_parameter(bench, fit, index),
    ]


def _forecasts(
    bench: Bench, fit: Fit, index: int, amount: float, when: str
) -> tuple[Child, Child, Child]:
    found = predict(fit, amount, index)
    if when == "before":
        wanted = {"Prior predictive": (found.prior, PRIOR._replace(width=3))}
    else:
        wanted = {
            "Posterior predictive": (found.posterior, POSTERIOR),
            "Plug-in MLE": (found.mle, LIKELIHOOD),
            "Plug-in MAP": (found.map, OTHER),
        }
    if next(iter(wanted.values()))[0] is None:
        raise InputError(words.no_prediction(when))
    series = {
        name: (each, each.equal_tailed(fit.level), style)
        for name, (each, style) in wanted.items()
        if each
    }
    if not all(math.isfinite(high - low) and high < 1e100 for _, (low, high), _ in series.values()):
        raise InputError(words.TOO_SPREAD_OUT)
    main, span, _ = next(iter(series.values()))
    rows = [
        [widgets.explained(name), words.show_future(ends, is_count(main))]
        for name, (_, ends, _) in series.items()
    ]
    title = words.future(found.statistic, amount, fit.data.unit)
    description = words.predicted(title, words.show_future(span, is_count(main)), fit.level, when)
    table = widgets.table("Predictions", ["", f"{level_percent(fit.level)} of the time"], rows)
    if bench.screen.dragging and not bench.screen.dragged.startswith("view."):
        span = _settled_span(bench, index, amount, when) or span
    ends, future = _future(bench, main, span)
    chart = forecast_chart(series, title, bench.canvas, description, ends)
    return table, widgets.chart(chart, 210), future


def _settled_span(bench: Bench, index: int, amount: float, when: str) -> Interval | None:
    """Where the forecast lay before a drag changed the fit, to keep the range's sliders still."""
    group, level = focus(bench).group, bench.scenario.level

    def span() -> Interval | None:
        found = predict(bench.settled.groups[group], amount, index)
        forecast = found.prior if when == "before" else found.posterior
        return forecast.equal_tailed(level) if forecast else None

    key = bench.screen.settled.scenario, group, index, amount, when, level
    return bench.screen.memo("forecast span", key, span)


def _future(bench: Bench, forecast: Univariate, span: Interval) -> tuple[Interval, Child]:
    """The chance of a range of the new data. An empty box leaves that end open."""
    whole, (floor, ceiling) = is_count(forecast), forecast.support
    low, high = padded((span[0], span[1] + 2 * whole), 0.5, (floor, ceiling))
    start = 0.3 * span[0] + 0.7 * span[1]
    start = math.ceil(start) if whole else rounded(start, 10 * (high - low))
    unasked = asking.future_of(bench.scenario.questions) is None
    controls, asked = bench.suggesting(**({"future_low": start} if unasked else {}))
    ends = asking.future_of(asked)
    assert ends
    field = Number("", low=max(floor, -1e50), high=min(ceiling, 1e50), whole=whole)
    sliders = [
        controls.number(key, field, label=label, span=(low, high), open_at=end)
        for key, label, end in (("future_low", "At least", low), ("future_high", "At most", high))
    ]
    below, between, above = forecast.split(*ends)
    is_sure, is_ruled_out = (
        ends[0] <= floor and ends[1] >= ceiling,
        ends[0] > ceiling or ends[1] < floor,
    )
    shown = "100%" if is_sure else "0%" if is_ruled_out else percent(between)
    return ends, element(
        ".stack.posterior",
        element("h3", "How probable is a range of outcomes?"),
        element(".part", sliders),
        widgets.cards(
            widgets.card("Less", percent(below), None, "below", "below")
            if ends[0] > floor
            else None,
            widgets.card(
                words.future_range(ends).capitalize(),
                shown,
                None,
                "posterior",
                "between",
            ),
            widgets.card("More", percent(above), None, "above", "above")
            if ends[1] < ceiling
            else None,
        ),
    )


def _about_parameter(bench: Bench, fit: Fit, index: int) -> Child:
    """A range of the parameter itself is a hypothesis, which links also open on this tab."""
    asked = bench.scenario.questions
    if asked.hypothesis or (asked.low, asked.high) == (None, None):
        return None

    def answer() -> Child:
        found = asking.tested(fit, asked, index)
        return widgets.hint(words.about_parameter(found.claim, on_each_side(found.sides)))

    return widgets.or_reason(answer)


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
