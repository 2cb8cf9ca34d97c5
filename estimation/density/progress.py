"""How a long job says how far it has come."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[float], object]  # called with the share done, from 0 to 1


def silent(share: float) -> None:
    """The default, which tells nobody."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """The progress of a part that takes a job from `start` to `end`."""
    return lambda share: progress(end if share >= 1 else start + share * (end - start))


def step(progress: Progress, index: int, count: int) -> Progress:
    """The progress of one of `count` equal parts."""
    return stage(progress, index / count, (index + 1) / count)
