"""Reading how stored games went, without the facts that differ between two playings."""

from __future__ import annotations

from referee.games.base import Hand
from referee.match.records import unpack_moves
from referee.store.reader import Store


def hands_of(store: Store, game: int) -> tuple[Hand, ...]:
    """Return the cards, moves and points of a game that has been played."""
    query = "SELECT moves FROM games CROSS JOIN plays ON plays.id = games.play WHERE games.id = ?"
    return unpack_moves(store._sql(query, [game]).fetchone()[0])[0]
