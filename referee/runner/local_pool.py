"""The worker processes of a run on this machine."""

from __future__ import annotations

import dataclasses
from collections.abc import Hashable, Sequence
from multiprocessing import connection

from referee.hosting.process import cores
from referee.runner.messages import Lost, Progress, Setup, Task
from referee.runner.worker_process import WorkerProcess


class LocalPool:
    def __init__(self, setup: Setup, size: int) -> None:
        order, threads = cores.allowed(), setup.limits.threads
        if size * threads < len(order):
            order = cores.idlest_first()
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
