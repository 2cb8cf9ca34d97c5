"""The ways to take a result elsewhere."""

from estimation import links
from estimation.dashboard import widgets
from estimation.dashboard.editor.work import Work
from estimation.dashboard.runtime.effects import Download
from estimation.dashboard.runtime.elements import Child, Element, element
from estimation.dashboard.widgets.toolbar import copy_button, link_to_copy
from estimation.sharing.code import python_code


def share_menu(work: Work, page_url: str) -> Child:
    if work.problem:
        return widgets.hint("Mend the marked field first, or what you share would leave it out.")
    analysis, private = work.analysis, work.private
    url = f"{page_url}?{links.PARAMETER}={work.link}" if work.link else None

    # These load Plotly's figure classes and the table writer, which most visits never need.
    def report() -> Download:
        from estimation.sharing.report import report

        return Download("priorlab-report.html", "text/html", report(analysis, url))

    def spreadsheet(kind: str) -> Download:
        from estimation.sharing import spreadsheets

        write = spreadsheets.numbers if kind == "numbers" else spreadsheets.curves
        return Download.spreadsheet(f"priorlab-{kind}", write(analysis))

    code = python_code(analysis.scenario, values=not private)
    return [
        link_to_copy(url) if url else widgets.hint("Too large for a link: use Save."),
        widgets.hint("The link holds summaries of your file, not its rows.") if private else None,
        _line(
            "Figure",
            *(
                element(
                    "button", kind.upper(), type="button", name=f"share:{kind}", data_image=kind
                )
                for kind in ("png", "svg")
            ),
        ),
        _line(
            "CSV",
            widgets.button("share:numbers", "Numbers", lambda: spreadsheet("numbers")),
            widgets.button("share:curves", "Curves", lambda: spreadsheet("curves")),
        ),
        _line("Report", widgets.button("share:report", "HTML, opens offline", report)),
        _line(
            "Python",
            copy_button("share:code", "Copy code", code),
            widgets.button(
                "share:script",
                "Download",
                lambda: Download("priorlab_result.py", "text/x-python", code),
            ),
        ),
    ]


def _line(label: str, *buttons: Element) -> Element:
    return widgets.labelled(label, element(".row.wide", buttons))
