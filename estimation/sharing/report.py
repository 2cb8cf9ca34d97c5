"""One HTML file: the question, the verdict, and all that they rest on. It needs no network."""

import html
from collections.abc import Sequence
from string import Template

from plotly.graph_objects import Figure

from estimation.analysis import Analysis, PooledAnalysis
from estimation.charts.standalone import untitled
from estimation.distributions import Discrete
from estimation.formatting import level_percent
from estimation.scenario.heading import Heading, heading_of
from estimation.sharing.code import leaves_out_rows, python_code
from estimation.sharing.inputs import input_sheets
from estimation.wording.sheet import Sheet

_MOST_LINES = 60  # longer code is folded away
_ROWS_LEFT_OUT = (
    "The single rows stay private. The link and the code hold their summaries, which give the "
    "same estimates. Only rows that the model check names are shown."
)
# The text is as wide as it is on paper, so that the figure prints as it was drawn.
_PAGE = Template("""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:">
<title>$question</title>
<style>
  @page { margin: 14mm; }
  body { max-width: 680px; margin: 2rem auto; padding: 0 1rem; color: #1b2233; font: 14px/1.45 system-ui, sans-serif; overflow-wrap: break-word; }
  h1 { margin: 0; font-size: 26px; line-height: 1.2; }
  h2 { margin: 1.6em 0 0.5em; border-bottom: 1px solid #d9deea; font-size: 19px; }
  h3 { margin: 1.2em 0 0.3em; font-size: 15px; }
  h2, h3 { break-after: avoid; }
  p { margin: 0.5em 0; }
  section { overflow-x: auto; }
  table { border-collapse: collapse; font-size: 12px; font-variant-numeric: tabular-nums; }
  table:has(th:nth-child(8)) { font-size: 10px; break-inside: auto; }
  th, td { padding: 3px 12px 3px 0; border-bottom: 1px solid #d9deea; text-align: left; }
  tr, table, details, .warning, [role=img] { break-inside: avoid; }
  pre { padding: 0.8rem; border-radius: 8px; background: #f3f5f9; font-size: 10.5px; white-space: pre-wrap; }
  .story { color: #555d70; }
  .verdict { font-size: 17px; }
  .warning { padding: 0.3em 0.8em; border-left: 4px solid #d96d00; background: #fdf3e9; }
  @media print { body { margin: 0; padding: 0; } section { overflow: visible; } details:not([open]) { display: none; } }
</style>
<main>
<h1>$question</h1>
<p class="story">$story</p>
<p class="verdict">$verdict</p>
$warnings
<div role="img" aria-label="$verdict">$figure</div>
<h2>Results</h2>$results
<h2>Inputs</h2>$inputs
<h2>Method</h2><p>$method</p>
<h2>Reproduce it</h2><p>$link $remark</p>
<details $opened><summary>Python code</summary><pre>$code</pre></details>
</main>
</html>
""")  # noqa: E501


def report(analysis: Analysis, url: str | None, *, private: bool = False) -> str:
    return report_page(
        heading=heading_of(analysis.scenario),
        sheets=analysis.sheets(),
        figure=untitled(analysis),
        inputs=input_sheets(analysis.scenario),
        method=_method(analysis),
        url=url,
        remark=_ROWS_LEFT_OUT * leaves_out_rows(analysis, private=private),
        code=python_code(analysis, private=private),
    )


def report_page(
    *,
    heading: Heading,
    sheets: Sequence[Sheet],
    figure: Figure,
    inputs: Sequence[Sheet],
    method: str,
    url: str | None,
    remark: str,
    code: str,
) -> str:
    """The first of the `sheets` holds the verdict, and then any warnings."""
    opening, *results = sheets
    verdict, *warnings = (note for note in opening.notes if note != heading.story)
    texts = heading._asdict() | {"verdict": verdict, "method": method, "remark": remark}
    return _PAGE.substitute(
        {name: html.escape(text) for name, text in texts.items()},
        warnings="".join(f'<p class="warning">{html.escape(each)}</p>' for each in warnings),
        figure=figure.to_html(full_html=False, div_id="figure", config={"displayModeBar": False}),
        results=_sections(results),
        inputs=_sections(inputs),
        link=f'<a href="{html.escape(url)}">Open this in Priorlab</a>.' if url else "",
        opened="open" * (code.count("\n") <= _MOST_LINES),
        code=html.escape(code),
    )


def _sections(sheets: Sequence[Sheet]) -> str:
    return "".join(f"<section>{sheet.to_html()}</section>" for sheet in sheets)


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
        f"{' or '.join(sorted(ways))}, with no sampling. The MLE maximises the likelihood and "
        f"the MAP the posterior. Intervals are at {level_percent(analysis.scenario.level)}: the "
        "HDI is the region of highest posterior density, the equal-tailed interval leaves the same "
        f"probability on each side, and the confidence interval ({model.confidence_method}) uses "
        "the data alone."
    )
    if analysis.comparison:
        text += (
            " The probability of being best and the expected loss are integrals over the groups' "
            + (
                "joint posterior, in which they depend on each other through their population."
                if isinstance(analysis, PooledAnalysis)
                else "posteriors, taken as independent."
            )
        )
    return text
