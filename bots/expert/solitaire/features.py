"""What the network sees of a move: how many cards of each sort lie in each part that it touches.

Nothing here depends on where a hidden card lies.
"""

from __future__ import annotations

import numpy as np
from network import Array, Choices

from solitaire.cardsets import ONLY, children, flagged, of_ranks, parents, twins, union
from solitaire.layouts import FOUNDATIONS, KINGS, Layouts
from solitaire.reach import Reach

LOW = of_ranks("A23")
count = np.bitwise_count


def describe(layouts: Layouts, row: Array, target: Array, card: Array) -> Choices:
    """For the moves of these cards, in these layouts, to these places."""
    face_up, hidden = layouts.face_up, layouts.hidden
    columns, lasts = layouts.cards & face_up[:, None], ONLY[layouts.last]
    face_down = count(layouts.cards & hidden[:, None])
    loose, disorder = layouts.loose & face_up, layouts.disorder()
    bases = flagged(count(layouts.carried) == _at(count(columns), layouts.place)) & face_up
    in_runs, near = (flagged(disorder <= most) & face_up for most in (0, 1))

    reach = Reach(layouts)
    from_elsewhere = reach.from_elsewhere
    sorts = np.stack(
        [
            *(loose, bases & loose, hidden, union(lasts), in_runs, near, layouts.due),
            from_elsewhere(parents(columns & loose[:, None])),
            from_elsewhere(parents(columns & (bases & loose)[:, None])),
            from_elsewhere(children(lasts)) & face_up,
            from_elsewhere(children(columns & near[:, None])) & loose,
            loose & ~from_elsewhere(children(columns)),
            *(parents(hidden), children(hidden) & loose),
            face_up & LOW,
            *reach.forwards(),
            *reach.backwards(bases & loose),
        ]
    )

    source, pile = layouts.place[row, card], layouts.carried[row, card]
    left, joined = columns[row, source] & ~pile, columns[row, target]
    mover, covered, end = ONLY[card], lasts[row, target], lasts[row, source]
    uncovered, bases, loose = ONLY[layouts.beneath[row, card]] & left, bases[row], loose[row]
    parts = [
        *(mover, twins(mover), children(mover), uncovered, twins(uncovered)),
        *(children(uncovered) & ~left, twins(covered), end, pile ^ mover, left, joined),
        *(left & bases, joined & bases),
    ]
    of_each_move = sorts.take(row, axis=1)
    pairs = [count(part & of_each_move) for part in parts]
    empty = layouts.cards[:, :FOUNDATIONS] == 0
    facts = [
        *(target == FOUNDATIONS, (joined == 0) & (target != FOUNDATIONS), card // 8),
        *(mover & KINGS != 0, bases & left & KINGS != 0, bases & joined & KINGS != 0),
        *(face_down[row, source], face_down[row, target], face_down[row, source] * (left == 0)),
        *(count(each) // 2 for each in (pile, left, joined)),
        # A card cannot reach a parent in its own column.
        count(parents(pile & loose & ~mover) & joined),
        count(parents(joined & loose) & pile),
        count(parents(left & loose) & pile),
        count(parents(pile & loose & ~mover) & left),
        count(children(end) & joined & loose),
    ]
    whole = [
        *(count(sorts) // 2),
        *count(sorts[:2, None] & sorts[3:]).reshape(-1, len(hidden)),
        *np.sort(face_down[:, :FOUNDATIONS]).T,
        *(count(KINGS & each) for each in (hidden, sorts[0], sorts[1])),
        *(empty.sum(axis=1), (face_down > 0).sum(axis=1), np.bincount(row) // 2),
        *(layouts.stall // 2, layouts.runs_open, layouts.may_open == KINGS),
    ]
    moves = np.vstack([*pairs, *facts], dtype=np.uint8, casting="unsafe").T
    return Choices(np.array(whole, np.uint8).T, moves, row)


def _at(by_place: Array, place: Array) -> Array:
    return np.take_along_axis(by_place, place, axis=1)
