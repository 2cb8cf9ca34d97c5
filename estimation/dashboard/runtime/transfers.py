"""Files and long texts cross in pieces, so that no message is large and none is kept."""

import base64
import io
import secrets
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from estimation.dashboard.runtime.effects import Download
from estimation.errors import InputError

_PIECE = 2_000_000  # characters
_MOST_DOWNLOADS = 3  # under way at once


class Incoming:
    """What has arrived of one file or text."""

    def __init__(self) -> None:
        self._bytes = io.BytesIO()

    def __len__(self) -> int:
        return self._bytes.tell()

    def add(self, start: int, size: int, piece: str) -> bytes | None:
        """Gives all `size` bytes once they are there. `piece` is in base 64."""
        if start != self._bytes.tell():
            self.drop()
            if start:
                return None
        try:
            self._bytes.write(base64.b64decode(piece))
        except ValueError:
            self.drop()
            return None
        if self._bytes.tell() < size:
            return None
        whole = self._bytes.getvalue()
        self.drop()
        return whole if len(whole) == size else None

    def drop(self) -> None:
        self._bytes = io.BytesIO()


class Outgoing:
    """The downloads under way. The browser asks for each piece by the ticket on the one before.

    The pieces wait compressed, so that a slow connection keeps neither a turn nor a table.
    """

    def __init__(self) -> None:
        self._waiting: dict[str, tuple[dict[str, str], deque[bytes]]] = {}

    def start(self, download: Download) -> dict[str, Any]:
        label = {"name": download.name, "mime": download.mime, "note": download.note}
        texts = [download.text] if isinstance(download.text, str) else download.text
        try:
            pieces = deque(zlib.compress(piece.encode(), 1) for piece in _evened(texts))
        except InputError as error:
            return {"say": str(error)}
        return self._next(label, pieces)

    def resume(self, ticket: str) -> dict[str, Any]:
        if ticket not in self._waiting:
            return {"say": "The download was interrupted. Please ask for it again."}
        return self._next(*self._waiting.pop(ticket))

    def _next(self, label: dict[str, str], pieces: deque[bytes]) -> dict[str, Any]:
        piece = label | {"text": zlib.decompress(pieces.popleft()).decode()}
        if pieces:
            piece["ticket"] = secrets.token_hex(4)
            self._waiting[piece["ticket"]] = label, pieces
            self._waiting = dict(list(self._waiting.items())[-_MOST_DOWNLOADS:])
        return {"save": piece}


def _evened(texts: Iterable[str]) -> Iterator[str]:
    """The same text in pieces of one length, and last a shorter one, which may be empty."""
    rest = ""
    for text in texts:
        rest += text
        whole = len(rest) - len(rest) % _PIECE
        for start in range(0, whole, _PIECE):
            yield rest[start : start + _PIECE]
        rest = rest[whole:]
    yield rest
