"""Which card goes on which, in the columns and on the foundations.

The engine keeps a column's face-up cards as `bytes` of card numbers, the deepest first: bytes are
quick to cut, join, search and send, and copies of a state can share them. The tables here go by
those numbers too.
"""

from __future__ import annotations

from referee.games.cards import DECK, SUITS, Card
from referee.games.memo import Memo

HEIGHT: dict[int, int] = {int(card): "A23456789TJQK".index(card.rank) + 1 for card in DECK}
"""Each card's height on its foundation, from 1 for an ace to 13 for a king."""
FOUNDATION: dict[int, int] = {int(card): SUITS.index(card.suit) for card in DECK}


def _is_red(card: Card) -> bool:
    return card.suit in "DH"


GOES_ON: dict[int, tuple[int, ...]] = {
    int(base): tuple(
        int(card)
        for card in DECK
        if HEIGHT[int(card)] == HEIGHT[int(base)] - 1 and _is_red(card) != _is_red(base)
    )
    for base in DECK
}
"""For each card, those that may be put on it in a column."""

_NOT_KINGS = bytes(card for card in DECK if card.rank != "K")


def _ordered_end(column: bytes) -> bytes:
    start = len(column) - 1
    while start > 0 and column[start] in GOES_ON[column[start - 1]]:
        start -= 1
    return column[start:]


OPENERS: dict[str, Memo[bytes, bytes]] = {
    "ordered": Memo(_ordered_end, limit=5_000),
    "any": Memo(lambda column: column, limit=5_000),
    "kings": Memo(lambda column: column.translate(None, _NOT_KINGS), limit=5_000),
}
"""For each value of `empty_column`, the cards of a column that may go to an empty one."""
