"""The ways to take a result elsewhere."""

from estimation import links
from estimation.dashboard import widgets
from estimation.dashboard.editor.work import Work
from estimation.dashboard.runtime.elements import Child
from estimation.dashboard.widgets.toolbar import ways_to_share
from estimation.sharing.code import python_code


def share_menu(work: Work, page_url: str) -> Child:
    if work.problem:
        return widgets.hint("Mend the marked field first, or what you share would leave it out.")
    analysis, private = work.analysis, work.private
    url = f"{page_url}?{links.PARAMETER}={work.link}" if work.link else None

    # These load Plotly's figure classes and the table writer, which most visits never need.
    def report() -> str:
        from estimation.sharing.report import report

        return report(analysis, url)

    def spreadsheet(kind: str) -> str:
        from estimation.sharing import spreadsheets

        return (spreadsheets.numbers if kind == "numbers" else spreadsheets.curves)(analysis)

    return ways_to_share(
        url,
        "The link holds summaries of your file, not its rows." * private,
        spreadsheet,
        report,
        python_code(analysis.scenario, values=not private),
    )
