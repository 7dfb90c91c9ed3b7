"""Stepping through a stored game with the rules."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from referee.errors import InputError
from referee.games.base import AnyGame, AnyState
from referee.games.deal import turn_seed
from referee.protocol.turns import writer_for
from referee.results.records import StoredGame, unpack_moves


class ReplayedMove(NamedTuple):
    turn: int
    """The number of the move within the game, from 1."""
    move: Any
    time: int
    """Microseconds, or records.BY_RULES or BY_STAND_IN."""


class Replay:
    """Yields each step while `state` is as it was before that move, and then makes the move."""

    def __init__(self, rules: AnyGame, game: StoredGame) -> None:
        self.hands, self._times = unpack_moves(game.play.moves)
        self.state: AnyState = rules.start(game.cards)
        self._rules = rules
        self._key = game.cards.turn_key(game.rotation, game.bots)

    def __iter__(self) -> Iterator[ReplayedMove]:
        texts = [text for hand in self.hands for text in hand.moves]
        for turn, (text, time) in enumerate(zip(texts, self._times, strict=True), start=1):
            move = self._rules.parse_move(text)
            yield ReplayedMove(turn, move, time)
            self.state.play(move)

    def turn_bytes(self, step: ReplayedMove) -> bytes:
        """The Turn message of the current step, just as it was sent."""
        return writer_for(self._rules).write(self.state, turn_seed(self._key, step.turn))

    def seek(self, turn: int) -> ReplayedMove:
        for step in self:
            if step.turn == turn:
                return step
        raise InputError(f"that game has turns 1 to {len(self._times)}, and no turn {turn}")
