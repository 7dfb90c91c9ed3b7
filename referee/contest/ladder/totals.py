"""What the games of one block add up to for each of its bots."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from referee.match.outcome import Result
from referee.store.blocks import Block, Blocks, GameResult


class Total(NamedTuple):
    results: dict[Result, int]
    """How often each result came. Two seats of one side count as one."""
    mean_score: float


def totals_of(games: Iterable[GameResult]) -> dict[str, Total]:
    """Return each bot's total, in the order in which they first sat."""
    sides: dict[str, list[tuple[Result, float]]] = defaultdict(list)
    for game in games:
        outcome = game.outcome
        seat_of = {(bot, outcome.rules.sides[seat]): seat for seat, bot in enumerate(game.bots)}
        for (bot, _), seat in seat_of.items():
            sides[bot].append((outcome.results[seat], outcome.scores[seat]))
    return {bot: _total(played) for bot, played in sides.items()}


def leaders_total(blocks: Blocks, block: Block | None) -> Total | None:
    """Return the total of the bot for which a block was played, once the block has ended."""
    return totals_of(blocks.played(block)).get(block.leader) if block and block.ended else None


def _total(played: list[tuple[Result, float]]) -> Total:
    results = [result for result, _ in played]
    counts = {each: results.count(each) for each in Result if each in results}
    return Total(counts, fmean(score for _, score in played))
