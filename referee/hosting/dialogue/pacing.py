"""How many turns a bot is sent at once, when it must answer them all within one `move_time`."""

from __future__ import annotations

import math

from referee.hosting.limits import Limits
from referee.hosting.program.description import Program

_TURNS_REMEMBERED = 2000
_SHARE_IF_TURN_BY_TURN = 0.05
"""The share of `move_time` that a batch may fill if the bot answers turn by turn.

Such a bot only saves the cost of messages, so this leaves room for slow turns.
"""
_SHARE_IF_ALL_AT_ONCE = 0.5
"""The share of `move_time` for a bot that answers all at once, however many turns there are."""


class Pacing:
    """The size of a bot's batches, which grows from 1 as it proves quick. No move depends on it."""

    def __init__(self, limits: Limits) -> None:
        self.size = 1
        self._move_time = limits.move_time
        self._largest = limits.batch
        self._share = _SHARE_IF_ALL_AT_ONCE
        self._turns = self._seconds = 0.0

    def answered(self, turns: int, first_answer: float, last_answer: float) -> None:
        """Learn from a message, and the seconds after which its answers came."""
        if first_answer < 0.8 * last_answer:
            self._share = _SHARE_IF_TURN_BY_TURN
        fading = _TURNS_REMEMBERED / (_TURNS_REMEMBERED + turns)
        self._turns = self._turns * fading + turns
        self._seconds = self._seconds * fading + last_answer
        fitting = self._share * self._move_time * self._turns / max(self._seconds, 1e-9)
        self.size = math.ceil(min(fitting, 2 * self._turns, self._largest))

    def stop_batching(self) -> None:
        """Send only single turns, as a restart would harm a bot that uses its clock or memory."""
        self.size = self._largest = 1

    def overran(self, turns: int) -> None:
        """Send smaller batches after one has run out of time, which is not counted as a fault."""
        self._largest = max(1, self._largest // 2)
        self.answered(max(1, turns), 0, self._move_time)


def pacing_for(program: Program, limits: Limits) -> Pacing | None:
    """Return a sandboxed bot's pacing. Another could pool its time on disk whatever we did."""
    return Pacing(limits) if program.sandboxed else None
