"""Density's settings as a link or a saved file. Neither holds a table's rows."""

from contextlib import suppress
from dataclasses import replace
from urllib.parse import unquote

import msgspec

from estimation.dashboard.density.examples import EXAMPLES
from estimation.dashboard.density.methods import METHODS, SLIDERS
from estimation.dashboard.density.state import Desk, Setup
from estimation.dashboard.importer.source import Source
from estimation.dashboard.runtime.page import Address
from estimation.dashboard.widgets.entries import Entry
from estimation.errors import InputError
from estimation.tables.pasted import read_number

PARAMETERS = (
    *("example", "file", "layout", "columns", "axes", "tab", "method", "hide", "classes"),
    *SLIDERS,
)


class _Saved(msgspec.Struct):
    density: Address
    version: int = 1


def as_saved(desk: Desk) -> str:
    return msgspec.json.format(msgspec.json.encode(_Saved(address_of(desk))).decode())


def read_saved(content: bytes) -> Address:
    try:
        return msgspec.json.decode(content, type=_Saved).density
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        raise InputError("It holds no settings for Density.") from None


def address_of(desk: Desk) -> Address:
    setup, source = desk.setup, desk.setup.source
    address = {
        "example": None if source else desk.current,
        **(source.address if source else {}),
        "columns": None if setup.columns is None else _joined(setup.columns),
        "axes": _joined(setup.axes) or None,
        "tab": desk.tab,
        "method": setup.method,
        **{key: f"{entry.value:.15g}" for key, entry in setup.entries.items()},
        "hide": setup.hide,
        "classes": setup.classes,
    }
    return {key: value for key, value in address.items() if isinstance(value, str)}


def opened(desk: Desk, address: Address) -> Desk:
    """Whatever the address lacks or misnames is left at its default."""
    key = address.get("example", "")
    key = key if key in EXAMPLES else next(iter(EXAMPLES))
    setup = Setup(columns=EXAMPLES[key].columns)
    if named := Source.at(address):
        key, setup = f"awaited:{named.file.name}", Setup(named)
        for other, held in desk.setups.items():
            if held.source and held.source.file.name == named.file.name:
                key, setup = other, Setup(replace(named, file=held.source.file), held.size)
    entries = dict(setup.entries)
    for slider in SLIDERS.keys() & address.keys():
        with suppress(InputError):
            entries[slider] = Entry(read_number(address[slider], SLIDERS[slider][0]))
    setup = replace(
        setup,
        columns=_split(address["columns"]) if "columns" in address else setup.columns,
        axes=_split(address.get("axes", "")),
        method=address["method"] if address.get("method") in METHODS else setup.method,
        hide=address.get("hide"),
        classes=address.get("classes"),
        entries=entries,
    )
    return replace(desk.showing(key, setup), tab=address.get("tab", "fits"))


def _joined(names: tuple[str, ...]) -> str:
    return " ".join(name.replace("%", "%25").replace(" ", "%20") for name in names)


def _split(names: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(unquote, filter(None, names.split(" ")))))
