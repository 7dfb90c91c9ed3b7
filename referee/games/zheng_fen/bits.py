"""Sets of cards as the bits of an integer, and the arithmetic that makes them quick.

Each rank from 3 up to 2 has four bits, for clubs, diamonds, hearts and spades. The jokers are last:

    bit    53  52 | 51  50  49  48 | ... |  7   6   5   4 |  3   2   1   0
    card   RJ  BJ | 2S  2H  2D  2C | ... | 4S  4H  4D  4C | 3S  3H  3D  3C

So a shift by four moves every card by one rank, and one addition adds thirteen small counters.
A set of ranks is the set of their clubs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any, TypeAlias, TypeVar

from referee.games import cards
from referee.games.cards import Card
from referee.games.memo import Memo

CardSet: TypeAlias = int
RankSet: TypeAlias = int
Piece = TypeVar("Piece", bytes, str, tuple[Any, ...])

DECK = (*cards.DECK[4:], *cards.DECK[:4], *cards.JOKERS)
"""The 54 cards, weakest first."""
BIT = {card: 1 << place for place, card in enumerate(DECK)}


def card_set(some: Iterable[Card]) -> CardSet:
    """Return the set of these cards, which must all differ."""
    return sum(map(BIT.__getitem__, some))


def _with_rank(*ranks: str) -> CardSet:
    return card_set(card for card in DECK if card.rank in ranks)


ALL = card_set(DECK)
JOKERS = _with_rank("BJ", "RJ")
NATURALS = ALL ^ JOKERS
THREES, FIVES, TENS, KINGS, TWOS = map(_with_rank, "35TK2")
COUNTING = FIVES | TENS | KINGS
SUITS = tuple(card_set(card for card in DECK if card.suit == suit) for suit in cards.SUITS)
OF_RANK = dict(enumerate(map(_with_rank, [*"3456789TJQKA2", "BJ", "RJ"]), start=3))
"""The cards of each rank, by the rank's number."""
ABOVE = {rank: sum(OF_RANK[other] for other in OF_RANK if other > rank) for rank in range(18)}

_WORTH_TEN = TENS | KINGS
_ONES = SUITS[0]
_EVERY_OTHER = SUITS[0] | SUITS[2]
_LOWER_TWO = SUITS[0] | SUITS[1]
_TO_REACH_EIGHT = {least: (8 - least) * _ONES for least in range(9)}


def speller(pieces: Sequence[Piece]) -> Callable[[CardSet], Piece]:
    """Return a function that joins the pieces of a set's cards, given a piece for each of DECK.

    It looks eight or ten cards up at a time, in tables of every choice among them.
    """
    tables = []
    for start, stop in pairwise((0, 8, 16, 24, 34, 44, 54)):
        table = [pieces[0][:0]]
        for piece in pieces[start:stop]:
            table += [lower + piece for lower in table]
        tables.append(table)
    a, b, c, d, e, f = tables

    def spell(cards: CardSet) -> Piece:
        # Python is quickest with numbers of up to 30 bits, and many sets have no low cards.
        low, high = cards & 0xFFFFFF, cards >> 24
        upper = d[high & 1023] + e[high >> 10 & 1023] + f[high >> 20]
        return a[low & 255] + b[low >> 8 & 255] + c[low >> 16] + upper if low else upper

    return spell


cards_in: Callable[[CardSet], tuple[Card, ...]] = speller([(card,) for card in DECK])
"""A function that returns the cards of a set, weakest first."""
split: Callable[[CardSet], tuple[CardSet, ...]] = speller([(bit,) for bit in BIT.values()])
"""A function that returns the cards of a set, weakest first, each as a set of its own."""
ranks_in = Memo[RankSet, tuple[int, ...]](
    lambda ranks: tuple(rank for rank, cards in OF_RANK.items() if ranks & cards)
).__getitem__
"""The numbers of the ranks in a set, lowest first."""


def points_in(cards: CardSet) -> int:
    return 5 * (cards & FIVES).bit_count() + 10 * (cards & _WORTH_TEN).bit_count()


def tally(cards: CardSet) -> int:
    """Return how many natural cards there are of each rank, in that rank's four bits."""
    halves = (cards & _EVERY_OTHER) + (cards >> 1 & _EVERY_OTHER)
    return (halves & _LOWER_TWO) + (halves >> 2 & _LOWER_TWO)


def at_least(counters: int, least: int) -> RankSet:
    """Return the ranks whose counter in a tally is `least` or more."""
    return counters + _TO_REACH_EIGHT[least] >> 3 & _ONES


def pair_run_starts(counters: int, jokers: int) -> RankSet:
    """Return the ranks from which a tally has three pairs in a row, with so many jokers."""
    usable = at_least(counters, 1) + at_least(counters, 2)
    return at_least(usable + (usable >> 4) + (usable >> 8), 6 - jokers)


def neighbours(naturals: CardSet) -> Iterable[CardSet]:
    """Return every two cards that are consecutive in one suit."""
    return [lower | lower << 4 for lower in split(naturals & naturals >> 4)]


def suit_run_starts(naturals: CardSet, jokers: int) -> CardSet:
    """Return the cards, held or not, that begin a suit run of five which the jokers can fill."""
    if jokers == 0:
        two = naturals & naturals >> 4
        return two and two & two >> 8 & two >> 12
    a, b, c, d, e = naturals, naturals >> 4, naturals >> 8, naturals >> 12, naturals >> 16
    all_three, two_of_three = a & b & c, a & b | c & (a | b)
    if jokers == 1:
        return all_three & (d | e) | two_of_three & d & e
    return all_three | two_of_three & (d | e) | (a | b | c) & d & e
