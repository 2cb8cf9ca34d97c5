"""A scenario as the text that a share link carries: its JSON, deflated, in URL-safe Base64."""

import base64
import zlib

import msgspec

from estimation.errors import InputError
from estimation.regression.scenario import RegressionScenario
from estimation.scenario import Scenario

PARAMETER = "s"
MAX_LENGTH = 8192
# Proxies allow 8 KB for the whole request line, so what we write leaves room for the address.
_MAX_WRITTEN = 7900
_MAX_UNPACKED = 200_000


def encode(scenario: Scenario, *, values: bool = True) -> str | None:
    """The link's text, with summaries if the single values do not fit. None if nothing fits."""
    values = values and 0 < scenario.values_held < _MAX_UNPACKED / 2
    text = _pack(scenario.to_dict(values=values))
    return encode(scenario, values=False) if values and not text else text


def decode(text: str) -> Scenario:
    return Scenario.from_json(_unpack(text))


def encode_regression(scenario: RegressionScenario) -> str | None:
    """The link's text, which holds every row. None if they do not fit."""
    return _pack(scenario.to_dict()) if scenario.data.x.size < 2 * MAX_LENGTH else None


def decode_regression(text: str) -> RegressionScenario:
    return RegressionScenario.from_json(_unpack(text))


def _pack(scenario: object) -> str | None:
    content = msgspec.json.encode(scenario)
    if len(content) > _MAX_UNPACKED:
        return None
    text = base64.urlsafe_b64encode(zlib.compress(content)).decode().rstrip("=")
    return text if len(text) <= _MAX_WRITTEN else None


def _unpack(text: str) -> bytes:
    if len(text) > MAX_LENGTH:
        raise InputError("A link can be at most 8 KB long. Share a larger scenario as a file.")
    unpacker = zlib.decompressobj()
    try:
        content = unpacker.decompress(base64.urlsafe_b64decode(text + "=="), _MAX_UNPACKED + 1)
    except (ValueError, zlib.error):
        content = b""
    if len(content) > _MAX_UNPACKED:
        raise InputError("A link can unpack to at most 200 KB. Share a larger scenario as a file.")
    if not unpacker.eof:
        raise InputError("This link is damaged or cut short. Ask for it to be sent again.")
    return content
