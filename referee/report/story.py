"""A stored game as frames, each with its turn and who chose the move."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import NamedTuple

from referee.errors import RefereeError
from referee.games.base import AnyGame, IllegalMove
from referee.games.narration import Frame
from referee.games.registry import narrator_of
from referee.results.records import StoredGame, unpack_moves


class MoveMade(NamedTuple):
    seat: int
    text: str
    time: int
    """Microseconds, or records.BY_RULES or BY_STAND_IN."""
    note: str


class StoryFrame(NamedTuple):
    turn: int
    """The number of the latest move, as `referee reproduce` counts it; 0 before the first."""
    frame: Frame
    move: MoveMade | None = None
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

    def __iter__(self) -> Iterator[StoryFrame]:
        narrator = narrator_of(self._rules)(self._rules, self._game.cards)
        parse = functools.cache(self._rules.parse_move)
        notes = {note.turn: note.text for note in self._game.play.notes}
        yield StoryFrame(0, narrator.deal())
        for turn, (text, time) in enumerate(zip(self._texts, self._times, strict=False), start=1):
            move = MoveMade(narrator.state.seat, text, time, notes.get(turn, ""))
            try:
                shown, *outcomes = narrator.play(parse(text))
            except IllegalMove as error:
                raise RefereeError(
                    f"game {self._game.number} breaks the rules at turn {turn} ({error}), so the "
                    "store was altered. `referee verify` names every such game."
                ) from None
            yield StoryFrame(turn, shown, move)
            for frame in outcomes:
                yield StoryFrame(turn, frame)


def stand_in_from(game: StoredGame, seat: int) -> int | None:
    """The turn at which a stand-in took a seat over: 0 if its bot was withdrawn before the game."""
    if game.play.stand_ins > 0 and game.play.stand_ins >> seat & 1:
        return 0
    return next((fault.turn for fault in game.play.faults if fault.seat == seat), None)


def has_won(rules: AnyGame, game: StoredGame, seat: int) -> bool:
    """Whether a seat came first, or solved the deal in a game that can be solved."""
    result = game.play.seats[seat]
    best = result.place == 1 if rules.solved_score is None else result.score == rules.solved_score
    return best and not result.forfeit
