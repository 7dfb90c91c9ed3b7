"""The yardstick for tournaments: a bare grpcio stream between two processes, one turn a message."""

from __future__ import annotations

import queue
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter

import grpc

TURNS = 10_000
_TURN = bytes(200)


def turns_per_second() -> float:
    rates: queue.SimpleQueue[float] = queue.SimpleQueue()

    def ask(answers: Iterator[bytes], context: grpc.ServicerContext) -> Iterator[bytes]:
        began = perf_counter()
        for _ in range(TURNS):
            yield _TURN
            next(answers)
        rates.put(TURNS / (perf_counter() - began))

    play: grpc.RpcMethodHandler[bytes, bytes] = grpc.stream_stream_rpc_method_handler(ask)
    handler = grpc.method_handlers_generic_handler("bare", {"Play": play})
    server = grpc.server(ThreadPoolExecutor(1), handlers=[handler])
    with tempfile.TemporaryDirectory() as folder:
        address = f"unix:{folder}/socket"
        server.add_insecure_port(address)
        server.start()
        subprocess.run([sys.executable, __file__, address], check=True)
        server.stop(grace=None).wait()
    return rates.get()


def _answer(address: str) -> None:
    answers: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
    with grpc.insecure_channel(address) as channel:
        play: grpc.StreamStreamMultiCallable[bytes, bytes] = channel.stream_stream("/bare/Play")
        for _ in play(iter(answers.get, None)):
            answers.put(b"\x00")
        answers.put(None)


if __name__ == "__main__":
    _answer(sys.argv[1])
