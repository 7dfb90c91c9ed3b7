"""The bot's end of its gRPC stream to the referee."""

from __future__ import annotations

import contextlib
import queue
import sys
import threading
from collections.abc import Callable, Iterator
from typing import NamedTuple

from referee import protocol

_PATIENCE_SECONDS = 5
"""How long to wait for a message to leave, which it never does if the stream has ended."""


class Stream(NamedTuple):
    send: Callable[[bytes], None]
    """Sends a message and waits until it is out, as the next turn may hold the interpreter lock."""
    messages: Iterator[bytes]


@contextlib.contextmanager
def connect(address: str) -> Iterator[Stream]:
    import grpc  # Not at the top: games in one process, and most commands, have no use for it.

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
