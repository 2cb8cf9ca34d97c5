"""A long sheet as several short workbooks. Calamine takes 70 bytes a cell for all that it opens."""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping

from python_calamine import CalamineWorkbook

from estimation.tables.archive import pieces

SLICE = 2**22  # bytes of XML
_ONE_CELL = b'<worksheet><sheetData><row><c r="A1"><v>%d</v></c></row></sheetData></worksheet>'


def slices(data: bytes, name: str) -> Iterator[bytes]:
    """Workbooks whose sheets called `name` hold that sheet's rows between them."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        sheets = [part for part in parts if re.search(r"worksheets/[^/]+\.xml$", part.filename)]
        if all(part.file_size <= SLICE for part in sheets):
            yield data
            return
        common = {
            part.filename: archive.read(part)
            for part in parts
            if re.search(r"(?:workbook\.xml|\.rels|styles\.xml|sharedStrings\.xml)$", part.filename)
        }
        # With each sheet holding its own number, Calamine tells which part has this name.
        numbered = {part.filename: _ONE_CELL % place for place, part in enumerate(sheets)}
        book = CalamineWorkbook.from_filelike(io.BytesIO(_packed(common | numbered)))
        part = sheets[
            int(float(str(book.get_sheet_by_name(name, load_merged_cells=False).to_python()[0][0])))
        ]
        del book
        # Shared text is parsed anew for each slice, so a slice is never the smaller of the two.
        size = max(SLICE, sum(map(len, common.values())))
        with archive.open(part) as file:
            start = re.match(rb"(?s).*?<(\w+:|)sheetData>", file.read(SLICE))
        head, prefix = (start[0], start[1]) if start else (b"", b"")
        for place, xml in enumerate(pieces(archive, part, b"</%brow>" % prefix, size)):
            sheet = b"%b%b</%bsheetData>" % (head if place else b"", xml, prefix)
            yield _packed(common | {part.filename: sheet})


def _packed(parts: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return output.getvalue()
