"""Playing cards and their text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NoReturn

RANKS = "23456789TJQKA"
SUITS = "CDHS"


class Card(int):
    """One of the 54 cards. `Card("TD")` is the ten of diamonds, and there is only one of it.

    As a number it is its value on the wire: 1 to 52 for 2C 2D 2H 2S 3C ... AS, then BJ and RJ.
    That makes cards quick to hash, sort and send. How they rank is each game's own business.
    """

    rank: str
    """One of 2 to 9, T, J, Q, K and A; a joker's is BJ or RJ."""
    suit: str
    """One of C, D, H and S; a joker's is empty."""

    def __new__(cls, text: str) -> Card:
        try:
            return _BY_TEXT[text.upper().translate(_SUIT_SYMBOLS).replace("10", "T").strip()]
        except KeyError:
            raise ValueError(f'"{text}" is not a card; cards look like 3H, TD or BJ') from None

    def __str__(self) -> str:
        return self.rank + self.suit

    def __repr__(self) -> str:
        return f"Card('{self}')"

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("cards are read-only")

    def __reduce__(self) -> tuple[type[Card], tuple[str]]:
        return Card, (str(self),)


def _make(number: int, rank: str, suit: str) -> Card:
    card = int.__new__(Card, number)
    vars(card).update(rank=rank, suit=suit)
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
    return " ".join([card.rank + card.suit for card in cards])
