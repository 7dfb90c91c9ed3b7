"""A pipe to a line bot and one back, which never block the referee however the bot behaves."""

from __future__ import annotations

import fcntl
import io
import os
import select
import sys
import termios
from collections.abc import Callable
from time import monotonic

_CHUNK_BYTES = 65_536
_LOOK_AGAIN_SECONDS = 0.01


class Pipes:
    """The pipes to and from a bot. We keep its end of the input open, to see how much is unread."""

    def __init__(self) -> None:
        self.bots_input, self._to_bot = open_pipe()
        self._from_bot, self.bots_output = open_pipe()
        os.set_blocking(self._to_bot.fileno(), False)
        os.set_blocking(self._from_bot.fileno(), False)
        self.received = bytearray()
        """What the bot has printed, and `take` has not taken."""
        self.at_end = False
        """Whether every process has closed the bot's output."""
        self._unsent = b""
        self._output, self._output_or_room = select.poll(), select.poll()
        self._output.register(self._from_bot, select.POLLIN)
        self._output_or_room.register(self._from_bot, select.POLLIN)
        self._output_or_room.register(self._to_bot, select.POLLOUT)

    def write(self, data: bytes) -> None:
        """Queue data.

        It goes out during the next wait, so the bot cannot begin before its clock.
        """
        self._unsent = data

    def wait(self, timeout: float) -> None:
        """Write what fits, and wait for the bot to print something or to make room."""
        if self._unsent:
            self._unsent = self._unsent[self._to_bot.write(self._unsent) or 0 :]
        (self._output_or_room if self._unsent else self._output).poll(timeout * 1000)
        self.read_available()

    def read_until(self, is_enough: Callable[[bytearray], bool], timeout: float) -> bool:
        """Add to `received`, and say whether that was enough in time."""
        deadline = monotonic() + timeout
        while not is_enough(self.received):
            if self.at_end or timeout < 0:
                return False
            self.wait(timeout)
            timeout = deadline - monotonic()
        return True

    def take(self, size: int) -> bytes:
        taken = bytes(self.received[:size])
        del self.received[:size]
        return taken

    def read_available(self) -> bool:
        """Add to `received` without waiting, and say whether there was anything."""
        chunk = self._from_bot.read(_CHUNK_BYTES)
        self.at_end = chunk == b""
        self.received += chunk or b""
        return bool(chunk)

    def unread(self) -> int:
        """Return how many of the bytes that were written the bot has yet to take."""
        in_pipe = fcntl.ioctl(self.bots_input, termios.FIONREAD, bytes(4))
        return len(self._unsent) + int.from_bytes(in_pipe, sys.byteorder)

    def wait_until_read(self, timeout: float) -> bool:
        """Wait until the bot has read its input, and return whether it has.

        Any output ends the wait.
        """
        deadline = monotonic() + timeout
        while self.unread() and monotonic() < deadline and not (self.received or self.at_end):
            self.wait(_LOOK_AGAIN_SECONDS)
        taken = not self.unread()
        self.read_available()
        return taken

    def end_input(self) -> None:
        self._to_bot.close()

    def close(self) -> None:
        for end in (self.bots_input, self.bots_output, self._to_bot, self._from_bot):
            end.close()


def open_pipe() -> tuple[io.FileIO, io.FileIO]:
    """Return a new pipe's end to read and its end to write, both unbuffered."""
    read, write = os.pipe()
    return io.FileIO(read, "r"), io.FileIO(write, "w")
