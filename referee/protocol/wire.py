"""Building messages from pieces that are serialised already.

Serialised protobuf messages merge when they are joined end to end. So a piece that recurs, such
as a move, is serialised once by the library and cached, and a turn is mostly a `b"".join`. That
is several times faster than filling in message objects. Only the framing is written here.
"""

from __future__ import annotations

from referee.games.memo import Memo


def _varint(number: int) -> bytes:
    low, high = number & 0x7F, number >> 7
    return bytes([low | 0x80]) + _varint(high) if high else bytes([low])


def field_header(number: int) -> Memo[int, bytes]:
    """By length, the bytes that go before a message, string or packed list in field `number`."""
    tag = _varint(number << 3 | 2)
    return Memo(lambda length: tag + _varint(length))
