"""A file's cells as text, held compactly. Rows may differ in length."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from estimation.errors import InputError
from estimation.file_limits import BROWSER_CELLS, BROWSER_LIMIT, BROWSER_ROWS, MEGABYTE

MAX_COLUMNS = 2_000
BLOCK = 250_000  # cells
_BATCH = 250  # rows: so few that they are freed before the garbage collector looks at them

Texts: TypeAlias = Any  # an Arrow array of strings
Block: TypeAlias = Any  # an Arrow array of rows, each a list of strings
Mask: TypeAlias = NDArray[np.bool_]
Places: TypeAlias = NDArray[np.integer[Any]]


class Grid:
    """Rows and columns are counted from 0. Cells have no spaces around them."""

    def __init__(self, blocks: Iterable[Block], limit: int) -> None:
        self._blocks: list[Block] = []
        self._starts = [0]
        filled, lengths = [np.zeros(0, np.int16)], [np.zeros(0, np.int16)]
        self.occupied = np.zeros(MAX_COLUMNS, bool)  # whether each column holds anything
        count = size = 0
        for block in blocks:
            offsets = block.offsets.to_numpy()
            length = np.diff(offsets)
            count += int(np.maximum(length, 1).sum())
            size += block.values.nbytes - 4 * len(block.values)
            check_size(self._starts[-1] + len(block), length.max(), count, limit, size)
            cells = pc.utf8_trim_whitespace(block.values)
            present = pc.binary_length(cells).to_numpy() > 0
            self.occupied[(np.arange(len(cells)) - np.repeat(offsets[:-1], length))[present]] = True
            filled.append(np.diff(np.append(0, present.cumsum())[offsets]).astype(np.int16))
            lengths.append(length.astype(np.int16))
            self._blocks.append(pa.ListArray.from_arrays(block.offsets, cells))
            self._starts.append(self._starts[-1] + len(block))
        self.filled = np.concatenate(filled)  # how many cells of each row hold anything
        self.lengths = np.concatenate(lengths)

    def __len__(self) -> int:
        return len(self.filled)

    def row(self, index: int) -> list[str]:
        block = bisect_right(self._starts, index) - 1
        cells: list[str] = self._blocks[block][int(index) - self._starts[block]].as_py()
        return cells

    def column(self, index: int, rows: Places) -> Texts:
        """One cell from each of `rows`, which are in order. Past a row's end it is empty."""
        cuts = np.searchsorted(rows, np.array(self._starts, rows.dtype))
        pieces = []
        for number in np.flatnonzero(np.diff(cuts)):
            block, part = self._blocks[number], rows[cuts[number] : cuts[number + 1]]
            places = block.offsets.to_numpy()[part - self._starts[number]] + index
            short = self.lengths[part] <= index
            cells = block.values.take(pa.array(places, mask=short if short.any() else None))
            pieces.append(cells.fill_null(""))
        return pa.concat_arrays(pieces) if pieces else pa.array([], pa.string())


def check_size(rows: int, columns: int, cells: int, limit: int, text: int = 0) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"A table can have at most {MAX_COLUMNS:,} columns.")
    advice = "Keep only the rows and columns that you need."
    scale = max(1, limit // BROWSER_LIMIT)
    if rows > scale * BROWSER_ROWS or cells > scale * BROWSER_CELLS:
        size = f"{scale * BROWSER_CELLS:,} cells and {scale * BROWSER_ROWS:,} rows"
        raise InputError(f"A table can have at most {size}. {advice}")
    if text > (most := 3 * scale * BROWSER_LIMIT):
        raise InputError(f"A table can hold at most {most / MEGABYTE:,.0f} MB of text. {advice}")


def batched(rows: Iterable[list[str]]) -> Iterator[Block]:
    """Rows of Python strings as blocks, with few of the strings alive at once."""
    rows = iter(rows)
    while True:
        texts, lengths, count = list[str](), list[int](), 0
        while count < BLOCK and (batch := list(islice(rows, _BATCH))):
            # One string for many cells is far quicker to hand over than a string for each.
            texts.append("\0".join(chain(chain.from_iterable(batch), [""])))
            lengths += map(len, batch)
            count += sum(lengths[-len(batch) :]) + len(batch)
        if not count:
            return
        text = "".join(texts).encode(errors="replace")
        ends = np.flatnonzero(np.frombuffer(text, np.uint8) == 0)
        if len(ends) != count - len(lengths):
            raise InputError("The file is not text: it has NUL bytes in it.")
        offsets = np.append(0, ends - np.arange(len(ends))).astype(np.int32)
        buffers = map(pa.py_buffer, (offsets, text.replace(b"\0", b"")))
        cells = pa.StringArray.from_buffers(len(ends), *buffers)
        yield pa.ListArray.from_arrays(np.cumsum([0, *lengths], dtype=np.int32), cells)
