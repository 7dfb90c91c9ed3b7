"""What carries the messages of `referee.v1` to one bot and back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from referee.protocol import MESSAGE_BYTES


@dataclass(frozen=True)
class Ended:
    """The stream is over; through a breach of the protocol, if one is named."""

    breach: str = ""


def breach_in_size(size: int) -> str:
    return f"sent a message of {size:,} bytes; the limit is 1 MB" if size > MESSAGE_BYTES else ""


class Stream(Protocol):
    @property
    def hung_up(self) -> bool:
        """Whether it has ended, without a breach of the protocol."""

    def send(self, message: bytes) -> None: ...

    def receive(self, timeout: float) -> bytes | Ended | None:
        """The bot's next message, if that comes in time. The first is its hello."""

    def end(self) -> None:
        """Tell the bot that no more will come."""

    def close(self) -> None: ...
