"""What the player knows in a game of Yukon solitaire."""

from __future__ import annotations

from typing import NamedTuple

from referee.games.cards import Card
from referee.games.solitaire.moves import Move, read_log


class View(NamedTuple):
    """All that the player knows in a game of Yukon solitaire.

    Read the fields by name, since later releases may add more.
    """

    seat: int
    """The player's seat, which is always 0."""
    columns: tuple[tuple[Card, ...], ...]
    """The face-up cards of the seven columns, the deepest first."""
    face_down: tuple[int, ...]
    """How many cards lie face down under each column."""
    foundations: tuple[int, ...]
    """How many clubs, diamonds, hearts and spades are on the foundations."""
    stall: int
    """How many moves in a row have turned no card up and added none to a foundation."""
    log: bytes
    """Internal: `history` in packed form, since few bots read it."""

    @property
    def history(self) -> tuple[Move, ...]:
        """Every move so far, in order."""
        return read_log(self.log)
