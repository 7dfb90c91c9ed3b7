"""Where the cards lie before the first move."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from referee.games.cards import DECK, Card, card_bytes
from referee.games.solitaire.moves import COLUMNS

_TEXT = {int(card): str(card) for card in DECK}
_FACE_DOWN_TEXT = {int(card): f"<{card}>" for card in DECK}
_COLUMN_SPANS = tuple(pairwise(accumulate((1, 6, 7, 8, 9, 10, 11), initial=0)))


class Layout(NamedTuple):
    """Each column's cards, the deepest first. Any card that is missing is on a foundation."""

    face_down: tuple[bytes, ...]
    face_up: tuple[bytes, ...]

    def as_text(self) -> tuple[str, ...]:
        return tuple(
            " ".join([*map(_FACE_DOWN_TEXT.__getitem__, down), *map(_TEXT.__getitem__, up)])
            for down, up in zip(self.face_down, self.face_up, strict=True)
        )


def lay_out(deck: Sequence[Card]) -> Layout:
    """Deal a whole deck, one column after another."""
    cards = card_bytes(deck)
    columns = list(enumerate([cards[start:end] for start, end in _COLUMN_SPANS]))
    return Layout(
        tuple([column[:hidden] for hidden, column in columns]),
        tuple([column[hidden:] for hidden, column in columns]),
    )


def pysol_layout(number: int) -> Layout:
    """Return the layout of PySolFC's Yukon game with this number."""
    from pysol_cards.cards import CardRenderer, createCards, ms_rearrange
    from pysol_cards.random import LCRandom31, MTRandom

    # The package's own `shuffle` changes generator one game later than PySolFC, after 32000.
    if number < 32000:
        shuffled = LCRandom31(number).shuffle(ms_rearrange(createCards(1)))
    else:
        shuffled = MTRandom(number).shuffle(createCards(1))
    talon = [Card(text) for text in CardRenderer(print_ts=True).render_l(shuffled)]
    columns: list[list[Card]] = [[] for _ in range(COLUMNS)]
    # PySolFC deals row by row: six face down, each shorter than the last, then five face up.
    for first in (1, 2, 3, 4, 5, 6, 1, 1, 1, 1, 0):
        for column in columns[first:]:
            column.append(talon.pop())
    return lay_out([card for column in columns for card in column])


def open_layout(empty_column: str) -> Layout:
    """Return a face-up layout in which many cards may go to an empty column under this rule."""
    piles = [
        bytes(Card(rank + suits[depth % 2]) for depth, rank in enumerate("KQJT98765432A"))
        for suits in ("CD", "DC", "HS", "SH")
    ]
    if empty_column != "ordered":
        piles = [b"".join(piles)]
    return Layout((b"",) * COLUMNS, (b"",) * (COLUMNS - len(piles)) + tuple(piles))
