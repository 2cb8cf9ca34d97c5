"""Keeps a shared server small: big jobs take turns, and what they free goes back to the system."""

import ctypes
import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import psutil

from estimation.file_limits import MEGABYTE

_CEILING = int(os.environ.get("PRIORLAB_MEMORY_MB", "1000")) * MEGABYTE
_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # as in malloc.h
_queue: list[object] = []
_moved = threading.Condition()


@contextmanager
def turn(say: Callable[[str], None]) -> Iterator[None]:
    """Wait for the big jobs that came earlier, telling the visitor meanwhile."""
    place = object()
    with _moved:
        _queue.append(place)
    try:
        while True:
            with _moved:
                if _moved.wait_for(lambda: _queue[0] is place, timeout=0.3):
                    break
                ahead = _queue.index(place)
            say(f"Waiting for a turn. Large files ahead of yours: {ahead}.")
        yield
    finally:
        with _moved:
            _queue.remove(place)
            _moved.notify_all()


def spare() -> int:
    """How many bytes the server can still take before it reaches its ceiling."""
    return _CEILING - int(psutil.Process().memory_info().rss)


def give_back() -> None:
    """Python, Arrow and the C library would each keep freed memory for their own later use."""
    gc.collect()
    if arrow := sys.modules.get("pyarrow"):
        arrow.default_memory_pool().release_unused()
    _ask_glibc("malloc_trim", 0)


def set_up() -> None:
    """For the whole process, once."""
    # A reply makes thousands of short-lived objects, and collecting that often stalls a class.
    gc.set_threshold(20_000, 20, 50)
    # Left alone, glibc lets each thread's heap end in up to 64 MB that no trimming returns.
    _ask_glibc("mallopt", _MMAP_THRESHOLD, 2 * MEGABYTE)
    _ask_glibc("mallopt", _TRIM_THRESHOLD, 4 * MEGABYTE)


def _ask_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
