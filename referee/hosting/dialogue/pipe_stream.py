"""The referee's end of the SDK's short cut."""

from __future__ import annotations

from referee.hosting.dialogue.stream import Ended, breach_in_size
from referee.hosting.process.pipes import Pipes
from referee.protocol.frames import HEADER_BYTES, framed, length_in


class PipeStream:
    def __init__(self) -> None:
        self.pipes = Pipes()

    @property
    def hung_up(self) -> bool:
        return self.pipes.at_end and not self.pipes.received

    def send(self, message: bytes) -> None:
        self.pipes.write(framed(message))

    def receive(self, timeout: float) -> bytes | Ended | None:
        received = self.pipes.received
        if self.pipes.read_until(_is_enough, timeout):
            if breach := breach_in_size(size := length_in(received)):
                return Ended(breach)
            return self.pipes.take(HEADER_BYTES + size)[HEADER_BYTES:]
        return Ended() if self.pipes.at_end else None

    def end(self) -> None:
        self.pipes.end_input()

    def close(self) -> None:
        self.pipes.close()


def _is_enough(received: bytearray) -> bool:
    """For a whole message, or to tell that it is too large."""
    if len(received) < HEADER_BYTES:
        return False
    size = length_in(received)
    return len(received) >= HEADER_BYTES + size or bool(breach_in_size(size))
