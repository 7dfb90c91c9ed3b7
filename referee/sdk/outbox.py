"""What a Python bot sends, on its way to gRPC's thread."""

from __future__ import annotations

import queue
import threading
from collections.abc import Callable, Iterator
from time import monotonic

from referee.protocol.v1 import referee_pb2 as pb
from referee.protocol.v1.lazy_pb2 import LazyTurns

Answer = tuple[int, str]
"""The index of a move, and its note."""

_FLUSH_SECONDS = 0.005
_PATIENCE_SECONDS = 5
"""Nothing is ever sent on a stream that has ended."""
_MOST_NOTES = 512
"""In one message, which then stays under the protocol's limit whatever they hold."""


class Outbox:
    """Sends quick answers together, but holds none back for long, so a slow turn is timed alone."""

    def __init__(self, hello: pb.Hello, needs_own_clock: Callable[[], bool]) -> None:
        self._queue: queue.SimpleQueue[pb.BotMessage | threading.Event | None] = queue.SimpleQueue()
        self._queue.put(pb.BotMessage(hello=hello))
        self._needs_own_clock = needs_own_clock
        self._lock = threading.Lock()
        self._ready: list[Answer] = []
        self._next_turn = 0
        self._thinking = False
        self._wake_up = threading.Event()

    def messages(self) -> Iterator[pb.BotMessage]:
        """Runs on a thread of gRPC's. It sets an event once all before it have been sent."""
        while True:
            try:
                item = self._queue.get(timeout=_FLUSH_SECONDS if self._thinking else None)
            except queue.Empty:
                self._flush()
                continue
            if item is None:
                return
            if isinstance(item, threading.Event):
                item.set()
            else:
                yield item

    def send(self, answers: Iterator[Answer], batch: LazyTurns) -> None:
        self._next_turn = batch.first_turn
        if len(batch.turns) > 1:
            self._thinking = True
            self._queue.put(self._wake_up)
        last = monotonic()
        try:
            for answer in answers:
                self._ready.append(answer)
                before, last = last, monotonic()
                if last - before > _FLUSH_SECONDS and self._thinking:
                    self._flush_and_wait()
                    last = monotonic()
        finally:
            self._thinking = False
            self._flush()

    def fail(self, reason: str) -> None:
        self._queue.put(pb.BotMessage(failure=pb.Failure(reason=reason)))

    def close(self) -> None:
        self._queue.put(None)

    def _flush_and_wait(self) -> None:
        """The next turn may hold the interpreter lock, without which gRPC's threads cannot send."""
        self._flush()
        self._queue.put(sent := threading.Event())
        sent.wait(_PATIENCE_SECONDS)

    def _flush(self) -> None:
        with self._lock:
            ready = self._ready[:]
            del self._ready[: len(ready)]
            if not any(note for _, note in ready):
                self._put(ready, notes=[])
                return
            for start in range(0, len(ready), _MOST_NOTES):
                some = ready[start : start + _MOST_NOTES]
                self._put(some, [note.encode(errors="replace").decode() for _, note in some])

    def _put(self, answers: list[Answer], notes: list[str]) -> None:
        if choices := [choice for choice, _ in answers]:
            message = pb.Answers(first_turn=self._next_turn, choices=choices, notes=notes)
            message.unshared_clock = self._needs_own_clock()
            self._next_turn = (self._next_turn + len(choices)) % 2**32
            self._queue.put(pb.BotMessage(answers=message))
