"""Judging the uploads that wait, a few at a time."""

from __future__ import annotations

import threading
from collections.abc import Callable
from time import monotonic

from referee.contest.ladder.jobs import UploadJob
from referee.contest.ladder.judging import judge
from referee.contest.ladder.shared_state import SharedState
from referee.hosting.process import cores
from referee.runner.child import Child
from referee.tournament.file.tournament import Tournament

_SLOW_SECONDS = 20
"""An upload that has taken this long goes on, but gives up its place to the next."""
_MOST_SLOW = 14


class UploadQueue:
    def __init__(self, plan: Tournament, shared: SharedState, warn: Callable[[str], None]) -> None:
        self._plan = plan
        self._shared = shared
        self._warn = warn
        self._places = max(2, cores.usable_cores() // 4)
        self._began: dict[int, float] = {}
        self._idle: list[Child] = []

    def start_next(self) -> None:
        """Start judging as many uploads as there is room for, each on a thread."""
        while self._has_room() and (job := self._shared.jobs.lease_upload(list(self._began))):
            self._began[job.id] = monotonic()
            child = self._idle.pop() if self._idle else Child()
            threading.Thread(target=self._judge, args=[job, child], daemon=True).start()

    def _has_room(self) -> bool:
        ages = [monotonic() - began for began in list(self._began.values())]
        quick = sum(age < _SLOW_SECONDS for age in ages)
        return quick < self._places and len(ages) < self._places + _MOST_SLOW

    def _judge(self, job: UploadJob, child: Child) -> None:
        try:
            announce = judge(job, self._plan, self._shared.jobs, child)
            self._shared.refresh(job.entry)  # So that whoever hears of a version also finds it.
            announce()
        except Exception as error:
            self._warn(f'an upload of "{job.entry}" could not be judged: {error}')
            self._shared.jobs.give_back(job.id)
        finally:
            if len(self._idle) < self._places:
                self._idle.append(child)
            else:
                child.close()
            del self._began[job.id]
