"""One HTML file with a result's inputs, figure, numbers, method and link. It needs no network."""

import html
from string import Template

from plotly.graph_objects import Figure

from estimation.analysis import Analysis
from estimation.charts.standalone import as_plotly
from estimation.distributions import Discrete
from estimation.fields import Number, fields_of
from estimation.formatting import level_percent, plain
from estimation.sharing.code import python_code
from estimation.wording.sentences import sentence
from estimation.wording.sheet import Sheet, Tabular

_PAGE = Template("""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:">
<title>Priorlab report</title>
<style>
  body { max-width: 64rem; margin: 2rem auto; padding: 0 1rem; color: #1b2233; font: 16px/1.45 system-ui, sans-serif; }
  h2 { margin-top: 2rem; border-bottom: 1px solid #d9deea; }
  section { overflow-x: auto; }
  table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
  th, td { padding: 3px 16px 3px 0; border-bottom: 1px solid #d9deea; text-align: left; }
  pre { overflow-x: auto; padding: 1rem; border-radius: 8px; background: #f3f5f9; font-size: 13px; }
  .lead { font-size: 20px; }
</style>
<main>
<h1>Priorlab report</h1>
<p class="lead">$summary</p>
<div role="img" aria-label="$summary">$figure</div>
<h2>Inputs</h2><section>$inputs</section>
<h2>Results</h2><section>$results</section>
<h2>Method</h2><p>$method</p>
<h2>Reproduce it</h2><p>$link</p><pre>$code</pre>
</main>
</html>
""")  # noqa: E501


def report(analysis: Analysis, url: str | None) -> str:
    scenario, fits = analysis.scenario, analysis.groups
    summary = (
        analysis.comparison.verdict
        if analysis.comparison
        else sentence(fits, scenario.display.interval)
    )
    fields = fields_of(scenario.model)
    settings = [
        f"{fields[name].label}: {plain(getattr(fits[0].data, name))}."
        for name in scenario.model.settings
        if isinstance(fields[name], Number)
    ]
    rows = [[fit.name, str(fit.data), str(fit.stated_prior)] for fit in fits]
    inputs = Sheet(scenario.model.title, ["Group", "Data", "Prior"], rows, settings)
    return report_page(
        summary=summary,
        figure=as_plotly(analysis),
        inputs=inputs,
        results=analysis,
        method=_method(analysis),
        url=url,
        code=python_code(scenario, values=False),
    )


def report_page(
    *,
    summary: str,
    figure: Figure,
    inputs: Sheet,
    results: Tabular,
    method: str,
    url: str | None,
    code: str,
) -> str:
    link = (
        f'<a href="{html.escape(url)}">Open this scenario in Priorlab</a>, or run:'
        if url
        else "Run:"
    )
    return _PAGE.substitute(
        summary=html.escape(summary),
        figure=figure.to_html(full_html=False, div_id="figure", config={"displayModeBar": False}),
        inputs=inputs.to_html(),
        results=results._repr_html_(),
        method=html.escape(method),
        link=link,
        code=html.escape(code),
    )


def _method(analysis: Analysis) -> str:
    model = analysis.scenario.model
    ways = {
        "in closed form"
        if fit.closed_form or isinstance(fit.prior, Discrete)
        else "by deterministic numerical integration where it has no closed form"
        for fit in analysis.groups
    }
    text = (
        f"The posterior is the prior times the {model.name} likelihood, found "
        f"{' or '.join(sorted(ways))}. Nothing is sampled. The MLE maximises the likelihood and "
        f"the MAP the posterior. Intervals are at {level_percent(analysis.scenario.level)}: the "
        "HDI is the region of highest posterior density, the equal-tailed interval leaves the same "
        f"probability on each side, and the confidence interval ({model.confidence_method}) uses "
        "the data alone."
    )
    if analysis.comparison:
        text += (
            " The probability of being best and the expected loss are integrals over the groups' "
            "posteriors, taken as independent."
        )
    return text
