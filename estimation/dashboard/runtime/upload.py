"""The controls that take in a file or pasted cells. The protocol delivers a file to the page."""

import codecs
from dataclasses import replace

from estimation.dashboard.runtime.effects import AskForFile, Chrome, Upload
from estimation.dashboard.runtime.elements import Action, Element, button, element
from estimation.file_limits import BROWSER_LIMIT, MEGABYTE

_MOST = f"{BROWSER_LIMIT // MEGABYTE} MB"


def file_picker(name: str, style: str = "unseen") -> Element:
    return element(f"input.{style}", type="file", name=name, data_limit=BROWSER_LIMIT)


def uploaded(name: str, content: bytes) -> Upload:
    # Some editors put this mark before a saved file. In a table it tells the encoding.
    is_saved = content[:100].removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{")
    return Upload(name, content.removeprefix(codecs.BOM_UTF8) if is_saved else content)


def too_large(name: str, size: int) -> AskForFile:
    return AskForFile(
        f"{name} is too large ({size / MEGABYTE:,.1f} MB). A file can be at most {_MOST} here. "
        "The command line takes larger ones."
    )


def file_dialog(chrome: Chrome, asking: AskForFile) -> Element:
    def read(cells: str) -> Upload | AskForFile:
        return Upload("Pasted cells", cells) if cells.strip() else AskForFile("The box is empty.")

    target = element(
        "label.drop",
        element("strong", "Choose a file, or drop it here"),
        element("span.hint", f"CSV, TSV, plain text, Excel or Parquet, up to {_MOST}"),
        file_picker("file", "covering"),
    )
    paste = element(
        "button.primary",
        "Read these cells",
        type="button",
        name=Action("file:paste", read),
        data_text_of="pasted",
    )
    cancel = button(
        "file:cancel", "Cancel", lambda: replace(chrome, asking=None), data_dismiss=True
    )
    content = element(
        ".menu.stack",
        element("h2.heading", "Open a table"),
        element("p.problem", asking.problem, role="alert") if asking.problem else None,
        target,
        element("label", "Or paste cells from a spreadsheet", for_="pasted"),
        element("textarea", id="pasted", spellcheck="false"),
        element(".row", paste, cancel),
        element(
            "p.hint",
            "Your data stay in this tab's memory on the server. Nothing is written to disk.",
        ),
    )
    return element("dialog", content, aria_label="Open a table")
