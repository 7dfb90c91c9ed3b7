"""Estimates how long a run has to go, once its speed has settled."""

from __future__ import annotations

import bisect

_FEWEST_SECONDS = 20
_FEWEST_GAMES = 12
_AGREEMENT = 1.3


class TimeLeft:
    """An estimate of the time left. It ignores the first half of the run, which starts slowly."""

    def __init__(self) -> None:
        self._seconds: list[float] = []
        self._games: list[int] = []
        self._settled = False

    def estimate(self, elapsed: float, played: int, total: int) -> float | None:
        if not self._seconds or elapsed - self._seconds[-1] > elapsed / 200:
            self._seconds.append(elapsed)
            self._games.append(played)
        half, three_quarters = self._played_at(elapsed / 2), self._played_at(elapsed * 3 / 4)
        if elapsed >= _FEWEST_SECONDS and played - half >= _FEWEST_GAMES:
            fewer, more = sorted([three_quarters - half, played - three_quarters])
            self._settled |= more <= _AGREEMENT * fewer
        if not self._settled or not half < played < total:
            return None
        return elapsed / 2 * (total - played) / (played - half)

    def _played_at(self, seconds: float) -> int:
        return self._games[max(0, bisect.bisect(self._seconds, seconds) - 1)]
