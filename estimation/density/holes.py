"""Rows grouped by which of their values are missing."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from estimation.density.shape import Indices, Mask, batches
from estimation.numerics import Array


class Block(NamedTuple):
    """Rows with the same number of holes, so that their linear algebra can be stacked."""

    rows: Indices
    values: Array  # (columns, rows)
    patterns: Indices  # (patterns, holes): the missing columns
    pattern: Indices  # each row's entry in `patterns`

    @property
    def holes(self) -> int:
        return int(self.patterns.shape[1])


def blocks(rows: Array) -> Iterator[Block]:
    missing = np.isnan(rows)
    if 0 < rows.size < 10_000 and not missing.any():  # a few rows take less time than grouping them
        yield Block(
            np.arange(len(rows)),
            rows.T.copy(),
            np.empty((1, 0), np.intp),
            np.zeros(len(rows), np.intp),
        )
        return
    counts = missing.sum(axis=1)
    for holes in np.flatnonzero(np.bincount(counts)):
        group = np.flatnonzero(counts == holes)
        for batch in batches(len(group), 2 * max(rows.shape[1], int(holes) ** 2)):
            chosen = group[batch]
            masks, pattern = _distinct(missing[chosen])
            patterns = np.nonzero(masks)[1].reshape(len(masks), holes)
            yield Block(chosen, np.ascontiguousarray(rows[chosen].T), patterns, pattern)


def by_pattern(rows: Array) -> Iterator[tuple[Indices, Indices, Indices]]:
    """For each pattern of holes: its rows, the columns that they have and those they lack."""
    missing = np.isnan(rows)
    if len(rows) and not missing.any():
        yield np.arange(len(rows)), np.arange(rows.shape[1]), np.arange(0)
        return
    masks, pattern = _distinct(missing)
    groups = np.split(np.argsort(pattern, kind="stable"), np.cumsum(np.bincount(pattern)))
    for mask, group in zip(masks, groups, strict=False):
        yield group, np.flatnonzero(~mask), np.flatnonzero(mask)


def nonempty(rows: Array) -> Mask:
    return np.asarray(~np.isnan(rows).all(axis=1))


def _distinct(missing: Mask) -> tuple[Mask, Indices]:
    if not missing.any():
        return missing[:1], np.zeros(len(missing), dtype=np.intp)
    codes = missing @ 2 ** np.arange(missing.shape[1], dtype=np.int64)
    _, first, pattern = np.unique(codes, return_index=True, return_inverse=True)
    return missing[first], pattern
