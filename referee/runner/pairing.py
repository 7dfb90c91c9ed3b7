"""One game to play, with all that a worker needs to know of it."""

from __future__ import annotations

from typing import NamedTuple

from referee.games.deal import Deal

Slot = tuple[str, int]
"""A bot's first, second or further process at a table."""


class Pairing(NamedTuple):
    game: int
    position: int
    """The game's place in the schedule."""
    deal: int
    """Games with the same cards have the same number here."""
    cards: Deal
    rotation: int
    bots: tuple[str, ...]
    stand_ins: int
    """Bit n is set if seat n is a stand-in's."""

    def slots(self) -> list[Slot | None]:
        """Return the process for each seat, or None for a stand-in."""
        bots = self.bots
        return [
            None if self.stand_ins >> seat & 1 else (bot, bots[:seat].count(bot))
            for seat, bot in enumerate(bots)
        ]
