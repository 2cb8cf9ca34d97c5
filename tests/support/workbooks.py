"""Small Excel workbooks, written by hand."""

import io
import zipfile
from pathlib import Path

SAMPLE = Path(__file__).parents[1] / "data" / "tables" / "title.xlsx"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def cell(place, value):
    if isinstance(value, tuple):
        return f'<c r="{place}" t="{value[0]}"><v>{value[1]}</v></c>'
    if isinstance(value, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
    return cell(place, ("b", int(value)) if isinstance(value, bool) else ("n", value))


def workbook(shared="", **sheets):
    """Each sheet maps places such as B3 to values, row by row."""
    output = io.BytesIO()
    with zipfile.ZipFile(SAMPLE) as sample, zipfile.ZipFile(output, "w", 8) as book:
        book.writestr("_rels/.rels", sample.read("_rels/.rels"))
        book.writestr("xl/sharedStrings.xml", f"<sst><si><t>{shared}</t></si></sst>")
        names = links = ""
        for number, (name, cells) in enumerate(sheets.items(), 1):
            part = f"worksheets/sheet{number}.xml"
            names += f'<sheet name="{name}" sheetId="{number}" r:id="r{number}"/>'
            links += f'<Relationship Id="r{number}" Type="{RELATIONS}/worksheet" Target="{part}"/>'
            rows = "".join(f"<row>{cell(*each)}</row>" for each in cells.items())
            book.writestr(f"xl/{part}", f"<worksheet><sheetData>{rows}</sheetData></worksheet>")
        listing = f'<workbook xmlns:r="{RELATIONS}"><sheets>{names}</sheets></workbook>'
        book.writestr("xl/workbook.xml", listing)
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
    return output.getvalue()
