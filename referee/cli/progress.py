"""Showing a run's progress: a bar on a terminal, and plain lines anywhere else."""

from __future__ import annotations

import sys
from collections import deque
from datetime import timedelta
from time import monotonic
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from referee.cli import terminal
from referee.tournament.observer import Observer


class TerminalObserver(Observer):
    def __init__(self, may_end_early: bool = False) -> None:
        self._may_end_early = may_end_early
        self._bar = Progress(
            BarColumn(),
            TextColumn("{task.description}"),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            disable=not sys.stderr.isatty(),
        )
        self._task = self._bar.add_task("starting", total=None)
        self._began = monotonic()
        self._counts: deque[tuple[float, int]] = deque()
        self._next_line = 0.0
        self._last_line = ""

    def __enter__(self) -> Self:
        if not self._bar.disable:
            self._bar.start()
        return self

    def __exit__(self, *error: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def progress(self, played: int, total: int) -> None:
        now = monotonic()
        since, before = self._recent_count(now, played)
        line = f"{played:,}/{total:,} games"
        if self._may_end_early:
            line = f"{played:,} games"
        elif before < played < total:
            left = (now - since) * (total - played) / (played - before)
            line += f", {timedelta(seconds=round(left))} left"
        if not self._bar.disable:
            size = None if self._may_end_early else total
            self._bar.update(self._task, completed=played, total=size, description=line)
        elif line != self._last_line and (now >= self._next_line or played == total):
            terminal.tell(line)
            self._last_line = line
            self._next_line = now + min(max((now - self._began) / 4, 3), 60)

    def _recent_count(self, now: float, played: int) -> tuple[float, int]:
        """A time and count from half-way through the run so far, which starts slowly."""
        counts = self._counts
        if not counts or (played != counts[-1][1] and now - counts[-1][0] > 1):
            counts.append((now, played))
        while len(counts) > 2 and counts[1][0] < (self._began + now) / 2:
            counts.popleft()
        return counts[0]

    def note(self, text: str) -> None:
        terminal.tell(text)

    def warn(self, text: str) -> None:
        terminal.warn(text)
