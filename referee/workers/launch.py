"""Starting a worker process, and holding our end of its pipe."""

from __future__ import annotations

import contextlib
import socket
import subprocess
import sys
from multiprocessing import connection

from referee.workers.messages import Lost, Progress, Setup, Task


def start_module(module: str) -> tuple[subprocess.Popen[bytes], connection.Connection]:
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


class WorkerProcess:
    def __init__(self, setup: Setup) -> None:
        self._process, self.pipe = start_module("referee.workers.worker")
        self.send(setup)

    def send(self, message: Setup | Task) -> None:
        with contextlib.suppress(OSError):  # If it has died, `receive` will say so.
            self.pipe.send(message)

    def receive(self) -> Progress | Lost:
        try:
            message: Progress | Lost = self.pipe.recv()
        except (EOFError, OSError):
            return Lost()
        return message

    def close(self) -> None:
        self.pipe.close()
        try:
            self._process.wait(1)
        except subprocess.TimeoutExpired:
            self._process.kill()  # Its watchdog sees to the bots.
            self._process.wait()
