"""A ladder's blocks in its store."""

from __future__ import annotations

import itertools
import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from referee.match.outcome import Outcome, takeovers
from referee.store.reader import FaultRow, Store, clamp
from referee.store.writer import Writer

_BLOCKS = """
    SELECT blocks.id, leader.name, tables.names, mixed, first_deal, deals, first_game, blocks.games,
        request, ended, abandoned
    FROM blocks CROSS JOIN tables ON tables.id = tbl CROSS JOIN bots AS leader ON leader.id = leader
"""
_OF_THE_BLOCK = "games.id BETWEEN :first AND :last"
_OWN_RESULTS = """
    bots CROSS JOIN block_results AS own ON own.bot = bots.id
    CROSS JOIN blocks ON blocks.id = own.block
"""


class Block(NamedTuple):
    number: int
    leader: str
    table: tuple[str, ...]
    mixed: bool
    deals: range
    games: range
    request: int | None
    """The id of the request, if the block's leader asked for it."""
    ended: float | None
    abandoned: bool

    @property
    def rated(self) -> bool:
        return self.request is None


class BlockResult(NamedTuple):
    block: Block
    games: int
    score: float
    faults: int


class GameResult(NamedTuple):
    game: int
    deal: int
    bots: list[str]
    outcome: Outcome


class Blocks:
    def __init__(self, store: Store) -> None:
        self._reader = store
        self._sql = store._sql

    def every_one(self) -> Iterator[Block]:
        return self._blocks("ORDER BY blocks.id")

    def in_play(self) -> list[Block]:
        return list(self._blocks("WHERE ended IS NULL ORDER BY blocks.id"))

    def numbered(self, number: int) -> Block | None:
        return next(self._blocks("WHERE blocks.id = ?", clamp(number)), None)

    def of_game(self, game: int) -> Block | None:
        clause = "WHERE first_game <= ? ORDER BY first_game DESC LIMIT 1"
        return next((b for b in self._blocks(clause, clamp(game)) if game in b.games), None)

    def for_request(self, request: int) -> Block | None:
        return next(self._blocks("WHERE request = ?", request), None)

    def next_game(self) -> int:
        return int(self._sql("SELECT coalesce(max(id), 0) + 1 FROM games").fetchone()[0])

    def next_deal(self) -> int:
        return int(self._sql("SELECT coalesce(max(id), 0) + 1 FROM deals").fetchone()[0])

    def rated_deals(self) -> dict[str, int]:
        """Return how many rated deals each bot has in the blocks that have ended."""
        sums = "SELECT bot, sum(rated_deals) AS deals FROM block_results GROUP BY bot"
        return dict(self._sql(f"SELECT name, deals FROM ({sums}) JOIN bots ON bots.id = bot"))

    def played(self, block: Block) -> list[GameResult]:
        rows = self._sql(
            f"""
            SELECT games.id, deal, plays.id, stand_ins, name, score, place, forfeit, withdrawn != ''
            FROM games CROSS JOIN plays ON plays.id = games.play
            CROSS JOIN seats ON seats.play = games.play
            CROSS JOIN bots ON bots.id = seats.bot WHERE {_OF_THE_BLOCK} ORDER BY games.id, seat
            """,
            _span(block),
        ).fetchall()
        games, rules = [], self._reader.rules
        for (game, deal, play, stand_ins), seats in itertools.groupby(rows, lambda row: row[:4]):
            bots, scores, places, forfeits, out = zip(*(row[4:] for row in seats), strict=True)
            since = takeovers(rules, stand_ins, self._reader._faults(play))
            outcome = Outcome(rules, scores, places, forfeits, since, out)
            games.append(GameResult(game, deal, list(bots), outcome))
        return games

    def results_of(self, bot: str, most: int, until: float, skip: int = 0) -> list[BlockResult]:
        """Return a bot's results in rated blocks that had ended by `until`, the latest first."""
        rows = self._sql(
            f"""
            SELECT block, own.games, score, faults FROM {_OWN_RESULTS}
            WHERE name = ? AND request IS NULL AND ended <= ? ORDER BY block DESC LIMIT ? OFFSET ?
            """,
            [bot, until, most, clamp(skip)],
        ).fetchall()
        return [
            BlockResult(block, *figures)
            for number, *figures in rows
            if (block := self.numbered(number))
        ]

    def faults_of(self, bot: str, most: int) -> list[FaultRow]:
        """Return a bot's latest faults, in ended blocks that were rated or that it asked for."""
        rows = self._sql(
            f"""
            SELECT faults.id, games.id, turn, faults.seat, name, kind, seconds, message, output
            FROM {_OWN_RESULTS}
            CROSS JOIN games ON games.id BETWEEN first_game AND first_game + blocks.games - 1
            CROSS JOIN faults ON faults.play = games.play
            CROSS JOIN seats ON seats.play = faults.play AND seats.seat = faults.seat
            WHERE name = ? AND own.faults AND seats.bot = bots.id
                AND (request IS NULL OR leader = bots.id)
            ORDER BY own.block DESC LIMIT ?
            """,
            [bot, most],
        )
        return list(map(FaultRow._make, rows))

    def _blocks(self, clause: str, *values: int) -> Iterator[Block]:
        for row in self._sql(f"{_BLOCKS} {clause}", values):
            number, leader, names, mixed, deal, deals, game, games, request, ended, abandoned = row
            spans = range(deal, deal + deals), range(game, game + games)
            table = tuple(json.loads(names))
            yield Block(number, leader, table, bool(mixed), *spans, request, ended, bool(abandoned))


