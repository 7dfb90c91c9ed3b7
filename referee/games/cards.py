"""Playing cards and their text."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterable, Mapping
from typing import NoReturn

RANKS = "23456789TJQKA"
SUITS = "CDHS"

NUMBERS: dict[str, int] = {}
"""Each card's number, which is its value on the wire and its place in the order of cards."""
_RANK_PLACES = {rank: place for place, rank in enumerate([*RANKS, "BJ", "RJ"])}


def _comparison(
    places: Mapping[str, int], holds: Callable[[int, int], bool]
) -> Callable[[str, str], bool]:
    """Return a method that compares texts by their `places`, and never by the alphabet."""

    def compare(text: str, other: str) -> bool:
        try:
            return holds(places[text], places[other])
        except KeyError:
            raise TypeError(f"{text!r} cannot be put in order with {other!r}") from None

    return compare


class _RankText(str):
    """A card's rank, which is ordered as cards are: from the two up to the ace, then the jokers."""

    __slots__ = ()
    __lt__ = _comparison(_RANK_PLACES, operator.lt)
    __le__ = _comparison(_RANK_PLACES, operator.le)
    __gt__ = _comparison(_RANK_PLACES, operator.gt)
    __ge__ = _comparison(_RANK_PLACES, operator.ge)


class Card(str):
    """One of the 54 cards. `Card("TD")` is the ten of diamonds, and there is only one of it.

    A card is its text, so it equals that, hashes like it and goes into JSON as it. Cards are
    ordered 2C 2D 2H 2S 3C ... AS BJ RJ, and `int(card)` is a card's place there, from 1.

    Args:
        text: The rank and the suit, in either letter case. "10♦" is read as "TD".

    Raises:
        ValueError: The text names no card.
    """

    __slots__ = ("rank", "suit")

    rank: str
    """The card's rank: 2 to 9, T, J, Q, K or A, and for a joker BJ or RJ."""
    suit: str
    """The card's suit: C, D, H or S, and for a joker the empty string."""

    __lt__ = _comparison(NUMBERS, operator.lt)
    __le__ = _comparison(NUMBERS, operator.le)
    __gt__ = _comparison(NUMBERS, operator.gt)
    __ge__ = _comparison(NUMBERS, operator.ge)

    def __new__(cls, text: str) -> Card:
        if card := _BY_TEXT.get(text) or _find(text):
            return card
        raise ValueError(f'"{text}" is not a card; cards look like 3H, TD or BJ')

    def __index__(self) -> int:
        return NUMBERS[self]

    def __truediv__(self, divisor: float) -> float:
        """Return a fraction that rises with the order of cards, with which to break a tie."""
        return NUMBERS[self] / divisor

    def __repr__(self) -> str:
        return f"Card('{self}')"

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("cards are read-only")

    def __reduce__(self) -> tuple[type[Card], tuple[str]]:
        return Card, (str(self),)


def _find(text: str) -> Card | None:
    return _BY_TEXT.get(text.upper().translate(_SUIT_SYMBOLS).replace("10", "T").strip())


def _make(number: int, rank: str, suit: str) -> Card:
    card = str.__new__(Card, rank + suit)
    object.__setattr__(card, "rank", _RANK_TEXTS[rank])
    object.__setattr__(card, "suit", suit)
    NUMBERS[card] = number
    return card


_RANK_TEXTS = {rank: _RankText(rank) for rank in _RANK_PLACES}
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
    return " ".join(cards)


def card_bytes(cards: Iterable[Card]) -> bytes:
    """Return the cards' numbers, one in each byte. It is far quicker than `bytes(cards)`."""
    return bytes([NUMBERS[card] for card in cards])
