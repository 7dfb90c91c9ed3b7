"""Choosing tables at which bots play, and pairs meet, as nearly equally often as can be."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations

from referee.tournament.schedule.balance_search import TableSearch
from referee.tournament.schedule.fixtures import Table, least_tables
from referee.tournament.schedule.linking import count_groups, link

_QUICK_SEARCH = 50_000
"""The most bots times tables that even a forecast has the time to balance."""


def balanced_tables(
    bots: Sequence[str],
    size: int,
    count: int,
    kept: Sequence[Table] = (),
    *,
    challenger: str | None = None,
    lot: Callable[[str], bytes] = str.encode,
    roughly: bool = False,
) -> list[Table]:
    """Return the `kept` tables and then new ones, up to `count` in all or as many as there are.

    A table is a sorted tuple of names. A field smaller than `size` makes one table of everyone.
    Each table holds the `challenger`, if there is one. Who meets whom follows from the order of the
    bots' `lot`s, and gives that order away. The tables link all bots if so many can.

    With `roughly`, which serves for a forecast, tables that would take long to balance are drawn.
    """
    fixed = () if challenger is None else (challenger,)
    names = sorted(set(bots) - set(fixed), key=lot)
    seats = min(size - len(fixed), len(names))
    possible = math.comb(len(names), seats)
    wanted = min(count, possible) - len(kept)
    if wanted <= 0:
        return list(kept)
    if seats == 0:
        return [fixed] if fixed else []

    number = {name: index for index, name in enumerate(names)}
    numbered = [[number[name] for name in table if name != challenger] for table in kept]
    if roughly and len(names) * max(len(names), wanted) > _QUICK_SEARCH:
        added = _drawn(len(names), seats, wanted, numbered)
    elif kept or 2 * wanted <= possible:
        added = TableSearch(len(names), seats, numbered).add(wanted)
    else:
        # All tables together are balanced, so it is enough to balance the few that are left out.
        search = TableSearch(len(names), seats, numbered)
        left_out = {tuple(sorted(table)) for table in search.add(possible - wanted)}
        every_table = combinations(range(len(names)), seats)
        added = [list(table) for table in every_table if table not in left_out]
    if not fixed:  # A challenger links all whom it meets.
        link(len(names), numbered, added)
    return [*kept, *(tuple(sorted([*fixed, *(names[bot] for bot in table)])) for table in added)]


def extended_tables(
    bots: Sequence[str],
    size: int,
    count: int,
    stored: Sequence[Table],
    *,
    challenger: str | None = None,
    lot: Callable[[str], bytes] = str.encode,
    roughly: bool = False,
) -> list[Table]:
    """Return the stored tables that the field can still play, topped up to `count`.

    There are more than `count` where that is what it takes to link every bot, or to let late
    entrants catch up. Given its own result as `stored`, it changes nothing.
    """
    field = set(bots)
    fixed = set() if challenger is None else {challenger}
    size = min(size, len(field))
    kept = playable_tables(bots, size, stored, challenger)
    count = max(count, _tables_to_link(bots, size, kept))
    seated = {name for table in kept for name in table} - fixed
    entrants, seats = len(field - fixed - seated), size - len(fixed)
    if entrants and seats:
        count = max(count, len(kept) + _tables_to_catch_up(entrants, len(seated), seats, len(kept)))
    return balanced_tables(bots, size, count, kept, challenger=challenger, lot=lot, roughly=roughly)


def fewer_tables(
    bots: Sequence[str],
    size: int,
    count: int,
    stored: Sequence[Table],
    *,
    challenger: str | None = None,
    lot: Callable[[str], bytes] = str.encode,
    roughly: bool = False,
) -> list[Table]:
    """Return `count` tables that link the bots, with as many of the first stored ones as can be."""
    kept = playable_tables(bots, size, stored, challenger)[:count]
    while kept and _tables_to_link(bots, size, kept) > count:
        kept.pop()
    return balanced_tables(bots, size, count, kept, challenger=challenger, lot=lot, roughly=roughly)


def playable_tables(
    bots: Sequence[str], size: int, stored: Sequence[Table], challenger: str | None
) -> list[Table]:
    """Return those of the stored tables that the field can still play."""
    field, fixed = set(bots), set() if challenger is None else {challenger}
    size = min(size, len(field))
    return [table for table in stored if len(table) == size and fixed <= set(table) <= field]


def _tables_to_link(bots: Sequence[str], size: int, kept: Sequence[Table]) -> int:
    """Return the least number of tables, with the kept ones, that links all the bots."""
    return len(kept) + least_tables(count_groups(bots, kept), size)


def _drawn(bots: int, seats: int, count: int, kept: list[list[int]]) -> list[list[int]]:
    """Return distinct new tables, drawn at random."""
    rng, taken = random.Random(0), {tuple(sorted(table)) for table in kept}
    if math.comb(bots, seats) < 2 * (len(kept) + count):
        free = [list(table) for table in combinations(range(bots), seats) if table not in taken]
        return rng.sample(free, count)
    drawn: list[list[int]] = []
    while len(drawn) < count:
        if tuple(table := sorted(rng.sample(range(bots), seats))) not in taken:
            taken.add(tuple(table))
            drawn.append(table)
    return drawn


def _tables_to_catch_up(entrants: int, seated: int, seats: int, stored: int) -> int:
    """Return how many new tables the entrants need to have played as often as the seated bots."""
    to_seat_everyone = math.ceil(Fraction(entrants, seats))
    if not stored:
        return to_seat_everyone

    def needed(entrants_at_table: Fraction) -> int:
        gain = entrants_at_table / entrants - (seats - entrants_at_table) / seated
        return round(Fraction(stored * seats, seated) / gain)

    # Entrants catch up soonest by playing each other, but that says little about them and the
    # rest. They meet everyone equally often unless that would more than double the schedule.
    soonest = needed(Fraction(min(entrants, seats)))
    evenly = needed(1 + Fraction((seats - 1) * (entrants - 1), seated + entrants - 1))
    possible = math.comb(seated + entrants, seats) - math.comb(seated, seats)
    return max(to_seat_everyone, min(evenly, max(soonest, stored), possible))
