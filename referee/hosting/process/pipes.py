"""A bot's standard input and output, which never block the referee however the bot behaves."""

from __future__ import annotations

import fcntl
import io
import os
import select
import sys
import termios
from time import monotonic

_CHUNK_BYTES = 65_536
_LOOK_AGAIN_SECONDS = 0.01


class Pipes:
    """We keep the bot's end of its input open too. That shows how much of it is still unread."""

    def __init__(self) -> None:
        self.stdin, self._to_bot = open_pipe()
        self._from_bot, self.stdout = open_pipe()
        os.set_blocking(self._to_bot.fileno(), False)
        os.set_blocking(self._from_bot.fileno(), False)
        self.received = bytearray()
        """What the bot has printed, and `read_line` has not returned."""
        self.at_end = False
        """Whether every process has closed the bot's output."""
        self._unsent = memoryview(b"")
        self._poll = select.poll()
        self._poll.register(self._from_bot, select.POLLIN)

    def write(self, data: bytes) -> None:
        """What does not fit in the pipe follows during `read_line`."""
        self._unsent = memoryview(data)
        self._poll.register(self._to_bot, select.POLLOUT)
        self._write_more()

    def read_line(self, timeout: float, longest: int) -> bytes | None:
        """The next line, without its end, if that comes in time and within `longest` bytes."""
        deadline = monotonic() + timeout
        while (end := self.received.find(b"\n")) < 0:
            if self.at_end or len(self.received) > longest or timeout < 0:
                return None
            self._poll.poll(timeout * 1000)
            if self._unsent:
                self._write_more()
            self.read_available()
            timeout = deadline - monotonic()
        line = bytes(self.received[:end])
        del self.received[: end + 1]
        return line

    def read_available(self) -> bool:
        """Add to `received` without waiting, and say whether there was anything."""
        chunk = self._from_bot.read(_CHUNK_BYTES)
        self.at_end = chunk == b""
        self.received += chunk or b""
        return bool(chunk)

    def unread(self) -> int:
        """How many of the bytes that were written the bot has yet to take."""
        in_pipe = fcntl.ioctl(self.stdin, termios.FIONREAD, bytes(4))
        return len(self._unsent) + int.from_bytes(in_pipe, sys.byteorder)

    def wait_until_read(self, timeout: float) -> bool:
        """Gives up as soon as the bot prints something."""
        deadline = monotonic() + timeout
        while self.unread() and monotonic() < deadline and not (self.received or self.at_end):
            self._poll.poll(_LOOK_AGAIN_SECONDS * 1000)
            self.read_available()
        taken = not self.unread()
        self.read_available()
        return taken

    def end_input(self) -> None:
        self._to_bot.close()

    def close(self) -> None:
        for end in (self.stdin, self.stdout, self._to_bot, self._from_bot):
            end.close()

    def _write_more(self) -> None:
        self._unsent = self._unsent[self._to_bot.write(self._unsent) or 0 :]
        if not self._unsent:
            self._poll.unregister(self._to_bot)


def open_pipe() -> tuple[io.FileIO, io.FileIO]:
    """Its end to read and its end to write, unbuffered."""
    read, write = os.pipe()
    return io.FileIO(read, "r"), io.FileIO(write, "w")
