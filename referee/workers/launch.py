"""Starting our own helping processes, each with a pipe to it."""

from __future__ import annotations

import contextlib
import socket
import subprocess
import sys
from collections.abc import Iterator
from multiprocessing import connection

from referee.hosting.process import cores

Started = tuple[subprocess.Popen[bytes], connection.Connection]

_WORKER = "referee.workers.worker"
_MOST_SPARES = 4
_spares: list[Started] = []
"""Workers that wait for their first message."""


def start_module(module: str) -> Started:
    """A Python process that runs `module`, whose one argument is its end of a pipe.

    Not forked, which gRPC's threads forbid, nor spawned, which reruns the caller's script.
    """
    ours, theirs = socket.socketpair()
    with theirs:
        process = subprocess.Popen(
            # -P keeps a file such as random.py in the current folder from being imported.
            [sys.executable, "-P", "-m", module, str(theirs.fileno())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            start_new_session=True,
        )
    return process, connection.Connection(ours.detach())


def start_worker() -> Started:
    return _spares.pop() if _spares else start_module(_WORKER)


@contextlib.contextmanager
def spare_workers() -> Iterator[None]:
    """Start the first workers now. Those that nobody has taken by the end are ended."""
    count = min(cores.usable_cores(), _MOST_SPARES)
    try:
        with contextlib.suppress(OSError):  # The run will fail in the same way, and say so.
            _spares.extend(start_module(_WORKER) for _ in range(count))
        yield
    finally:
        end_spares()


def end_spares(but: int = 0) -> None:
    while len(_spares) > but:
        process, pipe = _spares.pop()
        with process, pipe:
            process.kill()
