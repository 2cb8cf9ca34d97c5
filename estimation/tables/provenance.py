"""How a table was read, to and from the `source` that a scenario keeps."""

from dataclasses import asdict, fields

import msgspec

from estimation.errors import InputError
from estimation.scenario.provenance import Provenance
from estimation.tables.layout import Layout
from estimation.tables.selection import Selection


def source_of(file: str, layout: Layout, selection: Selection) -> Provenance:
    automatic = asdict(Layout())
    chosen = {key: value for key, value in asdict(layout).items() if value != automatic[key]}
    columns = {role: name for role, name in selection.columns.items() if name is not None}
    file = file.encode(errors="replace").decode()  # a file's name need not be valid text
    return Provenance.from_dict(
        asdict(selection) | {"file": file, "layout": chosen, "columns": columns}
    )


def settings_of(source: Provenance) -> tuple[Layout, Selection]:
    try:
        layout = msgspec.convert(source.layout, Layout)
    except msgspec.ValidationError as error:
        raise InputError(f"The saved layout cannot be used: {error}.") from None
    return layout, Selection(
        **{each.name: getattr(source, each.name) for each in fields(Selection)}
    )
