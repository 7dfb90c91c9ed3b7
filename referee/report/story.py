"""A stored game as frames, each with its turn and who chose the move."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import NamedTuple

from referee.errors import RefereeError
from referee.games.base import AnyGame, IllegalMove
from referee.report.games import narrator_of
from referee.report.narration import Frame
from referee.results.records import StoredGame, unpack_moves
from referee.results.store import Store


class Move(NamedTuple):
    seat: int
    text: str
    time: int
    """Microseconds, or records.BY_RULES or BY_STAND_IN."""


class Beat(NamedTuple):
    turn: int
    """The number of the latest move, as `referee reproduce` counts it; 0 before the first."""
    frame: Frame
    move: Move | None = None
    """None if the frame shows a deal or an outcome."""


class Story:
    def __init__(self, rules: AnyGame, game: StoredGame) -> None:
        self._rules = rules
        self._game = game
        hands, self._times = unpack_moves(game.play.moves)
        self._texts = [text for hand in hands for text in hand.moves]

    @property
    def turns(self) -> int:
        return len(self._texts)

    def __iter__(self) -> Iterator[Beat]:
        narrator = narrator_of(self._rules)(self._rules, self._game.cards)
        parse = functools.cache(self._rules.parse_move)
        yield Beat(0, narrator.deal())
        for turn, (text, time) in enumerate(zip(self._texts, self._times, strict=False), start=1):
            move = Move(narrator.state.seat, text, time)
            try:
                shown, *outcomes = narrator.play(parse(text))
            except IllegalMove as error:
                raise RefereeError(
                    f"game {self._game.number} breaks the rules at turn {turn} ({error}), so the "
                    "store was altered. `referee verify` names every such game."
                ) from None
            yield Beat(turn, shown, move)
            for frame in outcomes:
                yield Beat(turn, frame)


def has_won(rules: AnyGame, game: StoredGame, seat: int) -> bool:
    """Whether a seat came first, or solved the deal in a game that can be solved."""
    result = game.play.seats[seat]
    best = result.place == 1 if rules.solved_score is None else result.score == rules.solved_score
    return best and not result.forfeit


def same_deal(store: Store, game: int) -> list[int]:
    """A game, and then the others that were played with its cards in the same schedule."""
    query = """
        SELECT other.id FROM games AS this CROSS JOIN games AS other ON other.deal = this.deal
        WHERE this.id = ? AND other.id != this.id
            AND (other.position IS NULL) = (this.position IS NULL)
            AND EXISTS (SELECT 1 FROM plays WHERE game = other.id)
        ORDER BY other.id
    """
    return [game, *(number for (number,) in store.sql(query, [game]))]
