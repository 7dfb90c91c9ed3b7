"""Every way to make a combination, as the cards that it takes and how many more of each rank.

Moves that differ only in suits share a pattern. The longest runs, which hardly occur, have none.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement, product
from typing import Any, NamedTuple

from referee.sdk.zheng_fen import Kind
from zheng_fen.cardsets import ACE, FIVE, HIGH_JOKER, JOKER, JOKERS, KING, TEN, THREE, TWO

SETS = Kind.SINGLE, Kind.PAIR, Kind.TRIPLE, Kind.QUARTET
RUNS = {Kind.PAIR_RUN: (2, 7), Kind.TRIPLE_RUN: (3, 5), Kind.QUARTET_RUN: (4, 4)}
"""The cards of each rank, and the most ranks."""
LONGEST_SUIT_RUN = 8
COUNTING = FIVE, TEN, KING


class Pattern(NamedTuple):
    kind: Kind
    rank: int
    """Of a special or a pass, 0."""
    more: tuple[int, ...] = ()
    """The ranks of the cards whose suits do not matter. JOKER is either of the two."""
    cards: int = 0

    @property
    def size(self) -> int:
        return len(self.more) + self.cards.bit_count()


def patterns(rules: Any) -> list[Pattern]:
    top = TWO if rules.twos_in_runs else ACE
    wild = [*_full_houses(top), *_suit_runs(top)]
    if rules.wild_jokers == "sets":
        wild = [each for each in wild if JOKER not in each.more]
    return list(dict.fromkeys([*_specials(), *_sets(), *_runs(top), *wild]))


def _specials() -> Iterator[Pattern]:
    yield Pattern(Kind.PASS, 0)
    yield Pattern(Kind.MIXED_510K, 0, COUNTING)
    for suit in range(4):
        yield Pattern(Kind.SUITED_510K, 0, cards=sum(1 << 4 * rank + suit for rank in COUNTING))
    yield Pattern(Kind.FOUR_TWOS, 0, (TWO,) * 4)


def _sets() -> Iterator[Pattern]:
    for (size, kind), rank in product(enumerate(SETS, 1), range(JOKER)):
        for more in _with_jokers([rank] * size):
            if rank in more and more != (TWO,) * 4:
                yield Pattern(kind, rank, more)
    yield Pattern(Kind.SINGLE, JOKER, cards=1 << 52)
    yield Pattern(Kind.SINGLE, HIGH_JOKER, cards=1 << 53)
    yield Pattern(Kind.PAIR, JOKER, cards=JOKERS)


def _runs(top: int) -> Iterator[Pattern]:
    for kind, (width, longest) in RUNS.items():
        for ranks in _stretches(3, longest, top):
            for more in _with_jokers([*ranks] * width):
                yield Pattern(kind, ranks[-1], more)


def _suit_runs(top: int) -> Iterator[Pattern]:
    for ranks, jokers in product(_stretches(5, LONGEST_SUIT_RUN, top), range(3)):
        for naturals in combinations(ranks, len(ranks) - jokers):
            clubs = sum(1 << 4 * rank for rank in naturals)
            for suit in range(4):
                yield Pattern(Kind.SUIT_RUN, ranks[-1], (JOKER,) * jokers, clubs << suit)


def _full_houses(top: int) -> Iterator[Pattern]:
    extras = [
        (low, high)
        for low, high in combinations_with_replacement(range(JOKER + 1), 2)
        if low in (high, THREE) or high == JOKER or (low in COUNTING and high in COUNTING)
    ]
    for rank, jokers in product(range(JOKER), range(3)):
        triple = (rank,) * (3 - jokers) + (JOKER,) * jokers
        for extra in extras:
            yield Pattern(Kind.FULL_HOUSE, rank, tuple(sorted(triple + extra)))
        for low, suit in product(range(THREE + 1, top), range(4)):
            yield Pattern(Kind.FULL_HOUSE, rank, triple, 0x11 << 4 * low + suit)


def _stretches(shortest: int, longest: int, top: int) -> Iterator[range]:
    for length in range(shortest, longest + 1):
        for low in range(top + 2 - length):
            yield range(low, low + length)


def _with_jokers(ranks: list[int]) -> Iterator[tuple[int, ...]]:
    """These ranks, with a joker in place of none, one or two."""
    for jokers in range(3):
        for replaced in combinations_with_replacement(sorted(set(ranks)), jokers):
            if all(ranks.count(rank) >= replaced.count(rank) for rank in replaced):
                more = sorted(ranks)
                for rank in replaced:
                    more.remove(rank)
                yield (*more, *[JOKER] * jokers)
