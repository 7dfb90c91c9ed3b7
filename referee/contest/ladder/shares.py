"""The processor time that each entry has used, as a fair scheduler counts it."""

from __future__ import annotations

from collections.abc import Iterable

SLACK_SECONDS = 30.0
"""How far an entry may get ahead of the one whose turn it is, before it has to wait."""


class Shares:
    """The time that each entry has used. Unused time is not saved, and a newcomer starts level."""

    def __init__(self) -> None:
        self._used: dict[str, float] = {}
        self._floor = 0.0

    def used(self, entry: str) -> float:
        return max(self._used.get(entry, 0.0), self._floor)

    def is_ahead(self, entry: str) -> bool:
        return self.used(entry) > self._floor + SLACK_SECONDS

    def charge(self, entry: str, seconds: float) -> None:
        """Add to an entry's time. Negative seconds correct an estimate."""
        self._used[entry] = self.used(entry) + seconds

    def level_with(self, waiting: Iterable[str]) -> None:
        """Count nobody from now on as having used less time than the least of the `waiting`."""
        self._floor = min(map(self.used, waiting), default=self._floor)
