"""Parquet files and pandas DataFrames, whose columns have names and types, to rows of cells."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from estimation.errors import InputError, quoted
from estimation.tables.grid import BLOCK, Block, Grid, Texts, batched, check_size

PARQUET = b"PAR1"


def read_parquet(data: bytes, decimal: str, limit: int, advance: Callable[[float], None]) -> Grid:
    import pyarrow.parquet as pq

    def blocks() -> Iterator[Block]:
        done = 0
        for batch in file.iter_batches(BLOCK // 10 // len(names), columns=names, use_threads=False):
            advance((done := done + len(batch)) / file.metadata.num_rows)
            yield _rows(batch.columns, decimal)

    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
        rows = file.metadata.num_rows
        check_size(rows, len(names), rows * len(names), limit)
        return Grid(chain(batched([names]), blocks() if names else []), limit)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"This Parquet file is damaged: {quoted(error)}.") from None


def read_frame(frame: Any, decimal: str, limit: int) -> Grid:
    """An index that has a name is a column too, as after `groupby`."""
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    check_size(len(frame), frame.shape[1], frame.size, limit)
    names = [
        " ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns
    ]
    typed = (
        each if each.dtype.kind in "fiu" else each.astype("string") for _, each in frame.items()
    )
    columns = pa.table([pa.array(each) for each in typed], names=names).columns
    step = BLOCK // max(len(names), 1)
    blocks = (
        _rows([column[start : start + step].combine_chunks() for column in columns], decimal)
        for start in range(0, len(frame) if names else 0, step)
    )
    return Grid(chain(batched([names]), blocks), limit)


def _rows(columns: Sequence[Any], decimal: str) -> Block:
    cells = pa.concat_arrays([_texts(column, decimal) for column in columns])
    across = np.arange(len(cells)).reshape(len(columns), -1).T.ravel()
    offsets = np.arange(0, len(cells) + 1, len(columns), dtype=np.int32)
    return pa.ListArray.from_arrays(offsets, cells.take(across))


def _texts(column: Any, decimal: str) -> Texts:
    kind = column.type
    if pa.types.is_nested(kind) or pa.types.is_binary(kind) or pa.types.is_duration(kind):
        values = column.to_pylist()
        return pa.array(["" if value is None else str(value) for value in values], pa.string())
    texts = column.cast(pa.string()).fill_null("")
    fractional = pa.types.is_floating(kind) or pa.types.is_decimal(kind)
    return pc.replace_substring(texts, ".", decimal) if fractional else texts
