"""One question to a bot."""

from __future__ import annotations

import math
import os
import random
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Generic, NoReturn

from referee.games.base import IllegalMove, MoveT, Rules, State, ViewT
from referee.games.events import Event
from referee.games.registry import is_built_in
from referee.protocol import NOTE_LENGTH
from referee.protocol.turns import reader_for
from referee.protocol.v1.lazy_pb2 import LazyTurn

Memory = dict[Any, Any]
Memories = defaultdict[int, Memory]
"""By the id of a game."""


def _not_asked_for() -> NoReturn:
    raise RuntimeError("a bot gets turn.events only if it asks: sdk.run(choose, events=True)")


class Turn(Generic[MoveT, ViewT]):
    """What a bot is given to choose a move."""

    __slots__ = (
        "_memory", "_read_events", "_read_view", "_rng", "_seed", "_source", "_time_left", "_view",
        "game_time_left", "legal", "noted", "rules", "seat",
    )  # fmt: skip

    is_relied_on: ClassVar[bool] = False
    """Internal: whether this process has looked at the clock or the memory of any turn."""

    def __init__(
        self,
        rules: Rules[MoveT, ViewT],
        legal: tuple[MoveT, ...],
        seed: int,
        read_view: Callable[[Any], ViewT],
        source: object,
        seat: int = 0,
        time_left: float = math.inf,
        game_time_left: float = math.inf,
        memory: Memory | None = None,
        read_events: Callable[[], tuple[Event, ...]] = _not_asked_for,
    ) -> None:
        self.rules = rules
        """The game's `name`, its `players` and each of its options."""
        self.legal = legal
        """The moves to choose from, in the game's fixed order."""
        self.seat = seat
        self._time_left = time_left
        self.game_time_left = game_time_left
        """The seconds that this seat has for the rest of the game, if there is a `game_time`."""
        self._memory = {} if memory is None else memory
        self.noted = ""
        # A view and a generator cost more than all the rest of a turn, so both wait until used.
        self._seed = seed
        self._rng: random.Random | None = None
        self._read_view = read_view
        self._source = source
        self._view: ViewT | None = None
        self._read_events = read_events

    @property
    def time_left(self) -> float:
        """The seconds that this move may take."""
        Turn.is_relied_on = True
        return self._time_left

    @property
    def memory(self) -> Memory:
        """The same dict in every turn of this seat in this game. A restart empties it."""
        Turn.is_relied_on = True
        return self._memory

    @property
    def events(self) -> tuple[Event, ...]:
        """What has happened in public since `memory` last saw a turn of this game."""
        return self._read_events()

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
        return self.rules.sample(self.view, self.rng, self.seat)

    def note(self, text: object) -> None:
        """Have a remark stored with this move, to be shown in its replay. Several are joined."""
        # One character more than is kept, so that the referee marks the cut.
        self.noted = (f"{self.noted}; {text}" if self.noted else str(text))[: NOTE_LENGTH + 1]

    def rewind(self) -> None:
        """Internal: forget its random numbers and its note, so that it can be asked again."""
        self._rng, self.noted = None, ""

    def __repr__(self) -> str:
        return f"<Turn of {self.rules.name}: {len(self.legal)} legal moves, {self.view!r}>"


AnyTurn = Turn[Any, Any]


def read_turn(
    message: LazyTurn, memories: Memories | None = None, has_events: bool = True
) -> AnyTurn:
    reader = reader_for(message.rules)
    return Turn(
        reader.rules,
        tuple(map(reader.move, message.legal[:])),
        message.seed,
        reader.view,
        message.view,
        message.seat,
        message.time_left,
        message.game_time_left if message.HasField("game_time_left") else math.inf,
        None if memories is None else memories[message.game_id],
        partial(reader.events, message.events[:]) if has_events else _not_asked_for,
    )


def load_turn(path: str | os.PathLike[str]) -> AnyTurn:
    """The turn that `referee reproduce --save` wrote, as a fresh process would be given it."""
    return read_saved(Path(path).read_bytes())


def read_saved(saved: bytes) -> AnyTurn:
    message = LazyTurn.FromString(saved)
    turn = read_turn(message)
    if not message.HasField("time_left"):  # The first release told neither.
        turn.seat, turn._time_left = turn.view.seat, math.inf
    return turn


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
    if is_built_in(turn.rules):
        turn.sample_state().play(move)  # The engine refuses it with the rule that it breaks.
    raise IllegalMove(f"{move} is not among the legal moves")
