"""From which game on a bot's seats are played by stand-ins."""

from __future__ import annotations

import bisect
from collections.abc import Collection, Iterable, Sequence

_BEFORE_THE_FIRST_GAME = -1


class Withdrawals:
    """A bot is out after the game in which, counting in schedule order, it reaches `max_faults`.

    Games end in any order, so each further fault may move that point forward.
    """

    def __init__(self, max_faults: int, from_the_start: Iterable[str] = ()) -> None:
        self.max_faults = max_faults
        self.last_games = dict.fromkeys(from_the_start, _BEFORE_THE_FIRST_GAME)
        """For each bot that is out, the position of the last game that it plays itself."""
        self._faults: dict[str, list[int]] = {}

    def add_fault(self, bot: str, position: int) -> None:
        positions = self._faults.setdefault(bot, [])
        bisect.insort(positions, position)
        if len(positions) >= self.max_faults:
            self.last_games[bot] = positions[self.max_faults - 1]

    def is_out(self, bot: str, position: int) -> bool:
        return position > self.last_games.get(bot, position)

    def stand_ins(self, bots: Sequence[str], position: int) -> int:
        """Return the seats of this game that stand-ins have, as bits."""
        if not self.last_games:
            return 0
        return sum(1 << seat for seat, bot in enumerate(bots) if self.is_out(bot, position))

    def among(self, bots: Collection[str]) -> Withdrawals:
        """Return a copy that knows only of these bots."""
        part = Withdrawals(self.max_faults)
        part.last_games = {bot: last for bot, last in self.last_games.items() if bot in bots}
        part._faults = {bot: self._faults[bot][:] for bot in bots if bot in self._faults}
        return part
