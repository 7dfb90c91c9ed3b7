"""What one seat knows."""

from __future__ import annotations

from typing import NamedTuple

from referee.games.cards import Card
from referee.games.zheng_fen.moves import Move


class View(NamedTuple):
    """All that a person in one seat knows. Read it by name: fields may be added."""

    seat: int
    hand: tuple[Card, ...]
    """Weakest first."""
    to_beat: Move | None
    """The last play of the open trick, or None when a trick is to be led."""
    to_beat_seat: int | None
    """Who made that play."""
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
    """From 1."""
    dealer: int
    history: tuple[tuple[int, Move], ...]
    """Each seat and move of this hand so far, passes included."""
