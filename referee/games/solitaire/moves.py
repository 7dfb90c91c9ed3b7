"""Every move of Yukon solitaire, made once, and its text."""

from __future__ import annotations

import re
from collections.abc import Callable
from enum import StrEnum
from typing import NoReturn

from referee.games.base import IllegalMove
from referee.games.cards import DECK, Card

COLUMNS = 7


class Kind(StrEnum):
    """The kinds of move: to another column, to a foundation, or giving up."""

    COLUMN = "column"
    FOUNDATION = "foundation"
    RESIGN = "resign"


class Move(str):
    """A move of the solitaire, with its `kind`, `card` and `target`.

    It is its text, such as `7D-3`, `AS-F` or `resign`, and there is only one of each. Take moves
    from `turn.legal`.
    """

    __slots__ = ("card", "kind", "target")

    kind: Kind
    """Whether the move goes to a column or to a foundation, or resigns."""
    card: Card | None
    """The card that moves, with all that covers it. None for `resign`."""
    target: int | None
    """The index in `View.columns` to which a column move goes, which is one less than in its text.
    """

    def __new__(cls, kind: Kind, card: Card | None, target: int | None, text: str) -> Move:
        move = super().__new__(cls, text)
        for name, value in {"kind": kind, "card": card, "target": target}.items():
            object.__setattr__(move, name, value)
        return move

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("moves are read-only")

    def __repr__(self) -> str:
        return f"<Move {self}>"

    def __reduce__(self) -> tuple[Callable[[str], Move], tuple[str]]:
        return parse_move, (str(self),)


RESIGN = Move(Kind.RESIGN, None, None, "resign")
TO_FOUNDATION: dict[int, Move] = {
    int(card): Move(Kind.FOUNDATION, card, None, f"{card}-F") for card in DECK
}
TO_COLUMN: list[dict[int, Move]] = [
    {int(card): Move(Kind.COLUMN, card, target, f"{card}-{target + 1}") for card in DECK}
    for target in range(COLUMNS)
]

# A game's log has two bytes a move: the card's number, then the column's index or 7 for a
# foundation. Bytes cost next to nothing to extend, copy and send.
CODES = {RESIGN: bytes(2)} | {
    move: bytes([card, target])
    for target, moves in enumerate([*TO_COLUMN, TO_FOUNDATION])
    for card, move in moves.items()
}
_BY_CODE = {tuple(code): move for move, code in CODES.items()}
_BY_TEXT = {str(move): move for move in CODES}
_TYPED = re.compile(r"(?P<card>.{2,}?)[\s-]*(?P<place>[0-9F])?")


def read_log(log: bytes) -> tuple[Move, ...]:
    return tuple(map(_BY_CODE.__getitem__, zip(log[::2], log[1::2], strict=True)))


def parse_typed(text: str) -> Move | Card:
    """Return the move that a person typed, or just the card if they did not say where it goes."""
    if move := _BY_TEXT.get(text.strip().lower()):
        return move
    parts = _TYPED.fullmatch(text.strip().upper())
    try:
        card = Card(parts["card"] if parts else text)
    except ValueError:
        raise IllegalMove(f'"{text}" is not a move; moves look like 7D-3, AS-F or resign') from None
    if not card.suit:
        raise IllegalMove("Yukon solitaire is played without jokers")
    if not parts or not parts["place"]:
        return card
    if move := _BY_TEXT.get(f"{card}-{parts['place']}"):
        return move
    raise IllegalMove(f"there is no column {parts['place']}; they are numbered 1 to {COLUMNS}")


def parse_move(text: str) -> Move:
    move = _BY_TEXT.get(text) or parse_typed(text)
    if isinstance(move, Card):
        raise IllegalMove(f"say where {move} goes, as in {move}-3 or {move}-F")
    return move
