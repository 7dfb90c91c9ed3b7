"""A turn before it is written, so that each link can put it in its own protocol."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Protocol

from referee.games.base import AnyRules, AnyState
from referee.games.deal import game_id, turn_seed
from referee.games.events import Event
from referee.protocol import TimeControl
from referee.protocol.lines import TurnParts, turn_lines
from referee.protocol.turns import writer_for

_AFTER_THE_END = 0


class Question(Protocol):
    """It is written from its game as that stands, so no move may be made until it is answered."""

    game_id: bytes
    moves: int
    """How many are legal. None are in a game's last turn, which only tells how it ended."""
    game_time_left: float
    """Infinite without a `game_time`."""

    @property
    def place(self) -> str:
        """Its game and turn for a log, if it has them. No bot is told this."""

    def events(self, skip: int) -> Sequence[Event]:
        """The public events of its game so far, but for the first `skip`."""

    def message(self, events: Sequence[Event] = ()) -> bytes:
        """A serialised Turn."""

    def text(self, events: Sequence[Event] = ()) -> str:
        """The lines of the line protocol, up to and with `go`."""


def for_a_file(question: Question) -> bytes:
    """The Turn as a fresh process would get it, with every event of the game so far."""
    return question.message(question.events(0))


class Questioner:
    """Makes the questions of one game, and keeps account of each seat's `game_time`."""

    __slots__ = ("game_ids", "key", "move_time", "number", "rules", "state", "time_left", "writer")

    def __init__(
        self, rules: AnyRules, state: AnyState, key: bytes, control: TimeControl, number: int = 0
    ) -> None:
        """`key` is from `Deal.turn_key`, and `number` is the game's in a store."""
        self.rules = rules
        self.state = state
        self.key = key
        self.number = number
        self.writer = writer_for(rules)
        self.move_time = control.move_time
        self.game_ids = [game_id(key, seat) for seat in range(rules.players)]
        self.time_left = [control.game_time or math.inf] * rules.players

    def question(self, turn: int) -> Question:
        """For the seat to move. `turn` is the number of the move within the game, from 1."""
        return _LiveQuestion(self, self.state.seat, turn)

    def last_question(self, seat: int) -> Question:
        """For a seat of a game that is over."""
        return _LiveQuestion(self, seat, _AFTER_THE_END)

    def charge(self, microseconds: int) -> None:
        """To the seat to move."""
        self.time_left[self.state.seat] -= microseconds / 1e6


class _LiveQuestion:
    __slots__ = ("_game", "_seat", "_turn", "game_id", "game_time_left", "moves")

    def __init__(self, game: Questioner, seat: int, turn: int) -> None:
        self._game = game
        self._seat = seat
        self._turn = turn
        self.game_id = game.game_ids[seat]
        self.moves = len(game.state.legal)
        self.game_time_left = max(game.time_left[seat], 0.0)

    @property
    def place(self) -> str:
        turn = "result" if self._turn == _AFTER_THE_END else f"turn {self._turn}"
        return f"game {self._game.number}, {turn}" if self._game.number else ""

    def events(self, skip: int) -> Sequence[Event]:
        return self._game.state.events(skip)

    def message(self, events: Sequence[Event] = ()) -> bytes:
        game, left = self._game, self.game_time_left
        clock = min(game.move_time, left), left
        message = game.writer.write(game.state, self._seat, self._seed(), self.game_id, clock)
        return message + game.writer.write_events(events) if events else message

    def text(self, events: Sequence[Event] = ()) -> str:
        game, left = self._game, self.game_time_left
        parts = TurnParts(
            rules=game.rules,
            seed=int.from_bytes(self._seed(), "little"),
            game_id=self.game_id,
            seat=self._seat,
            time_left=min(game.move_time, left),
            game_time_left=left,
            view=game.state.view_of(self._seat),
            legal=game.state.legal,
        )
        return turn_lines(parts, events)

    def _seed(self) -> bytes:
        # The last turn has no number, and its seed must not be one that another seat gets too.
        return turn_seed(self._game.key, self._turn or -1 - self._seat)
