"""The tools that pages share: Open, Save and a menu."""

from collections.abc import Callable
from dataclasses import replace

from estimation.dashboard import widgets
from estimation.dashboard.runtime.effects import Chrome, Download
from estimation.dashboard.runtime.elements import Child, Element, button, element
from estimation.dashboard.runtime.upload import file_picker


def file_tools(
    save: Callable[[], object], share: Callable[[], Child], chrome: Chrome, first: Child = None
) -> Element:
    """Open, Save and Share. An opened file reaches the page's `take`."""
    picker = file_picker("scenario:open")
    return element(
        ".row.backstage",
        first,
        element("label.button", "Open", picker, title="Open a saved file, or a table of data"),
        button("scenario:save", "Save", save, title="Save as a .json file"),
        menu("share", "Share", chrome, share),
    )


def menu(key: str, title: str, chrome: Chrome, content: Callable[[], Child]) -> Child:
    """A button, and while it is pressed what drops down from it."""
    opened = chrome.menu == key
    toggle = button(
        key,
        title,
        lambda: replace(chrome, menu="" if opened else key),
        aria_pressed=str(opened).lower(),
        data_dismiss=opened,
    )
    return [
        toggle,
        element(".menu.stack", content(), role="group", aria_label=title) if opened else None,
    ]


def ways_to_share(
    url: str | None,
    remark: str,
    spreadsheet: Callable[[str], str],
    report: Callable[[], str],
    code: str,
) -> Child:
    """The Share menu. `spreadsheet` writes the CSV of the "numbers" or of the "curves"."""

    def line(label: str, *buttons: Child) -> Element:
        return widgets.labelled(label, element(".row.wide", buttons))

    def csv(kind: str, label: str) -> Element:
        return button(
            f"share:{kind}",
            label,
            lambda: Download.spreadsheet(f"priorlab-{kind}", spreadsheet(kind)),
        )

    images = [
        element("button", kind.upper(), type="button", name=f"share:{kind}", data_image=kind)
        for kind in ("png", "svg")
    ]
    page = button(
        "share:report",
        "HTML, opens offline",
        lambda: Download("priorlab-report.html", "text/html", report()),
    )
    script = button(
        "share:script", "Download", lambda: Download("priorlab_result.py", "text/x-python", code)
    )
    return [
        link_to_copy(url) if url else widgets.hint("Too large for a link: use Save."),
        widgets.hint(remark) if remark else None,
        line("Figure", images),
        widgets.hint("To save any other chart, point at it or tap it."),
        line("CSV", csv("numbers", "Numbers"), csv("curves", "Curves")),
        line("Report", page),
        line("Python", copy_button("share:code", "Copy code", code), script),
    ]


def link_to_copy(url: str) -> Element:
    address = element(
        "input", type="text", value=url, readonly=True, aria_label="Link", name="share:address"
    )
    return element(".spread", address, copy_button("share:link", "Copy link", url))


def copy_button(name: str, label: str, text: str) -> Element:
    return element("button", label, type="button", name=name, data_copy=text)
