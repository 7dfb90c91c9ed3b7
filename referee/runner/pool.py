"""What the coordinator needs of its workers, wherever they are."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Protocol

from referee.runner.messages import Lost, Progress, Task


class WorkerPool(Protocol):
    """Workers, each given one task at a time. One that is Lost is replaced if that can be done."""

    @property
    def workers(self) -> Sequence[Hashable]: ...

    def send(self, worker: Hashable, task: Task) -> None: ...

    def receive(self, timeout: float) -> list[tuple[Hashable, Progress | Lost]]: ...

    def close(self) -> None:
        """End every worker at once, and its bots with it."""
