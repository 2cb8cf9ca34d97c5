"""The grammar of `cells`, applied to a whole column at once."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from estimation.numerics import Array
from estimation.tables.cells import NUMBER
from estimation.tables.grid import Mask, Places, Texts


class Coded(NamedTuple):
    """Labels in order of first appearance, and each row's place among them (−1 if missing)."""

    labels: Texts
    codes: Places


def matching(texts: Texts, pattern: str) -> Mask:
    return as_mask(pc.match_substring_regex(texts, f"^(?:{pattern})$"))


def containing(texts: Texts, marks: str) -> Mask:
    """Which cells hold any of these characters."""
    # Most columns hold none, which their bytes show far sooner than a search of each cell.
    data = bytes(texts.buffers()[2] or b"")
    if not (marks := "".join(each for each in marks if each.encode() in data)):
        return np.zeros(len(texts), bool)
    return as_mask(pc.match_substring_regex(texts, f"[{marks}]"))


def among(texts: Texts, spellings: Iterable[str]) -> Mask:
    """Which cells are one of `spellings`, in any letter case."""
    wanted = pc.utf8_lower(pa.array([each.strip() for each in spellings], pa.string()))
    return as_mask(pc.is_in(pc.utf8_lower(texts), wanted))


def as_mask(flags: Texts) -> Mask:
    return np.array(flags.to_numpy(zero_copy_only=False), bool)


def decimal_mark(texts: Texts) -> str | None:
    """The mark that most cells call for; None if they all read under both."""
    marked = texts.filter(containing(texts, ".,"))
    lead = int(matching(marked, NUMBER["."]).sum()) - int(matching(marked, NUMBER[","]).sum())
    return "." if lead > 0 else "," if lead < 0 else None


def parse(texts: Texts, decimal: str) -> Array:
    """The cells as numbers, with NaN for all that are not."""
    numbers = np.full(len(texts), np.nan)
    # Most cells are plain, and need no tidying.
    plain = as_mask(pc.ascii_is_decimal(texts))
    plain[~plain] = matching(texts.filter(~plain), f"-?[0-9]+(?:[{decimal}][0-9]+)?")
    others = ~plain
    others[others] = matching(texts.filter(others), NUMBER[decimal])
    tidied = pc.replace_substring(texts.filter(others), "−", "-")
    tidied = pc.replace_substring_regex(tidied, f"[^-0-9eE{decimal}]", "")
    for places, cells in ((plain, texts.filter(plain)), (others, tidied)):
        pointed = cells if decimal == "." else pc.replace_substring(cells, ",", ".")
        numbers[places] = pointed.cast(pa.float64()).to_numpy()
    return numbers
