"""The ways to take a result elsewhere."""

from collections.abc import Callable
from dataclasses import replace

from estimation import links
from estimation.analysis import analyze
from estimation.dashboard import widgets
from estimation.dashboard.editor.work import Work
from estimation.dashboard.runtime.elements import Child
from estimation.dashboard.widgets.toolbar import ways_to_share
from estimation.scenario import Scenario
from estimation.sharing.code import leaves_out_rows, python_code

_ROWS_LEFT_OUT = (
    "Your rows stay private: the link and the code hold their summaries. Save keeps them."
)


def share_menu(work: Work, shown: Callable[[], Scenario], page_url: str) -> Child:
    if work.problem:
        return widgets.hint("Correct the marked field before you share this.")
    scenario, private = _without_hidden_margin(shown()), work.private
    analysis = work.analysis if scenario == work.scenario else analyze(scenario)
    url = f"{page_url}?{links.PARAMETER}={work.link}" if work.link else None

    # These load Plotly's figure classes and the table writer, which most visits never need.
    def report() -> str:
        from estimation.sharing.report import report

        return report(analysis, url, private=private)

    def spreadsheet(kind: str) -> str:
        from estimation.sharing import spreadsheets

        return (spreadsheets.numbers if kind == "numbers" else spreadsheets.curves)(analysis)

    remark = _ROWS_LEFT_OUT * leaves_out_rows(analysis, private=private)
    return ways_to_share(url, remark, spreadsheet, report, python_code(analysis, private=private))


def _without_hidden_margin(scenario: Scenario) -> Scenario:
    """The pair's tab shows one margin, and keeps the other only for when its measure is back."""
    asked = scenario.questions
    if scenario.display.tab != "pair":
        return scenario
    if asked.measure == "difference":
        return replace(scenario, questions=replace(asked, lift_margin=None))
    return replace(scenario, questions=replace(asked, margin=None))
