"""The processor time that each entry has used, as a fair scheduler counts it."""

from __future__ import annotations

from collections.abc import Iterable

SLACK_SECONDS = 30.0
"""How far an entry may get ahead of the one whose turn it is, before it has to wait."""


class Shares:
    """Time that an entry did not want is not saved up, and a newcomer starts level."""

    def __init__(self) -> None:
        self._used: dict[str, float] = {}
        self._floor = 0.0

    def used(self, entry: str) -> float:
        return max(self._used.get(entry, 0.0), self._floor)

    def is_ahead(self, entry: str) -> bool:
        return self.used(entry) > self._floor + SLACK_SECONDS

    def charge(self, entry: str, seconds: float) -> None:
        """Less than nothing corrects an estimate."""
        self._used[entry] = self.used(entry) + seconds

    def level_with(self, waiting: Iterable[str]) -> None:
        """From now on nobody counts as having used less than the least of these."""
        self._floor = min(map(self.used, waiting), default=self._floor)
