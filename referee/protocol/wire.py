"""Building messages from pieces that are serialised already.

Serialised protobuf messages merge when they are joined end to end. So a piece that recurs, such
as a move, is serialised once by the library and cached, and a turn is mostly a `b"".join`. That
is several times faster than filling in message objects. Only the framing is written here.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V]):
    """A function's results by argument. Unlike `lru_cache`, a hit is a bare dictionary look-up."""

    def __init__(self, function: Callable[[K], V], limit: int = 50_000) -> None:
        self._function = function
        self._limit = limit

    def __missing__(self, key: K) -> V:
        if len(self) >= self._limit:
            self.clear()
        value = self[key] = self._function(key)
        return value


def _varint(number: int) -> bytes:
    low, high = number & 0x7F, number >> 7
    return bytes([low | 0x80]) + _varint(high) if high else bytes([low])


def field_header(number: int) -> Memo[int, bytes]:
    """By length, the bytes that go before a message, string or packed list in field `number`."""
    tag = _varint(number << 3 | 2)
    return Memo(lambda length: tag + _varint(length))
