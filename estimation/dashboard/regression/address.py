"""A regression as an address without its rows: a file's name or an example's, and the settings."""

from dataclasses import replace

import msgspec

from estimation.dashboard.importer.source import Source
from estimation.dashboard.regression.study import FIELDS, Awaited, Settings, Study
from estimation.dashboard.runtime.page import Address
from estimation.errors import InputError
from estimation.regression.examples import EXAMPLES

PARAMETERS = ("file", "layout", "example", "settings")


def write(study: Study) -> Address:
    """Empty if the rows are in no file and no example."""
    if awaited := study.to_restore:
        rows, settings = awaited.source.address, awaited.settings
    elif study.example:
        rows, settings = {"example": study.example}, study.settings
    else:
        return {}
    return rows | {"settings": msgspec.json.encode(settings).decode()}


def read(study: Study, address: Address) -> Study:
    """Raises InputError."""
    if source := Source.at(address):
        return replace(study, awaited=Awaited(source, _settings(address)))
    if (key := address.get("example", "")) in EXAMPLES:
        example = Study.of(EXAMPLES[key].scenario, example=key)
        return example.set_as(_settings(address)) if "settings" in address else example
    return study


def _settings(address: Address) -> Settings:
    try:
        settings = msgspec.json.decode(address.get("settings", ""), type=Settings)
        numbers = {name: FIELDS[name].check(value) for name, value in settings.numbers.items()}
    except (msgspec.DecodeError, KeyError, RecursionError):
        raise InputError("Its settings are damaged or cut short.") from None
    return msgspec.structs.replace(settings, numbers=numbers)
