"""Draining what bots print, in bounded memory."""

from __future__ import annotations

import threading
import time
from typing import IO

TAIL_BYTES = 8_000
"""Kept with a fault."""
_UNCOLLECTED_BYTES = 250_000
_CHUNK_BYTES = 65_536


class Outputs:
    """The latest output of each bot, until it is collected for the log files."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._by_bot: dict[str, bytearray] = {}

    def add(self, bot: str, chunk: bytes) -> None:
        with self._lock:
            kept = self._by_bot.setdefault(bot, bytearray())
            kept += chunk
            del kept[:-_UNCOLLECTED_BYTES]

    def collect(self) -> dict[str, bytes]:
        with self._lock:
            taken, self._by_bot = self._by_bot, {}
        return {bot: bytes(kept) for bot, kept in taken.items()}


class Drain:
    """Reads one process's pipe on a thread, so that printing never blocks it for long."""

    def __init__(self, pipe: IO[bytes], bot: str, outputs: Outputs) -> None:
        self._tail = b""
        self._thread = threading.Thread(target=self._read, args=(pipe, bot, outputs), daemon=True)
        self._thread.start()

    def last_words(self) -> str:
        """The end of the output of a process that is gone."""
        self._thread.join(0.5)  # A child that got away may hold the pipe open for ever.
        return self._tail.decode(errors="replace").replace("\0", "\ufffd")

    def _read(self, pipe: IO[bytes], bot: str, outputs: Outputs) -> None:
        with pipe:
            while chunk := pipe.read(_CHUNK_BYTES):
                self._tail = (self._tail + chunk)[-TAIL_BYTES:]
                outputs.add(bot, chunk)
                # An endless flood then waits on its pipe, and leaves the core to the other bots.
                time.sleep(0.0002)
