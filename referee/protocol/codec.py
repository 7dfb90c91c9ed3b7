"""What a game provides to travel on the wire."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Generic, TypeVar

from referee.games.base import AnyRules, AnyState, MoveT, ViewT
from referee.games.memo import Memo
from referee.protocol.v1 import referee_pb2 as pb

MOVES_KEPT = 8192  # A larger cache outgrows the processor's, and is slower for it.

RulesT = TypeVar("RulesT", bound=AnyRules)
StateT = TypeVar("StateT", bound=AnyState)


class Codec(ABC, Generic[RulesT, StateT, ViewT, MoveT]):
    """A codec translates one game's rules, views and moves to and from the protocol's messages."""

    @abstractmethod
    def encode_rules(self, rules: RulesT) -> pb.Rules: ...

    @abstractmethod
    def decode_rules(self, message: pb.Rules) -> RulesT: ...

    @abstractmethod
    def encode_move(self, move: MoveT) -> pb.Move: ...

    @abstractmethod
    def decode_move(self, move: pb.Move) -> MoveT: ...

    def write_move(self, move: MoveT) -> bytes:
        """Return a move as an entry of Turn.legal. Override it if moves are too many to cache."""
        return pb.Turn(legal=[self.encode_move(move)]).SerializeToString()

    def moves_writer(self) -> Callable[[Iterable[MoveT]], Iterable[bytes]]:
        """Return a function that applies `write_move` to each move, and remembers the results."""
        return partial(map, Memo(self.write_move, MOVES_KEPT).__getitem__)

    def read_move(self, move: bytes) -> MoveT:
        """Return the move in a serialised Move. Override it if moves are too many to cache."""
        return self.decode_move(pb.Move.FromString(move))

    def view_writer(self, state: StateT) -> Callable[[int], bytes]:
        """Return a function that does `encode_view` for one game.

        Override it to reuse earlier views.
        """
        return partial(self.encode_view, state)

    @abstractmethod
    def encode_view(self, state: StateT, seat: int) -> bytes:
        """Return the serialised View of a seat.

        Rules and moves are cached, but this runs for every turn, so it reads the state directly.
        """

    @abstractmethod
    def decode_view(self, view: bytes, rules: RulesT) -> ViewT:
        """Return the view in a serialised View."""


AnyCodec = Codec[Any, Any, Any, Any]
