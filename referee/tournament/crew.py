"""The worker processes of a run on this machine."""

from __future__ import annotations

import contextlib
import dataclasses
import socket
import subprocess
import sys
from collections.abc import Hashable, Sequence
from multiprocessing import connection
from typing import Protocol

from referee.hosting import cores
from referee.tournament.unit import Lost, Progress, Setup, Task


class Crew(Protocol):
    """Workers, each given one task at a time. One that is Lost is replaced if that can be done."""

    @property
    def workers(self) -> Sequence[Hashable]: ...

    def send(self, worker: Hashable, task: Task) -> None: ...

    def receive(self, timeout: float) -> list[tuple[Hashable, Progress | Lost]]: ...

    def close(self) -> None:
        """End every worker at once, and its bots with it."""


class WorkerProcess:
    """Not forked, which gRPC's threads forbid, nor spawned, which reruns the caller's script."""

    def __init__(self, setup: Setup) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                # -P keeps a file such as random.py in the current folder from being imported.
                [sys.executable, "-P", "-m", "referee.tournament.worker", str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self.pipe = connection.Connection(ours.detach())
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


class LocalCrew:
    def __init__(self, setup: Setup, size: int) -> None:
        order, threads = cores.idlest_first(), setup.limits.threads
        self._setups: dict[Hashable, Setup] = {
            worker: dataclasses.replace(setup, cores=cores.share_of(worker, threads, order))
            for worker in range(size)
        }
        self._processes: dict[Hashable, WorkerProcess] = {}

    @property
    def workers(self) -> Sequence[Hashable]:
        return list(self._setups)

    def send(self, worker: Hashable, task: Task) -> None:
        if worker not in self._processes:
            self._processes[worker] = WorkerProcess(self._setups[worker])
        self._processes[worker].send(task)

    def receive(self, timeout: float) -> list[tuple[Hashable, Progress | Lost]]:
        ready = connection.wait([each.pipe for each in self._processes.values()], timeout)
        news = [
            (key, each.receive()) for key, each in self._processes.items() if each.pipe in ready
        ]
        for worker, message in news:
            if isinstance(message, Lost):
                self._processes.pop(worker).close()
        return news

    def close(self) -> None:
        for process in self._processes.values():
            process.pipe.close()
        while self._processes:
            self._processes.popitem()[1].close()
