"""Building protobuf messages from pieces. All framing that is done by hand is done here.

Serialised messages merge when they are joined end to end. So a piece that recurs, such as a move,
is serialised once by the library and cached, and a turn is mostly a `b"".join`. That is several
times faster than filling in message objects.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from google.protobuf.message import Message

from referee.games.memo import Memo

Framer = Callable[[bytes | bytearray], bytes]

_FIXED64 = 1
_LENGTH_PREFIXED = 2


def nested(message: type[Message], field: str) -> Framer:
    """Return a function that frames a serialised message as this field of `message`."""
    tag = _tag(message, field, _LENGTH_PREFIXED)
    headers = Memo[int, bytes](lambda length: tag + _varint(length))
    return lambda payload: headers[len(payload)] + payload


def packed(message: type[Message], field: str) -> Framer:
    """Return a function that frames numbers as this repeated field. They must be below 128."""
    tag = _tag(message, field, _LENGTH_PREFIXED)
    headers = Memo[int, bytes](lambda length: tag + _varint(length) if length else b"")
    return lambda numbers: headers[len(numbers)] + numbers


def template(message: type[Message], *fields: str) -> bytes:
    """Return a `%` template that takes each field's length, below 128, and then its bytes."""
    tags = (_tag(message, field, _LENGTH_PREFIXED).replace(b"%", b"%%") for field in fields)
    return b"".join(tag + b"%c%b" for tag in tags)


def fixed64(message: type[Message], field: str) -> Framer:
    """Return a function that frames eight bytes, the lowest first, as this field."""
    return _tag(message, field, _FIXED64).__add__


def cached(message: type[Message], *fields: str) -> Callable[[tuple[Any, ...]], bytes]:
    """Return a function that serialises these fields from a tuple of values, with a cache."""

    def serialise(values: tuple[Any, ...]) -> bytes:
        return message(**dict(zip(fields, values, strict=True))).SerializeToString()

    return Memo(serialise, limit=8192).__getitem__


def _tag(message: type[Message], field: str, wire_type: int) -> bytes:
    return _varint(message.DESCRIPTOR.fields_by_name[field].number << 3 | wire_type)


def _varint(number: int) -> bytes:
    low, high = number & 0x7F, number >> 7
    return bytes([low | 0x80]) + _varint(high) if high else bytes([low])
