"""A file's bytes, unpacked; or the name of a format that cannot be read."""

import gzip
import io
import re
import zlib
from pathlib import Path, PurePath

from estimation.errors import InputError, quoted
from estimation.file_limits import MEGABYTE

_GZIP = b"\x1f\x8b"
_WORKBOOK_PARTS = (b"xl/workbook", b"opendocument.spreadsheet")
# Each format: how its files start, and how their names end.
_OTHERS = {
    "an SPSS file": (rb"\$FL[23]", ".sav .zsav .por"),
    "a Stata file": (rb"<stata_dta>|[\x6e-\x73][\x01\x02]\x01\x00", ".dta"),
    "a SAS file": (rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}", ".sas7bdat .xpt"),
    "an R data file": (rb"RD[AXB][23]\n|X\n\x00\x00", ".rds .rda .rdata"),
    "a MATLAB file": (rb"MATLAB \d\.\d MAT", ".mat"),
    "an HDF5 file": (rb"\x89HDF", ".h5 .hdf5"),
    "a Feather file": (rb"ARROW1|FEA1", ".feather .arrow"),
    "a NumPy file": (rb"\x93NUMPY", ".npy .npz"),
    "a Python pickle": (rb"\x80[\x02-\x05][\x95c(\]}]", ".pkl .pickle"),
    "an SQLite database": (rb"SQLite format 3", ".sqlite .db"),
    "a PNG image": (rb"\x89PNG", ".png"),
    "a JPEG image": (rb"\xff\xd8\xff", ".jpg .jpeg"),
    "an image": (rb"GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP|....ftyphei", ".bmp .heic .avif"),
    "a PDF document": (rb"%PDF-", ".pdf"),
    "a Word document": (rb"\{\\rtf", ".doc .docx .odt"),
    "a presentation": (rb"(?!)", ".ppt .pptx .odp .key"),
    "a Numbers spreadsheet": (rb"(?!)", ".numbers"),
    "an HTML or XML page": (rb"(?i)\s*<(?:!doctype|html|\?xml|table|svg)", ""),
    "a JSON file": (rb'\s*(?:\[\s*)?\{\s*"[^"]*"\s*:', ""),
    "an archive other than gzip": (
        rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar",
        "",
    ),
}


def load(source: bytes | Path, name: str, limit: int) -> bytes:
    too_large = f"{quoted(name)} is larger than the limit of {limit / MEGABYTE:g} MB"
    if isinstance(source, Path):
        try:
            if source.stat().st_size > limit:
                raise InputError(f"{too_large}.")
            with source.open("rb") as file:
                source = file.read(limit + 1)  # a pipe states no size
        except OSError as error:
            raise InputError(f"{quoted(name)} cannot be read: {error.strerror}.") from None
    if len(source) > limit:
        raise InputError(f"{too_large}.")
    if source.startswith(_GZIP):
        try:
            source = gzip.GzipFile(fileobj=io.BytesIO(source)).read(limit + 1)
        except (OSError, EOFError, zlib.error):
            raise InputError("This gzip file is damaged or cut short.") from None
        if len(source) > limit:
            raise InputError(f"{too_large} once it is unpacked.")
    if not source:
        raise InputError("The file is empty.")
    _refuse_others(source, name)
    return source


def _refuse_others(data: bytes, name: str) -> None:
    head = data[:2048].removeprefix(b"\xef\xbb\xbf")
    ending = PurePath(name).suffix.lower() if b"\0" in head else ""  # text may be misnamed
    kinds = [kind for kind, (start, _) in _OTHERS.items() if re.match(start, head, re.DOTALL)]
    kinds += [kind for kind, (_, endings) in _OTHERS.items() if ending in endings.split()]
    if data.startswith(b"PK\x03\x04") and not any(part in data for part in _WORKBOOK_PARTS):
        kinds.append("a Word document" if b"word/document" in data else "a ZIP archive")
    if kinds:
        raise InputError(
            f"This is {kinds[0]}, which cannot be read as a table. "
            "Save the data as CSV, Excel or Parquet."
        )
