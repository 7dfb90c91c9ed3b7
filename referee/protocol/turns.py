"""Turns as bytes: the referee writes them and the SDK reads them."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Sequence
from typing import Any

from referee.games import PACKAGES
from referee.games.base import AnyGame, AnyState
from referee.games.memo import Memo
from referee.protocol import MESSAGE_BYTES
from referee.protocol.codec import AnyCodec
from referee.protocol.v1 import referee_pb2 as pb
from referee.protocol.wire import field_header

_MOVES_KEPT = 8192  # A larger cache outgrows the processor's, and is slower for it.
_SEED_TAG = pb.Turn(seed=1).SerializeToString()[:-8]
_VIEW_HEADER = field_header(pb.Turn.VIEW_FIELD_NUMBER)
_TURN_HEADER = field_header(pb.Turns.TURNS_FIELD_NUMBER)


def _codec(package: str) -> AnyCodec:
    codec: AnyCodec = importlib.import_module(f"referee.protocol.{package}").CODEC
    return codec


class TurnWriter:
    """Serialises the turns of one game."""

    def __init__(self, game: AnyGame) -> None:
        codec = _codec(PACKAGES[game.name])
        self._rules = pb.Turn(rules=codec.encode_rules(game)).SerializeToString()
        self._view = codec.encode_view
        self._move = Memo(codec.write_move, _MOVES_KEPT).__getitem__

    def write(self, state: AnyState, seed: bytes) -> bytes:
        """The Turn of the seat to move. `seed` is eight bytes."""
        view = self._view(state)
        legal = b"".join(map(self._move, state.legal))
        return b"".join((_SEED_TAG, seed, self._rules, _VIEW_HEADER[len(view)], view, legal))


def write_batch(first_turn: int, turns: Sequence[bytes]) -> tuple[bytes, int]:
    """A Turns message with as many of `turns` as fit in one, and how many that is."""
    parts = [pb.Turns(first_turn=first_turn).SerializeToString()]
    room = MESSAGE_BYTES - len(parts[0])
    for turn in turns:
        size = len(turn)
        room -= size + 4  # The header of a turn under 2 MB has no more than four bytes.
        if room < 0 and len(parts) > 1:
            break
        parts += (_TURN_HEADER[size], turn)
    return b"".join(parts), len(parts) // 2


class TurnReader:
    """Decodes the parts of turns that have these serialised Rules."""

    def __init__(self, rules: bytes) -> None:
        message = pb.Rules.FromString(rules)
        package = message.WhichOneof("game")
        if package is None:
            raise ValueError("this version of the referee package does not know the turn's game")
        codec = self._codec = _codec(package)
        self.game: AnyGame = codec.decode_rules(message)
        self.move = Memo(codec.read_move, _MOVES_KEPT).__getitem__

    def view(self, view: bytes) -> Any:
        return self._codec.decode_view(pb.View.FromString(view), self.game)


writer_for = functools.cache(TurnWriter)
reader_for = functools.cache(TurnReader)