class BlockWriter(Blocks):
    def __init__(self, store: Writer) -> None:
        super().__init__(store)
        self._store = store

    def begin(
        self,
        leader: int,
        table: Sequence[str],
        mixed: bool,
        games: Sequence[tuple[int, int, str]],
        request: int | None = None,
    ) -> Block:
        """Store a new block. Each game is a deal from `next_deal` on, a rotation and a seating."""
        with self._store.transaction():
            first, table_id = self.next_game(), self._store.table_id(table)
            deals = sorted({deal for deal, _, _ in games})
            for deal in deals:
                self._sql("INSERT INTO deals VALUES (?, '[]', ?)", [deal, deal])
            for game, (deal, rotation, seating) in enumerate(games, first):
                position = game if request is None else None
                row: list[Any] = [game, deal, table_id, rotation, seating, position]
                self._sql("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, NULL)", row)
            row = [leader, table_id, mixed, deals[0], len(deals), first, len(games), request]
            query = "INSERT INTO blocks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, NULL, 0)"
            block = self.numbered(self._sql(query, row).lastrowid or 0)
        assert block
        return block

    def end(self, block: Block, now: float) -> int:
        """End a block, without the deals that lack a rotation. Returns how many deals are rated."""
        values = _span(block) | {"block": block.number, "now": now}
        unfinished = f"SELECT deal FROM games WHERE {_OF_THE_BLOCK} AND play IS NULL"
        with self._store.transaction():
            given_up = f"UPDATE games SET position = NULL WHERE deal IN ({unfinished})"
            self._sql(given_up, values)
            query = f"UPDATE blocks SET ended = :now, abandoned = EXISTS ({unfinished})"
            self._sql(f"{query} WHERE id = :block", values)
            query = f"SELECT count(DISTINCT deal) FROM games WHERE {_OF_THE_BLOCK} AND position"
            (deals,) = self._sql(query, values).fetchone()
            self._sql(
                f"""
                INSERT INTO block_results
                SELECT bot, :block, :deals, count(DISTINCT games.id), avg(score), count(faults.id)
                FROM games CROSS JOIN seats ON seats.play = games.play
                LEFT JOIN faults ON faults.play = seats.play AND faults.seat = seats.seat
                WHERE {_OF_THE_BLOCK} GROUP BY bot
                """,
                values | {"deals": deals},
            )
        return int(deals)


def _span(block: Block) -> dict[str, Any]:
    return {"first": block.games[0], "last": block.games[-1]}
