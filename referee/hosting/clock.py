"""A bot's clock, which does not run while the referee itself is stalled."""

from __future__ import annotations

from time import monotonic

TICK = 0.025
"""The longest that the referee waits before it looks at the clock again."""
_STALL = 0.1
_GRACE = 0.25


class Clock:
    """Adds up short waits. If one overran by far, the referee or the machine had stopped."""

    __slots__ = ("_graced", "_last", "_limit", "used")

    def __init__(self, limit: float) -> None:
        self.used = 0.0
        self._limit = limit
        self._last = monotonic()
        self._graced = False

    def tick(self) -> None:
        now = monotonic()
        passed, self._last = now - self._last, now
        if passed > TICK + _STALL:
            passed = TICK
            if not self._graced:
                # An answer that was sent meanwhile needs a moment to come through. Only once,
                # or a bot could buy time by starving the referee.
                self._graced = True
                self._limit = max(self._limit, self.used + _GRACE)
        self.used += passed

    @property
    def next_wait(self) -> float:
        """How long to wait before the next `tick`. Not positive once the time is up."""
        return min(TICK, self._limit - self.used)
