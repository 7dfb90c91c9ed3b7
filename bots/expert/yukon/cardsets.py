"""Yukon's cards as bits: twelve for each suit from its two up, and then the jacks as a fifth."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from network import Array

from referee import sdk
from referee.sdk import yukon

CARDS = [sdk.Card(rank + suit) for suit in "CDHS" for rank in "23456789TQKA"]
CARDS += [sdk.Card("J" + suit) for suit in "CDHS"]
NUMBER = {card: number for number, card in enumerate(CARDS)}
TEN, QUEEN, KING, ACE = HONOURS = range(8, 12)
"""Heights within a suit."""
JACKS, GRAND = 4, 3
"""The fifth suit, and the height in it of the jack of spades."""
SUIT, HEIGHT = np.divmod(np.arange(len(CARDS)), 12)
PRINTED = np.where(SUIT == JACKS, HEIGHT, SUIT)
POINTS = np.array([yukon.points(card) for card in CARDS])
TRUMP = ACE + 2
FORCE = np.where(SUIT == JACKS, TRUMP + (HEIGHT == GRAND), (HEIGHT + 1) * (np.c_[:4] == SUIT))
"""By the suit led and by card. The first with the most takes the trick."""
OF_SUIT = 4095 << 12 * np.arange(5)

_PROMISE = {"T": 2.3, "Q": 1.4, "K": 2.8, "A": 8.2, "J": 16, "JS": 24}
PROMISE = np.array([_PROMISE.get(str(card), _PROMISE.get(card.rank, 0)) for card in CARDS])
"""The lead that a card in hand brings, on average."""


def set_of(cards: Iterable[sdk.Card]) -> int:
    return sum(1 << NUMBER[card] for card in cards)


def deck(players: int) -> int:
    return set_of(CARDS) - set_of(map(sdk.Card, ["2C", "2D"][: len(CARDS) % players]))


def by_suit(cards: Array) -> Array:
    """The holding in each of the five suits."""
    return np.array([cards >> 12 * suit & 4095 for suit in range(5)], np.int16)
