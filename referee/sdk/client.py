"""The bot's end of the stream."""

from __future__ import annotations

import contextlib
import os
import queue
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from time import monotonic

from referee import protocol
from referee.protocol.v1 import referee_pb2 as pb
from referee.protocol.v1.lazy_pb2 import LazyTurn, LazyTurns
from referee.sdk.turn import AnyTurn, index_of, read_turn

_FLUSH_SECONDS = 0.005
_PATIENCE_SECONDS = 5
"""Nothing is ever sent on a stream that has ended."""


def run(choose: Callable[[AnyTurn], object]) -> None:
    """Play for the referee that started this program, until it has no more turns.

    `choose` is given a turn and returns one of `turn.legal`, or its text.
    """

    def answer(messages: Sequence[LazyTurn]) -> Iterator[int]:
        for turn in map(read_turn, messages):
            yield index_of(turn, choose(turn))

    _serve(answer, max_batch=4096)


def run_batch(
    choose_all: Callable[[list[AnyTurn]], Sequence[object]], max_batch: int = 512
) -> None:
    """Like `run`, but `choose_all` is given all waiting turns and returns a move for each.

    The whole call is due in one `move_time`; lower `max_batch` if it needs longer.
    """

    def answer(messages: Sequence[LazyTurn]) -> Iterator[int]:
        turns = list(map(read_turn, messages))
        try:
            moves = list(choose_all(turns[:]))
            if len(moves) != len(turns):
                raise ValueError(f"{len(turns)} turns need as many moves, not {len(moves)}")
        except Exception:
            if len(turns) == 1:
                raise
            traceback.print_exc()
        else:
            yield from map(index_of, turns, moves)
            return
        # Asked one by one, the turn that is to blame shows itself, and only its game is lost.
        for message in messages:
            yield from answer([message])

    _serve(answer, max_batch)


def _serve(answer: Callable[[Sequence[LazyTurn]], Iterator[int]], max_batch: int) -> None:
    address, token = os.environ.get("REFEREE_ADDRESS"), os.environ.get("REFEREE_TOKEN")
    if not address or not token:
        from referee.sdk.by_hand import how_to_try

        print(how_to_try(sys.argv[0]))
        return
    import grpc  # Not at the top: games in one process need none of it.

    outbox = _Outbox(pb.Hello(token=token, protocol_version=protocol.VERSION, max_batch=max_batch))
    options = [("grpc.enable_http_proxy", 0), *protocol.NO_PINGS]
    with grpc.insecure_channel(address, options) as channel:
        play = channel.stream_stream(
            f"/{protocol.SERVICE}/{protocol.METHOD}",
            request_serializer=pb.BotMessage.SerializeToString,
            response_deserializer=LazyTurns.FromString,
        )
        try:
            for batch in play(outbox.messages()):
                try:
                    outbox.send(answer(batch.turns), batch)
                except Exception as error:
                    outbox.fail(_traceback_of(error))
        except grpc.RpcError as error:
            sys.exit(f"The referee ended the connection: {error.details()}")
        finally:
            outbox.close()


def _traceback_of(error: Exception) -> str:
    """The traceback from the bot's own code on, printed too so that it reaches the log."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__", "").startswith("referee."):
        frames = frames.tb_next
    text = "".join(traceback.format_exception(type(error), error, frames))
    with contextlib.suppress(OSError, ValueError):
        print(text, end="", file=sys.stderr, flush=True)
    return text[-20_000:].encode(errors="replace").decode()


class _Outbox:
    """Sends quick answers together, but holds none back for long, so a slow turn is timed alone."""

    def __init__(self, hello: pb.Hello) -> None:
        self._queue: queue.SimpleQueue[pb.BotMessage | threading.Event | None] = queue.SimpleQueue()
        self._queue.put(pb.BotMessage(hello=hello))
        self._lock = threading.Lock()
        self._ready: list[int] = []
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

    def send(self, choices: Iterator[int], batch: LazyTurns) -> None:
        self._next_turn = batch.first_turn
        if len(batch.turns) > 1:
            self._thinking = True
            self._queue.put(self._wake_up)
        last = monotonic()
        try:
            for choice in choices:
                self._ready.append(choice)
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
            if choices := self._ready[:]:
                del self._ready[: len(choices)]
                answers = pb.Answers(first_turn=self._next_turn, choices=choices)
                self._next_turn = (self._next_turn + len(choices)) % 2**32
                self._queue.put(pb.BotMessage(answers=answers))
