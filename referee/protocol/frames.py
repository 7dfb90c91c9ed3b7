"""The short cut between the referee and its own SDK: the messages of `referee.v1`, over two pipes.

A message costs less than it does over gRPC, and the bot need not import that. It is internal,
since both ends are always of one release.
"""

from __future__ import annotations

import os

VARIABLE = "REFEREE_PIPES"
HEADER_BYTES = 4


def framed(message: bytes) -> bytes:
    return len(message).to_bytes(HEADER_BYTES) + message


def length_in(header: bytes | bytearray) -> int:
    return int.from_bytes(header[:HEADER_BYTES])


def describe(*descriptors: int) -> str:
    """A program that starts the bot may close them, after which a number may mean another file."""
    return " ".join(f"{each}:{os.fstat(each).st_ino}" for each in descriptors)


def inherited() -> list[int]:
    """The descriptors to read and to write, or none if they have not come through."""
    told = os.environ.get(VARIABLE, "")
    try:
        descriptors = [int(each.partition(":")[0]) for each in told.split()]
        return descriptors if describe(*descriptors) == told else []
    except (OSError, ValueError):
        return []
