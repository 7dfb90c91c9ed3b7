"""The stored moves as examples to learn from."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from referee.match.records import StoredGame
from referee.protocol.v1.lazy_pb2 import LazyTurn
from referee.sdk.turn import Memories, read_turn
from referee.store.reader import Store, open_store
from referee.store.replay import Replay


class Decision(NamedTuple):
    """A move that a bot chose, with how its game turned out."""

    turn: Any
    """The `sdk.Turn`, as the bot was given it."""
    choice: Any
    """The move that the bot chose, which is one of `turn.legal`."""
    outcome: SeatOutcome
    """How the game turned out for the seat that made the move."""


class _OfTheGame(NamedTuple):
    game: int
    bot: str
    seat: int
    score: float
    place: int


class SeatOutcome(_OfTheGame):
    """How a game turned out for one seat: a tuple of `game`, `bot`, `seat`, `score` and `place`.

    `turn` and `hand_points` are attributes only, so that the tuple unpacks into five names.
    """

    turn: int
    """The number of the move within the game, from 1."""
    hand_points: float
    """What the seat scored in the hand that the move was made in."""


def decisions(folder: Path, bot: str | None) -> Iterator[Decision]:
    with open_store(folder) as store:
        for game in store.rated_games():
            if bot is None or bot in game.bots:
                yield from _of_a_game(store, game, bot)


def _of_a_game(store: Store, game: StoredGame, bot: str | None) -> Iterator[Decision]:
    replay, memories, events_told = Replay(store, game), Memories(dict), [0] * len(game.bots)
    points = [hand.points for hand in replay.hands for _ in hand.moves]
    for step in replay:
        seat = replay.state.seat
        if step.time < 0 or bot not in (None, game.bots[seat]):
            continue
        question, result = replay.question(), game.play.seats[seat]
        events = question.events(events_told[seat])
        events_told[seat] += len(events)
        outcome = SeatOutcome(game.number, game.bots[seat], seat, result.score, result.place)
        outcome.turn, outcome.hand_points = step.turn, points[step.turn - 1][seat]
        turn = read_turn(LazyTurn.FromString(question.message(events)), memories)
        yield Decision(turn, step.move, outcome)
