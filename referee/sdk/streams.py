"""The bot's end of the stream: the pipes that the referee hands down, or else gRPC."""

from __future__ import annotations

import contextlib
import os
import queue
import sys
import threading
from collections.abc import Callable, Iterator
from typing import NamedTuple

from referee import protocol
from referee.protocol import frames

_PATIENCE_SECONDS = 5
"""Nothing is ever sent on a stream that has ended."""


class Stream(NamedTuple):
    send: Callable[[bytes], None]
    """It returns once the message is out, as the bot's next turn may hold the interpreter lock."""
    messages: Iterator[bytes]


def connect(address: str) -> contextlib.AbstractContextManager[Stream]:
    pipes = frames.inherited()
    return _over_pipes(*pipes) if pipes else _over_grpc(address)


@contextlib.contextmanager
def _over_pipes(to_read: int, to_write: int) -> Iterator[Stream]:
    with os.fdopen(to_read, "rb") as incoming, os.fdopen(to_write, "wb", 0) as outgoing:

        def send(message: bytes) -> None:
            unsent = frames.framed(message)
            try:
                while unsent := unsent[outgoing.write(unsent) :]:
                    pass
            except BrokenPipeError:
                sys.exit("The referee ended the connection.")

        def messages() -> Iterator[bytes]:
            while header := incoming.read(frames.HEADER_BYTES):
                yield incoming.read(frames.length_in(header))

        yield Stream(send, messages())


@contextlib.contextmanager
def _over_grpc(address: str) -> Iterator[Stream]:
    import grpc  # Not at the top: it would double the time that a bot takes to start.

    waiting: queue.SimpleQueue[tuple[bytes, threading.Event] | None] = queue.SimpleQueue()

    def send(message: bytes) -> None:
        waiting.put((message, sent := threading.Event()))
        sent.wait(_PATIENCE_SECONDS)

    def requests() -> Iterator[bytes]:
        for message, sent in iter(waiting.get, None):
            yield message
            sent.set()

    options = [("grpc.enable_http_proxy", 0), *protocol.NO_PINGS]
    with grpc.insecure_channel(address, options) as channel:
        play: grpc.StreamStreamMultiCallable[bytes, bytes]
        play = channel.stream_stream(f"/{protocol.SERVICE}/{protocol.METHOD}")
        try:
            yield Stream(send, play(requests()))
        except grpc.RpcError as error:
            sys.exit(f"The referee ended the connection: {error.details()}")
        finally:
            waiting.put(None)
