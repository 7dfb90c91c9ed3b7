"""Playing cards and their text."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Iterable
from typing import NoReturn

from referee.games.text_equality import EqualToItsText

RANKS = "23456789TJQKA"
SUITS = "CDHS"


class RankOrderWarning(UserWarning):
    """`referee check` shows this one to the author."""


def _with_warning(order: Callable[[str, str], bool]) -> Callable[[str, str], bool]:
    def compare(rank: str, other: str) -> bool:
        advice = (
            "a card's rank is text, and by the alphabet the ace is below the king. "
            "Compare strength(card), from your game's module in referee.sdk."
        )
        warnings.warn(advice, RankOrderWarning, stacklevel=2)
        return order(rank, other)

    return compare


class _RankText(str):
    """Warns when it is put in order, but gives the same result, on which a bot may rely.

    No other order would do either: the two is low in one game and high in another.
    """

    __slots__ = ()
    __lt__ = _with_warning(str.__lt__)
    __le__ = _with_warning(str.__le__)
    __gt__ = _with_warning(str.__gt__)
    __ge__ = _with_warning(str.__ge__)

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


class Card(EqualToItsText, int):
    """One of the 54 cards. `Card("TD")` is the ten of diamonds, and there is only one of it.

    As a number it is its value on the wire: 1 to 52 for 2C 2D 2H 2S 3C ... AS, then BJ and RJ.
    That makes cards quick to hash, sort and send. How they rank is each game's own business.
    """

    rank: str
    """One of 2 to 9, T, J, Q, K and A; a joker's is BJ or RJ."""
    suit: str
    """One of C, D, H and S; a joker's is empty."""
    _text: str

    def __new__(cls, text: str) -> Card:
        if card := _find(text):
            return card
        raise ValueError(f'"{text}" is not a card; cards look like 3H, TD or BJ')

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Card('{self}')"

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("cards are read-only")

    def __reduce__(self) -> tuple[type[Card], tuple[str]]:
        return Card, (str(self),)

    def __eq__(self, other: object) -> bool:
        return (
            self is other if type(other) is Card else super().__eq__(other)
        )  # The quick way first.

    __hash__ = int.__hash__

    def _is_written(self, text: str) -> bool:
        return _find(text) is self


def _find(text: str) -> Card | None:
    return _BY_TEXT.get(text.upper().translate(_SUIT_SYMBOLS).replace("10", "T").strip())


def _make(number: int, rank: str, suit: str) -> Card:
    card = int.__new__(Card, number)
    vars(card).update(rank=_RankText(rank), suit=suit, _text=rank + suit)
    return card


_FACES = [(rank, suit) for rank in RANKS for suit in SUITS] + [("BJ", ""), ("RJ", "")]
# Phones and chat programs put an invisible variation selector after a suit symbol.
_SUIT_SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")

CARDS = {number: _make(number, *face) for number, face in enumerate(_FACES, start=1)}
"""Every card, by its number."""
_BY_TEXT = {str(card): card for card in CARDS.values()}

DECK = tuple(card for card in CARDS.values() if card.suit)
"""The 52 cards without the jokers."""
JOKERS = (Card("BJ"), Card("RJ"))
SUIT_NAMES = {"C": "club", "D": "diamond", "H": "heart", "S": "spade"}


def parse_cards(text: str) -> tuple[Card, ...]:
    """Read cards that are set apart by spaces or commas."""
    return tuple(Card(word) for word in re.findall(r"[^\s,]+", text))


def cards_text(cards: Iterable[Card]) -> str:
    return " ".join([card._text for card in cards])
