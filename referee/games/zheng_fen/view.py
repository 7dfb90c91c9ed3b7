"""What one seat knows."""

from __future__ import annotations

from typing import NamedTuple

from referee.games.cards import Card
from referee.games.zheng_fen.moves import Move


class View(NamedTuple):
    """All that one seat knows in a game of Zheng Fen.

    Read the fields by name, since later releases may add more.
    """

    seat: int
    """The seat whose view this is, counted from 0."""
    hand: tuple[Card, ...]
    """This seat's cards, weakest first."""
    to_beat: Move | None
    """The last play of the open trick, or None when a trick is to be led."""
    to_beat_seat: int | None
    """The seat that played `to_beat`, or None when a trick is to be led."""
    trick_points: int
    """The points in the open trick."""
    cards_left: tuple[int, ...]
    """For each seat, how many cards it holds."""
    points: tuple[int, ...]
    """For each seat, the points in the tricks that it has taken in this hand."""
    out: tuple[int, ...]
    """The seats that have played all their cards, the first one out first."""
    scores: tuple[int, ...]
    """For each seat, its total from the hands that have ended."""
    hand_number: int
    """The number of the hand in play, from 1."""
    dealer: int
    """The seat that dealt this hand."""
    history: tuple[tuple[int, Move], ...]
    """Each seat and move of this hand so far, passes included."""
