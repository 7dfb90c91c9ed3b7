"""The legal moves of many hands at once. A move is its cards, with its shape in the bits above."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from network import Array
from tricks.arrays import count

from referee.sdk.zheng_fen import Kind, Move, Rank
from zheng_fen import cardsets
from zheng_fen.cardsets import ALL, CARDS, HIGH_JOKER, JOKER
from zheng_fen.patterns import patterns

KINDS = list(Kind)
SPECIALS = Kind.MIXED_510K, Kind.SUITED_510K, Kind.FOUR_TWOS
PASS, MIXED = KINDS.index(Kind.PASS), KINDS.index(Kind.MIXED_510K)
RANKS = HIGH_JOKER + 1
NOTHING = PASS * RANKS << len(CARDS)
"""The pass, which is also what a leader has to beat."""


def kind_and_rank(moves: Array) -> tuple[Array, Array]:
    return np.divmod(moves >> len(CARDS), RANKS)


def number_of(move: Move) -> int:
    shape = KINDS.index(move.kind) * RANKS + (move.rank or Rank.THREE) - Rank.THREE
    return shape << len(CARDS) | cardsets.set_of(move.cards)


def text_of(move: int) -> str:
    number, rank = divmod(move >> len(CARDS), RANKS)
    title = KINDS[number] if number >= MIXED else f"{KINDS[number]}/{Rank(rank + Rank.THREE)}"
    return " ".join([title, *(str(card) for at, card in enumerate(CARDS) if move >> at & 1)])


class Finder:
    """It keeps sets of patterns as rows of bits, and intersects those that a turn calls for."""

    def __init__(self, rules: Any) -> None:
        every = patterns(rules)
        kind, rank, size = np.array([(KINDS.index(p.kind), p.rank, p.size) for p in every]).T
        cards = np.array([each.cards for each in every])
        more = np.array([np.bincount(each.more, minlength=JOKER + 1) for each in every]).T
        places = 4 * np.arange(JOKER + 1)[:, None]
        self._begun = (kind * RANKS + rank) << len(CARDS) | cards
        self._wanted = [((more > taken) * (15 << places)).sum(axis=0) for taken in range(4)]

        holding, needed = np.arange(16)[:, None, None], cards >> places & 15
        enough = _packed((holding & needed == needed) & (count(holding & ~needed) >= more))
        by_two_ranks = enough[:, None, 1::2] & enough[None, :, ::2]
        self._fitting = [by_two_ranks[:, :, byte].ravel() for byte in range(7)]

        sizes, kinds, ranks = (each[..., None] for each in np.ogrid[:19, : len(KINDS), :RANKS])
        higher = _packed((kind == kinds) & (rank > ranks)) & _packed(size == sizes)
        self._beating = higher | _packed((kind >= MIXED) & (kind > kinds))
        self._beating[0, PASS] = _packed(kind != PASS)

    def legal(self, hands: Array, to_beat: Array) -> tuple[Array, Array]:
        answers = self._beating[count(to_beat & ALL), *kind_and_rank(to_beat)]
        width = answers.shape[1]
        at = np.flatnonzero(answers != 0)
        (table, word), bits = np.divmod(at, width), answers.take(at)
        for byte, fitting in enumerate(self._fitting):
            bits &= fitting.take(((hands >> 8 * byte & 255) * width).take(table) + word)
        at = np.flatnonzero(bits)
        found = np.flatnonzero(np.unpackbits(bits[at].view(np.uint8)).view(bool))
        at = at[found >> 6]
        table, pattern = table[at], word[at] * 64 + (found & 63)

        moves, hands = self._begun[pattern], hands[table]
        for wanted in self._wanted:
            moves |= cardsets.lowest_of_each_rank(hands & ~moves & wanted[pattern])
        # A five, ten and king that happen to be of one suit are found as that too.
        real = (moves >> len(CARDS) != MIXED * RANKS) | (cardsets.in_510k(moves) == 0)
        return table[real], moves[real]


finder = cache(Finder)


def _packed(flags: Array) -> Array:
    spare = [(0, 0)] * (flags.ndim - 1) + [(0, -flags.shape[-1] % 64)]
    return np.ascontiguousarray(np.packbits(np.pad(flags, spare), axis=-1)).view(np.uint64)
