"""A page's link as a QR code, for a class to open on their phones."""

import re
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode, urlsplit

from estimation.dashboard.runtime.elements import Child, button, element
from estimation.dashboard.runtime.page import Address, Screen

_LONGEST = 2900  # about all that the largest code holds
_QUIET = 4  # the blank border that readers need, in modules


def qr_code(address: Address, screen: Screen[Any]) -> Child:
    """Only in Present. A click makes it large."""
    if not (chrome := screen.chrome).presenting:
        return None
    url = f"{screen.url}?{urlencode(address)}"
    if not address or len(url) > _LONGEST:
        return element("section.qr", element("p", "This is too large for a QR code."))
    large = chrome.menu == "qr"
    caption = "Scan to open this on a phone."
    if urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1"):
        caption = (
            "Phones cannot reach this address. Start Priorlab with --host 0.0.0.0, and open it by "
            "this computer's address on the network."
        )
    return element(
        "section.qr.large" if large else "section.qr",
        button(
            "qr",
            screen.memo("qr", url, lambda: _picture(url)),
            lambda: replace(chrome, menu="" if large else "qr"),
            aria_label="QR code of the link",
            aria_expanded=str(large).lower(),
            data_dismiss=large,
        ),
        element("p", caption),
    )


def _picture(url: str) -> Child:
    import segno  # most visits never present

    rows = segno.make_qr(url, error="l", mask=2).matrix  # trying all masks is eight times slower
    runs = (
        f"M{run.start()} {y}h{len(run[0])}v1h-{len(run[0])}z"
        for y, row in enumerate(rows)
        for run in re.finditer(b"\1+", bytes(row))
    )
    size = len(rows) + 2 * _QUIET
    box = f"{-_QUIET} {-_QUIET} {size} {size}"
    return element(
        "svg", element("path", d="".join(runs)), viewBox=box, shape_rendering="crispEdges"
    )
