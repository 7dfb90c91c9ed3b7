"""The games of a ladder's block: one table on a few deals, in all rotations."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from referee.games import seating
from referee.games.base import AnyRules
from referee.tournament.schedule.fixtures import Table, by_lot


class BlockGame(NamedTuple):
    deal: int
    """The deal's number, counted through the whole ladder so that no two blocks share one."""
    rotation: int
    bots: tuple[str, ...]


def block_games(
    rules: AnyRules, seed: str, table: Table, deals: range, mixed: bool
) -> Iterator[BlockGame]:
    """Yield a block's games. Stored games are verified against them, so they must not change."""
    bots = by_lot(table, seed)
    cycle: tuple[seating.Rotations, ...]
    if rules.has_one_side:  # A deal's "rotations" are then the bots' own games.
        cycle = (tuple((bot,) * rules.players for bot in range(len(bots))),)
    else:
        cycle = seating.cycle(rules.sides, mixed, len(bots))
    for deal in deals:
        for rotation, seats in enumerate(cycle[(deal - 1) % len(cycle)]):
            yield BlockGame(deal, rotation, tuple(bots[bot] for bot in seats))
