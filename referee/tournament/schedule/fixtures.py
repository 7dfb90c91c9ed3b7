"""Which games a tournament consists of, and their order."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from referee.games import seating
from referee.games.base import AnyRules
from referee.games.deal import derive
from referee.runner.process_reuse import MOST_LIVE_BOTS
from referee.units import counted

MOST_TABLES = 100_000
MOST_GAMES = 10_000_000
_LARGEST_BLOCK = 1024
_FIRST_BLOCK = 32

Table = tuple[str, ...]
"""The sorted names of the bots that play together."""


class Fixture(NamedTuple):
    """One deal at one table."""

    table: Table
    number: int
    seatings: tuple[tuple[str, ...], ...]
    """For each rotation, the bot in each seat."""
    block: range
    """The deal numbers that every table plays before any table goes on."""


@dataclass(frozen=True)
class Schedule:
    rules: AnyRules
    seed: str
    tables: Sequence[Table]
    deals: int
    mixed: bool

    @property
    def cycle(self) -> tuple[seating.Rotations, ...]:
        return seating.cycle(self.rules.sides, self.mixed, len(self.tables[0]))

    @property
    def games(self) -> int:
        return len(self.tables) * _games_of_a_table(self.cycle, self.deals)

    def fixtures(self) -> Iterator[Fixture]:
        """Yield the fixtures in schedule order: by block of deals, then by table, then by deal."""
        cycle = self.cycle
        for block in _blocks(self.deals):
            for table in self.tables:
                bots = by_lot(table, self.seed)
                named = {
                    step: tuple(tuple(bots[bot] for bot in seats) for seats in cycle[step])
                    for step in {(number - 1) % len(cycle) for number in block}
                }
                for number in block:
                    yield Fixture(table, number, named[(number - 1) % len(cycle)], block)


def by_lot(table: Table, seed: str) -> list[str]:
    """Return a table's bots in a seeded order, so that no seating favours the alphabet."""
    return sorted(table, key=lambda bot: derive(seed.encode(), bot, *table))


def round_robin(
    rules: AnyRules, mixed: bool, bots: list[str], challenger: str | None
) -> list[Table]:
    """Return every table that the bots can form, or every one that includes the challenger."""
    size = seating.table_size(rules.sides, mixed, len(bots))
    fixed = [challenger] if challenger else []
    others = sorted(set(bots) - set(fixed))
    return [
        tuple(sorted([*fixed, *rest])) for rest in itertools.combinations(others, size - len(fixed))
    ]


def size_problem(
    rules: AnyRules, mixed: bool, bots: int, deals: int, wanted: int | None, challenger: str | None
) -> tuple[str, str] | None:
    """Return the key to change and why, if the tournament is too large to play."""
    size = seating.table_size(rules.sides, mixed, bots)
    possible = math.comb(bots - 1, size - 1) if challenger else math.comb(bots, size)
    tables = min(possible, wanted or possible)
    per_table = _games_of_a_table(seating.cycle(rules.sides, mixed, size), deals)
    if tables <= MOST_TABLES and tables * per_table <= MOST_GAMES:
        return None
    problem = (
        f"{tables:,} table(s) of {deals:,} deals make {tables * per_table:,} games; the limits are "
        f"{MOST_TABLES:,} tables and {MOST_GAMES:,} games."
    )
    if rules.has_one_side or MOST_GAMES // per_table < least_tables(bots, size):
        return "deals", f"{problem} Play fewer deals."
    advice = min(enough_tables(bots, size), MOST_TABLES, MOST_GAMES // per_table)
    return "tables", f"{problem} Try `tables = {advice}`, which picks a balanced set."


def linking_problem(rules: AnyRules, mixed: bool, bots: int, wanted: int | None) -> str | None:
    """Return why `wanted` tables are too few for one ranking of so many bots, if they are."""
    least = least_tables(bots, seating.table_size(rules.sides, mixed, bots))
    if not wanted or wanted >= least:
        return None
    return (
        f"{counted(wanted, 'table')} cannot link {bots:,} bots, so they could not be ranked "
        f"against each other. The least number that does is {least:,}."
    )


def least_tables(bots: int, size: int) -> int:
    """Return the fewest tables of `size` that link all bots. Bots that play alone need none."""
    # Each table has one bot of an earlier table, and brings in the rest.
    return math.ceil((bots - 1) / (size - 1)) if size > 1 else 0


def enough_tables(bots: int, size: int) -> int:
    """Return the number of tables at which every pair meets about twice."""
    return 2 * math.ceil(bots * (bots - 1) / (size * (size - 1)))


def _games_of_a_table(cycle: Sequence[seating.Rotations], deals: int) -> int:
    rounds, rest = divmod(deals, len(cycle))
    return rounds * sum(map(len, cycle)) + sum(map(len, cycle[:rest]))


def _blocks(deals: int) -> Iterator[range]:
    """Yield ranges of deals: small at first, so that all tables play early, and then large."""
    done = 0
    while done < deals:
        end = min(deals, done + min(max(done, _FIRST_BLOCK), _LARGEST_BLOCK))
        yield range(done + 1, end + 1)
        done = end


def most_live_bots(schedule: Schedule, bots: int) -> int:
    """Return the bound on one worker's live processes, which is enough to restart none."""
    table = len(schedule.tables[0])
    copies = -(-schedule.rules.players // table)
    return min(MOST_LIVE_BOTS, bots * copies * max(map(len, schedule.cycle)))
