"""One question to a bot."""

from __future__ import annotations

import os
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic

from referee.games.base import Game, IllegalMove, MoveT, State, ViewT
from referee.protocol.turns import reader_for
from referee.protocol.v1.lazy_pb2 import LazyTurn


class Turn(Generic[MoveT, ViewT]):
    """What a bot is given to choose a move: `rules`, `view`, `legal` and `rng`."""

    __slots__ = ("_read_view", "_rng", "_seed", "_source", "_view", "legal", "rules")

    def __init__(
        self,
        rules: Game[MoveT, ViewT],
        legal: tuple[MoveT, ...],
        seed: int,
        read_view: Callable[[Any], ViewT],
        source: object,
    ) -> None:
        self.rules = rules
        """The game's `name`, its `players` and each of its options."""
        self.legal = legal
        """The moves to choose from, in the game's fixed order."""
        # A view and a generator cost more than all the rest of a turn, so both wait until used.
        self._seed = seed
        self._rng: random.Random | None = None
        self._read_view = read_view
        self._source = source
        self._view: ViewT | None = None

    @property
    def view(self) -> ViewT:
        """All that a person in this seat would know."""
        if self._view is None:
            self._view = self._read_view(self._source)
        return self._view

    @property
    def rng(self) -> random.Random:
        """A generator seeded for this turn. A bot that uses no other plays repeatable games."""
        if self._rng is None:
            self._rng = random.Random(self._seed)
        return self._rng

    def sample_state(self) -> State[MoveT, ViewT]:
        """A full game state, drawn with `rng` from those that agree with what the seat has seen."""
        return self.rules.sample(self.view, self.rng)

    def __repr__(self) -> str:
        return f"<Turn of {self.rules.name}: {len(self.legal)} legal moves, {self.view!r}>"


AnyTurn = Turn[Any, Any]


def read_turn(message: LazyTurn) -> AnyTurn:
    reader = reader_for(message.rules)
    legal = tuple(map(reader.move, message.legal[:]))
    return Turn(reader.rules, legal, message.seed, reader.view, message.view)


def load_turn(path: str | os.PathLike[str]) -> AnyTurn:
    """The turn that `referee reproduce --save` wrote, just as the bot was given it."""
    return read_turn(LazyTurn.FromString(Path(path).read_bytes()))


def index_of(turn: AnyTurn, choice: object) -> int:
    """Where a bot's choice, a move or its text, stands among the legal moves."""
    move = turn.rules.parse_move(choice) if isinstance(choice, str) else choice
    # A card equals its number, so an index returned by mistake could pass for a card.
    if not isinstance(move, type(turn.legal[0])):
        raise TypeError(f"a bot must return one of turn.legal or its text, not {choice!r}")
    try:
        return turn.legal.index(move)
    except ValueError:
        pass
    turn.sample_state().play(move)  # The engine refuses it with the rule that it breaks.
    raise IllegalMove(f"{move} is not among the legal moves")
