"""What each seat has chosen to play and not to play, which tells of its cards.

A habit is a set of ranks, with a bit for each. There is one of each sort for singles, for pairs
and for all other kinds.
"""

from __future__ import annotations

import numpy as np
from network import Array

from zheng_fen.moves import NOTHING, RANKS, kind_and_rank

SORTS = PLAYED, LED, LED_ABOVE, SKIPPED, PASSED, PASSED_CHEAP, PASSED_POINTS = range(7)
WIDTHS = 3


def none_yet(seats: int, tables: int) -> Array:
    return np.zeros((len(SORTS), WIDTHS, seats, tables), np.int16)


def note(habits: Array, seat: Array, moves: Array, to_beat: Array, at_stake: Array) -> None:
    passes, leads = moves == NOTHING, to_beat == NOTHING
    kind, rank = kind_and_rank(np.where(passes, to_beat, moves))
    played = ~passes << rank
    below, would_do = played - ~passes, (1 << RANKS) - (2 << kind_and_rank(to_beat)[1])
    passed = passes * would_do
    shown = [
        *(played, leads * played, leads * below, ~leads * below & would_do),
        *(passed, passed & ~(passed << 3), passed * (at_stake >= 10)),
    ]
    _, _, seats, tables = habits.shape
    places = (np.minimum(kind, WIDTHS - 1) * seats + seat) * tables + np.arange(tables)
    for habit, ranks in zip(habits.reshape(len(SORTS), -1), shown, strict=True):
        habit[places] |= ranks
