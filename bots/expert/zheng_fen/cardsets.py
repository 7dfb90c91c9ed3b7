"""Zheng Fen's cards as bits: four for each rank from the threes up, and then the two jokers."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from network import Array
from tricks.arrays import count

from referee import sdk

CARDS = [sdk.Card(rank + suit) for rank in "3456789TJQKA2" for suit in "CDHS"]
CARDS += [sdk.Card("BJ"), sdk.Card("RJ")]
ONLY = {card: 1 << number for number, card in enumerate(CARDS)}
ALL = (1 << len(CARDS)) - 1
THREE, FIVE, TEN, KING, ACE, TWO, JOKER, HIGH_JOKER = 0, 2, 7, 10, 11, 12, 13, 14
OF_RANK = np.array([*(15 << 4 * rank for rank in range(JOKER)), 1 << 52, 1 << 53])
JOKERS = 3 << 52
CLUBS = (ALL - JOKERS) // 15
"""A set of ranks is a set of clubs."""
_FIRSTS = CLUBS | 1 << 52


def set_of(cards: Iterable[sdk.Card]) -> int:
    return sum(map(ONLY.__getitem__, cards))


def points(cards: Any) -> Array:
    fives, tens = count(cards & OF_RANK[FIVE]), count(cards & (OF_RANK[TEN] | OF_RANK[KING]))
    return np.asarray(5 * fives + 10 * tens, np.int64)


def by_rank(cards: Array) -> Array:
    """How many, from the threes to the high joker."""
    return np.asarray(count(np.bitwise_and.outer(OF_RANK, cards)))


def lowest_of_each_rank(cards: Array) -> Array:
    """The jokers count as one rank."""
    return cards & ~(cards << 1 & 14 * _FIRSTS | cards << 2 & 12 * _FIRSTS | cards << 3 & 8 * CLUBS)


def ranks_held(cards: Array) -> tuple[Array, Array, Array, Array]:
    """The ranks that are held at least once, twice, three times and four times."""
    tally = sum(cards >> suit & CLUBS for suit in range(4))
    once, twice, thrice, all_four = (tally + (8 - n) * CLUBS >> 3 & CLUBS for n in (1, 2, 3, 4))
    return once, twice, thrice, all_four


def in_510k(cards: Array) -> Array:
    """A bit for each suit whose five, ten and king are all there."""
    return cards >> 4 * FIVE & cards >> 4 * TEN & cards >> 4 * KING & 15


def run_starts(cards: Array, length: int) -> tuple[Array, Array]:
    """The cards from which so many ranks in a row are there, and from which all but one are."""
    cards = cards & ~JOKERS
    whole, nearly = cards, np.full_like(cards, ALL)
    for step in range(1, length):
        following = cards >> 4 * step
        whole, nearly = whole & following, nearly & following | whole
    return whole, nearly
