"""Turns as bytes: the referee writes them and the SDK reads them."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

from referee.games.base import AnyGame, AnyState
from referee.games.memo import Memo
from referee.games.registry import PACKAGES, codec_in
from referee.protocol import MESSAGE_BYTES, wire
from referee.protocol.codec import AnyCodec
from referee.protocol.v1 import referee_pb2 as pb

_MOVES_KEPT = 8192  # A larger cache outgrows the processor's, and is slower for it.
_SEED = wire.fixed64(pb.Turn, "seed")
_VIEW = wire.nested(pb.Turn, "view")
_TURN = wire.nested(pb.Turns, "turns")


class TurnWriter:
    """Serialises the turns of one game."""

    def __init__(self, rules: AnyGame) -> None:
        codec: AnyCodec = codec_in(PACKAGES[rules.name])
        self._rules = pb.Turn(rules=codec.encode_rules(rules)).SerializeToString()
        self._view = codec.encode_view
        self._move = Memo(codec.write_move, _MOVES_KEPT).__getitem__

    def write(self, state: AnyState, seed: bytes) -> bytes:
        """The Turn of the seat to move. `seed` is eight bytes."""
        legal = b"".join(map(self._move, state.legal))
        return b"".join((_SEED(seed), self._rules, _VIEW(self._view(state)), legal))


def write_batch(first_turn: int, turns: Sequence[bytes]) -> tuple[bytes, int]:
    """A Turns message with as many of `turns` as fit in one, and how many that is."""
    parts = [pb.Turns(first_turn=first_turn).SerializeToString()]
    room = MESSAGE_BYTES - len(parts[0])
    for turn in map(_TURN, turns):
        room -= len(turn)
        if room < 0 and len(parts) > 1:
            break
        parts.append(turn)
    return b"".join(parts), len(parts) - 1


class TurnReader:
    """Decodes the parts of turns that have these serialised Rules."""

    def __init__(self, rules: bytes) -> None:
        message = pb.Rules.FromString(rules)
        package = message.WhichOneof("game")
        if package is None:
            raise ValueError("this version of the referee package does not know the turn's game")
        codec: AnyCodec = codec_in(package)
        self._codec = codec
        self.rules: AnyGame = codec.decode_rules(message)
        self.move = Memo(self._read_move, _MOVES_KEPT).__getitem__

    def view(self, view: bytes) -> Any:
        return self._codec.decode_view(pb.View.FromString(view), self.rules)

    def _read_move(self, move: bytes) -> Any:
        return self._codec.decode_move(pb.Move.FromString(move))


writer_for = functools.cache(TurnWriter)
reader_for = functools.cache(TurnReader)
