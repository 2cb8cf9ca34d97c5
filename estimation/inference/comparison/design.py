"""What the names and sizes of groups say about how an experiment was laid out."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from scipy import special

# The earlier a word stands, the more surely it marks the group that others are measured against.
_BASELINE_WORDS = [
    *("control", "controls", "ctrl", "ctl", "baseline", "placebo", "sham", "holdout", "untreated"),
    *("reference", "original", "old", "current", "existing", "legacy", "previous", "before"),
    *("pre", "base", "default", "standard", "usual", "champion", "incumbent", "comparator"),
    *("without", "no", "none", "off"),
]
_WORD = re.compile(r"[^\W\d_]+")
_UNEVEN_SPLITS = (2, 3, 4, 9, 19, 99)  # to one
_MOST_ARMS = 8
_BEYOND_CHANCE = 0.001


class BrokenSplit(NamedTuple):
    """Sizes close to the shares of `ratio`, yet so far off that chance gives it `probability`."""

    sizes: tuple[float, ...]
    ratio: tuple[int, ...]
    probability: float


def find_baseline(names: Sequence[str]) -> int:
    """The group called control, old, baseline or the like; else the first in sorted order."""
    return min(range(len(names)), key=lambda i: (_claim(names[i]), natural_order(names[i])))


def natural_order(name: str) -> list[tuple[str, int]]:
    """A key that ignores case, and puts "v2" before "v10"."""
    pieces = re.findall(r"(\D*)(\d*)", name.casefold())
    return [(text, int(digits or -1)) for text, digits in pieces]


def _claim(name: str) -> tuple[int, int]:
    words = _WORD.findall(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())
    places = [_BASELINE_WORDS.index(word) for word in words if word in _BASELINE_WORDS]
    if not places or {"new", "non", "not"} & set(words):
        return len(_BASELINE_WORDS), 0
    return min(places), len(words)


def broken_split(sizes: Sequence[float]) -> BrokenSplit | None:
    """Whether these counts of units look like a random split that went wrong."""
    total, ratio = sum(sizes), _intended_ratio(sizes)
    if ratio is None:
        return None
    expected = [total * part / sum(ratio) for part in ratio]
    misfit = sum((size - due) ** 2 / due for size, due in zip(sizes, expected, strict=True))
    probability = float(special.chdtrc(len(sizes) - 1, misfit))
    return BrokenSplit(tuple(sizes), ratio, probability) if probability < _BEYOND_CHANCE else None


def _intended_ratio(sizes: Sequence[float]) -> tuple[int, ...] | None:
    total, least = sum(sizes), min(sizes)
    if not least or len(sizes) > _MOST_ARMS:
        return None
    # Sizes in whole thousands were chosen, not drawn, unless they are all but even.
    chosen = not any(size % 1000 for size in sizes)
    if all(abs(size * len(sizes) / total - 1) <= (0.06 if chosen else 0.1) for size in sizes):
        return (1,) * len(sizes)
    if len(sizes) > 2 or chosen:
        return None
    for many in _UNEVEN_SPLITS:
        share = 1 / (many + 1)
        if abs(least / total - share) <= min(0.0125, 0.125 * share):
            return (1, many) if sizes[0] == least else (many, 1)
    return None
