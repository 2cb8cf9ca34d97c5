"""A preview has an address of its own, so that Back leaves it and a reload knows its file."""

import json

from estimation.dashboard.importer.intake import Choice, Intake
from estimation.dashboard.importer.source import Source
from estimation.dashboard.runtime.page import Address, File
from estimation.errors import InputError
from estimation.models import MODELS
from estimation.scenario.provenance import Provenance
from estimation.tables.provenance import settings_of, source_of
from estimation.tables.selection import Selection

PARAMETERS = _TABLE, _MODEL = "table", "model"
_LONGEST = 2_000


def write(intake: Intake) -> Address:
    source, choice = intake.source, intake.choice
    name = source.file.name[:255]
    text = json.dumps(
        source_of(name, source.layout, choice.selection if choice else Selection()).to_dict()
    )
    if len(text) > _LONGEST:
        return {_TABLE: json.dumps({"file": name})}
    return {_TABLE: text} | ({_MODEL: choice.model.name} if choice else {})


def read(address: Address, *, grouped: bool) -> Intake | None:
    if _TABLE not in address:
        return None
    try:
        source = Provenance.from_dict(json.loads(address[_TABLE][:_LONGEST]))
    except (ValueError, RecursionError):
        raise InputError("Its table is damaged or cut short.") from None
    layout, selection = settings_of(source)
    model = MODELS.get(address.get(_MODEL, ""))
    choice = Choice.of(model, selection) if model else None
    return Intake(Source(File(source.file), layout), grouped, choice=choice)
