"""Sets of cards as the bits of integers, so that numpy works on many sets at once.

Each rank has four bits, from the aces up. Twins, the two cards of one rank and colour, are
neighbours. The colours change places from rank to rank, so a card's parents are four bits higher.
"""

from __future__ import annotations

from collections.abc import Callable

import bitsets
import numpy as np
from network import Array

from referee import sdk

RANKS = "A23456789TJQK"
CARDS = [
    sdk.Card(rank + suit)
    for height, rank in enumerate(RANKS)
    for suit in ("DHCS" if height % 2 else "CSDH")
]
NUMBER = {card: number for number, card in enumerate(CARDS)}
NONE = len(CARDS)
"""The number that stands for no card."""
ONLY = np.array([*(1 << number for number in range(NONE)), 0])
"""By number, the set of that card alone."""
ALL = (1 << NONE) - 1
_FIRST_TWINS = ALL // 3


def those(test: Callable[[sdk.Card], bool]) -> int:
    return sum(1 << number for number, card in enumerate(CARDS) if test(card))


def of_ranks(ranks: str) -> int:
    return those(lambda card: card.rank in ranks)


def twins(cards: Array) -> Array:
    return (cards & _FIRST_TWINS) << 1 | cards >> 1 & _FIRST_TWINS


def parents(cards: Array) -> Array:
    """The cards that these can go on."""
    return (cards | twins(cards)) << 4 & ALL


def children(cards: Array) -> Array:
    """The cards that can go on these."""
    return (cards | twins(cards)) >> 4


def successors(cards: Array) -> Array:
    """The cards that follow these on the foundations."""
    firsts = ALL // 5
    return ((cards & firsts) << 6 | (cards & ~firsts) << 2) & ALL


def union(sets: Array) -> Array:
    """Of each row."""
    return np.asarray(np.bitwise_or.reduce(sets, axis=-1))


def flagged(flags: Array) -> Array:
    """For each row with a flag for each number, the set of the cards that are flagged."""
    return np.asarray(flags @ ONLY)


def members(sets: Array) -> tuple[Array, ...]:
    """For each card in each set of a table: the row, the column and the card's number."""
    row, column = np.nonzero(sets)
    at, card = bitsets.members(sets[row, column])
    return row[at], column[at], card
