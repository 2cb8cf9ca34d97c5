"""A regression on a file, as an address: the file's name and every setting, but no rows."""

import msgspec

from estimation.dashboard.importer.source import Source
from estimation.dashboard.regression.study import FIELDS, Awaited, Settings
from estimation.dashboard.runtime.page import Address
from estimation.errors import InputError

SETTINGS = "settings"


def write(awaited: Awaited) -> Address:
    return awaited.source.address | {SETTINGS: msgspec.json.encode(awaited.settings).decode()}


def read(address: Address) -> Awaited | None:
    """Raises InputError."""
    if (source := Source.at(address)) is None:
        return None
    try:
        settings = msgspec.json.decode(address.get(SETTINGS, ""), type=Settings)
        numbers = {name: FIELDS[name].check(value) for name, value in settings.numbers.items()}
    except (msgspec.DecodeError, KeyError):
        raise InputError("Its settings are damaged or cut short.") from None
    return Awaited(source, msgspec.structs.replace(settings, numbers=numbers))
