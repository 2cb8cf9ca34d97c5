"""The ways to take a result elsewhere."""

from estimation.analysis import Analysis
from estimation.dashboard import widgets
from estimation.dashboard.runtime.elements import Download, Element, element
from estimation.sharing.code import python_code


def share_menu(analysis: Analysis, url: str | None, private: bool) -> Element:
    """`url` is None if the scenario is too large for a link."""

    # These load Plotly's figure classes and the table writer, which most visits never need.
    def report() -> Download:
        from estimation.sharing.report import report

        return Download("priorlab-report.html", "text/html", report(analysis, url))

    def spreadsheet(kind: str) -> Download:
        from estimation.sharing import spreadsheets

        write = spreadsheets.numbers if kind == "numbers" else spreadsheets.curves
        return Download.spreadsheet(f"priorlab-{kind}", write(analysis))

    code = python_code(analysis.scenario, values=not private)
    link = [
        element(
            "input", type="text", value=url, readonly=True, aria_label="Link", name="share:address"
        ),
        _copy("share:link", "Copy link", url or ""),
    ]
    return element(
        ".menu.stack",
        element(".spread", link) if url else widgets.hint("Too large for a link: use Save."),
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
            _copy("share:code", "Copy code", code),
            widgets.button(
                "share:script",
                "Download",
                lambda: Download("priorlab_result.py", "text/x-python", code),
            ),
        ),
        role="group",
        aria_label="Share",
    )


def _line(label: str, *buttons: Element) -> Element:
    return widgets.labelled(label, element(".row.wide", buttons))


def _copy(name: str, label: str, text: str) -> Element:
    return element("button", label, type="button", name=name, data_copy=text)
