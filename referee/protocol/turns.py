"""Turns as bytes: the referee writes them and the SDK reads them."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Sequence
from typing import Any

from referee.games.base import AnyRules
from referee.games.events import Event
from referee.games.memo import Memo
from referee.games.registry import codec_in
from referee.protocol import MESSAGE_BYTES, wire
from referee.protocol.codec import MOVES_KEPT, AnyCodec
from referee.protocol.v1 import referee_pb2 as pb

_SEED = wire.fixed64(pb.Turn, "seed")
_GAME_ID = wire.fixed64(pb.Turn, "game_id")
_VIEW = wire.nested(pb.Turn, "view")
_TURN = wire.nested(pb.Turns, "turns")
_ENDED = wire.nested(pb.Turns, "ended")


class TurnWriter:
    """A writer that serialises the turns of one game."""

    def __init__(self, rules: AnyRules) -> None:
        codec: AnyCodec = codec_in(rules.package)
        self._rules = pb.Turn(rules=codec.encode_rules(rules)).SerializeToString()
        self.view_writer = codec.view_writer
        self._encode_move = codec.encode_move
        self._moves = codec.moves_writer()
        self._event = Memo(self._write_event, MOVES_KEPT).__getitem__

    def heading(self, seat: int, game_id: bytes, for_move: float, for_game: float) -> bytes:
        """Return the part of a seat's Turn that stays the same, unless a `game_time` runs down."""
        allowance = for_game if for_game < math.inf else None
        clock = pb.Turn(seat=seat, time_left=for_move, game_time_left=allowance)
        return _GAME_ID(game_id) + clock.SerializeToString() + self._rules

    def write(self, heading: bytes, seed: bytes, view: bytes, legal: Iterable[Any]) -> bytes:
        """Return a serialised Turn. `seed` is eight bytes, and `view` is from `view_writer`."""
        return b"".join((_SEED(seed), heading, _VIEW(view), *self._moves(legal)))

    def write_events(self, events: Iterable[Event]) -> bytes:
        """Return the events as bytes to be joined to the end of a Turn."""
        return b"".join(map(self._event, events))

    def _write_event(self, event: Event) -> bytes:
        move = self._encode_move(event.move) if event.kind == "move" else None
        kind = f"KIND_{event.kind.upper()}"
        message = pb.Event(kind=kind, seat=event.seat, move=move, scores=event.scores)
        return pb.Turn(events=[message]).SerializeToString()


def write_batch(
    first_turn: int, turns: Iterable[bytes], ended: Sequence[bytes] = ()
) -> tuple[bytes, int]:
    """Return a Turns message with as many of `turns` as fit in one, and how many that is."""
    head = pb.Turns(first_turn=first_turn).SerializeToString()
    parts = [head + _ENDED(b"".join(ended)) if ended else head]
    room = MESSAGE_BYTES - len(parts[0])
    for turn in map(_TURN, turns):
        room -= len(turn)
        if room < 0 and len(parts) > 1:
            break
        parts.append(turn)
    return b"".join(parts), len(parts) - 1


class TurnReader:
    """A reader that decodes the parts of turns which have these serialised Rules."""

    def __init__(self, rules: bytes) -> None:
        message = pb.Rules.FromString(rules)
        member = message.WhichOneof("game")
        if member is None:
            raise ValueError("this version of the referee package does not know the turn's game")
        codec: AnyCodec = codec_in("outside" if member == "generic" else member)
        self._codec = codec
        self.rules: AnyRules = codec.decode_rules(message)
        self.move = Memo(codec.read_move, MOVES_KEPT).__getitem__
        self._event = Memo(self._read_event, MOVES_KEPT).__getitem__

    def view(self, view: bytes) -> Any:
        return self._codec.decode_view(view, self.rules)

    def events(self, events: Iterable[bytes]) -> tuple[Event, ...]:
        return tuple(map(self._event, events))

    def _read_event(self, serialised: bytes) -> Event:
        event = pb.Event.FromString(serialised)
        if event.kind == pb.Event.KIND_MOVE:
            return Event("move", event.seat, self._codec.decode_move(event.move))
        scores = tuple([int(score) if score.is_integer() else score for score in event.scores])
        return Event("hand" if event.kind == pb.Event.KIND_HAND else "result", scores=scores)


writer_for = functools.cache(TurnWriter)
reader_for = functools.cache(TurnReader)
