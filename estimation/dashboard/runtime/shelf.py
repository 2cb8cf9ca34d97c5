"""Where a visitor's large data wait, compressed, while others have their turn."""

import gzip
import io
import pickle
from typing import Generic, TypeVar

_Value = TypeVar("_Value")


class Shelved(Generic[_Value]):
    """A number takes eight bytes in an array, and here about as many as it took in its file."""

    def __init__(self, value: _Value) -> None:
        packed = io.BytesIO()
        with gzip.open(packed, "wb", compresslevel=1) as stream:
            pickle.dump(value, stream, protocol=5)  # which copies no array
        self._packed = packed.getvalue()

    def fetch(self) -> _Value:
        with gzip.open(io.BytesIO(self._packed)) as stream:
            value: _Value = pickle.load(stream)
        return value
