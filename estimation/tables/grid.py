"""A file's cells as text, held compactly. Rows may differ in length."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]
from numpy.typing import NDArray

from estimation.errors import InputError

MAX_COLUMNS = 2_000
_BATCH = 500  # rows: so few that they are freed before the garbage collector looks at them
_BLOCK = 100  # batches

Texts: TypeAlias = Any  # an Arrow array of strings
Mask: TypeAlias = NDArray[np.bool_]
Places: TypeAlias = NDArray[np.integer[Any]]


class Grid:
    """Rows and columns are counted from 0. Cells have no spaces around them."""

    def __init__(self, rows: Iterable[list[str]]) -> None:
        self._blocks = []
        filled, lengths = [np.zeros(0, np.int16)], [np.zeros(0, np.int16)]
        self.occupied = np.zeros(MAX_COLUMNS, bool)  # whether each column holds anything
        for block in _blocks(iter(rows)):
            offsets = block.offsets.to_numpy()
            length = np.diff(offsets)
            if length.max() > MAX_COLUMNS:
                raise InputError(f"A table can have at most {MAX_COLUMNS:,} columns.")
            cells = pc.utf8_trim_whitespace(block.values)
            present = pc.binary_length(cells).to_numpy() > 0
            self.occupied[(np.arange(len(cells)) - np.repeat(offsets[:-1], length))[present]] = True
            filled.append(np.diff(np.append(0, present.cumsum())[offsets]).astype(np.int16))
            lengths.append(length.astype(np.int16))
            self._blocks.append(pa.ListArray.from_arrays(block.offsets, cells))
        self.filled = np.concatenate(filled)  # how many cells of each row hold anything
        self.lengths = np.concatenate(lengths)

    def __len__(self) -> int:
        return len(self.filled)

    def row(self, index: int) -> list[str]:
        block, place = divmod(int(index), _BATCH * _BLOCK)
        cells: list[str] = self._blocks[block][place].as_py()
        return cells

    def column(self, index: int, rows: Places) -> Texts:
        """One cell from each of `rows`, which are in order. Past a row's end it is empty."""
        size = _BATCH * _BLOCK
        parts = np.split(rows, np.searchsorted(rows, np.arange(1, len(self._blocks)) * size))
        pieces = []
        for block, part in zip(self._blocks, parts, strict=True):
            if len(part):
                places = block.offsets.to_numpy()[part % size] + index
                cells = block.values.take(pa.array(places, mask=self.lengths[part] <= index))
                pieces.append(cells.fill_null(""))
        return pa.concat_arrays(pieces) if pieces else pa.array([], pa.string())


def _blocks(rows: Iterator[list[str]]) -> Iterator[Any]:
    batches = iter(lambda: list(islice(rows, _BATCH)), [])
    arrays = (pa.array(batch, pa.list_(pa.string())) for batch in batches)
    return map(pa.concat_arrays, iter(lambda: list(islice(arrays, _BLOCK)), []))
