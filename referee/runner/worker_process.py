"""A worker process, as the one that gives it tasks holds it."""

from __future__ import annotations

import contextlib

from referee.hosting.process.bot_process import wait_for
from referee.runner.launch import start_module
from referee.runner.messages import Lost, Progress, Setup, Task


class WorkerProcess:
    def __init__(self, setup: Setup) -> None:
        self._process, self.pipe = start_module("referee.runner.worker")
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
        if wait_for(self._process, 1) is None:
            self._process.kill()  # Its watchdog sees to the bots.
            self._process.wait()
