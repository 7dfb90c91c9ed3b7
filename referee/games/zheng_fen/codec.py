"""Zheng Fen on the wire."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from operator import pos
from typing import Any

from referee.games.cards import CARDS
from referee.games.memo import Memo
from referee.games.zheng_fen import Kind, Move, View, ZhengFen, ZhengFenState, bits
from referee.games.zheng_fen.moves import make_move, parts_of, shape_of
from referee.protocol import wire
from referee.protocol.codec import MOVES_KEPT, Codec
from referee.protocol.v1 import referee_pb2 as pb
from referee.protocol.v1.lazy_pb2 import LazyMove, LazyView, LazyZhengFenMove, LazyZhengFenPlay
from referee.protocol.v1.zheng_fen_pb2 import (
    ZhengFenMove,
    ZhengFenPlay,
    ZhengFenRules,
    ZhengFenView,
)

_WILD_JOKERS = {
    "ordinary": ZhengFenRules.WILD_JOKERS_ORDINARY,
    "sets": ZhengFenRules.WILD_JOKERS_SETS,
}
_LAST_PLAYER_GIVES = {
    "all": ZhengFenRules.LAST_PLAYER_GIVES_ALL,
    "tricks": ZhengFenRules.LAST_PLAYER_GIVES_TRICKS,
    "cards": ZhengFenRules.LAST_PLAYER_GIVES_CARDS,
}
_KIND_BY_NUMBER = {ZhengFenMove.Kind.Value(f"KIND_{kind.name}"): kind for kind in Kind}

_WHOLE = wire.template(ZhengFenView, "hand", "cards_left", "points") + b"%b%b%b%b"
_TRICK = wire.cached(ZhengFenView, "seat", "to_beat_seat", "trick_points", "out")
_TO_BEAT = wire.nested(ZhengFenView, "to_beat")
_STANDING = wire.cached(ZhengFenView, "scores", "hand_number", "dealer")
_HISTORY = wire.nested(ZhengFenView, "history")
_VIEW = wire.nested(pb.View, "zheng_fen")
_SEAT = wire.cached(ZhengFenPlay, "seat")
_PLAYED = wire.nested(ZhengFenPlay, "move")
_CARDS = wire.packed(ZhengFenMove, "cards")
_MOVE = wire.nested(pb.Move, "zheng_fen")
_LEGAL = wire.nested(pb.Turn, "legal")


class ZhengFenCodec(Codec[ZhengFen, ZhengFenState, View, Move]):
    def encode_rules(self, rules: ZhengFen) -> pb.Rules:
        own = ZhengFenRules(
            target=rules.target,
            hands=rules.hands,
            twos_in_runs=rules.twos_in_runs,
            wild_jokers=_WILD_JOKERS[rules.wild_jokers],
            last_player_gives=_LAST_PLAYER_GIVES[rules.last_player_gives],
        )
        return pb.Rules(players=rules.players, zheng_fen=own)

    def decode_rules(self, message: pb.Rules) -> ZhengFen:
        own = message.zheng_fen
        length = {"hands": own.hands} if own.HasField("hands") else {"target": own.target}
        options = {
            "twos_in_runs": own.twos_in_runs,
            "wild_jokers": _name_of(own.wild_jokers, _WILD_JOKERS),
            "last_player_gives": _name_of(own.last_player_gives, _LAST_PLAYER_GIVES),
        }
        return ZhengFen.create(message.players, length | options)

    def encode_move(self, move: Move) -> pb.Move:
        cards = [f"CARD_{card}" for card in move.cards]
        own = ZhengFenMove(kind=f"KIND_{move.kind.name}", rank=move.rank, cards=cards)
        return pb.Move(zheng_fen=own)

    def decode_move(self, move: pb.Move) -> Move:
        return _decode_move(move.zheng_fen)

    def moves_writer(self) -> Callable[[Iterable[Move]], Iterable[bytes]]:
        written = Memo(self.write_move, MOVES_KEPT).__getitem__
        return lambda moves: map(written, map(pos, moves))  # Plain numbers hash far more quickly.

    # With jokers, most moves are in no cache.
    def write_move(self, move: int) -> bytes:
        return _LEGAL(_MOVE(_write_move(move)))

    def read_move(self, move: bytes) -> Move:
        return _decode_move(LazyMove.FromString(move).zheng_fen)

    def view_writer(self, state: ZhengFenState) -> Callable[[int], bytes]:
        return _ViewWriter(state).write

    def encode_view(self, state: ZhengFenState, seat: int) -> bytes:
        return _ViewWriter(state).write(seat)

    def decode_view(self, view: bytes, rules: ZhengFen) -> View:
        own = LazyView.FromString(view).zheng_fen
        to_beat = own.to_beat
        # Slicing a repeated field is several times quicker than iterating over it.
        fields = (
            own.seat,
            tuple([CARDS[card] for card in own.hand]),
            _read_moves[to_beat] if to_beat else None,
            own.to_beat_seat if to_beat else None,
            own.trick_points,
            tuple(own.cards_left),
            tuple(own.points),
            tuple(own.out),
            tuple(own.scores[:]),
            own.hand_number,
            own.dealer,
            tuple(map(_read_plays.__getitem__, own.history[:])),
        )
        return tuple.__new__(View, fields)  # Skips the constructor, which is slow Python.


class _ViewWriter:
    """A writer of views that serialises each play once, though every later view holds it."""

    def __init__(self, state: ZhengFenState) -> None:
        self._state = state
        self._hand_number = self._plays = 0
        self._history = b""

    def write(self, seat: int) -> bytes:
        state = self._state
        if self._hand_number != state.hand_number:
            self._hand_number, self._plays, self._history = state.hand_number, 0, b""
        for mover, move in state.history[self._plays :]:
            self._history += _written_plays[move << 3 | mover]
        self._plays = len(state.history)
        hand, players = _card_bytes(state.held[seat]), len(state.held)
        pieces = (
            len(hand), hand,
            players, bytes(state.cards_left),
            players, bytes(state.points),
            _TRICK((seat, state.to_beat_seat, state.trick_points, state.out)),
            _written_to_beat[int(state.to_beat)] if state.to_beat else b"",
            _STANDING((state.scores, state.hand_number, state.dealer)),
            self._history,
        )  # fmt: skip
        return _VIEW(_WHOLE % pieces)


def _name_of(number: int, names: dict[str, Any]) -> str | int:
    """Return an option's text. An unknown value stays a number, for `create` to refuse."""
    return next((name for name, known in names.items() if known == number), number)


def _write_shape(shape: int) -> bytes:
    kind, rank, _ = parts_of(Move(shape))
    return ZhengFenMove(kind=f"KIND_{kind.name}", rank=rank).SerializeToString()


def _write_move(move: int) -> bytes:
    return _written_shapes[shape_of(move)] + _CARDS(_card_bytes(move & bits.ALL))


def _write_play(play: int) -> bytes:
    move, seat = divmod(play, 8)
    return _HISTORY(_SEAT((seat,)) + _PLAYED(_write_move(move)))


def _decode_move(move: ZhengFenMove | LazyZhengFenMove) -> Move:
    return make_move(_KIND_BY_NUMBER[move.kind], move.rank, sum(map(_bit_of, move.cards)))


def _read_play(serialised: bytes) -> tuple[int, Move]:
    play = LazyZhengFenPlay.FromString(serialised)
    return play.seat, _read_moves[play.move]


_card_bytes = bits.speller([bytes([card]) for card in bits.DECK])
_bit_of = {int(card): bit for card, bit in bits.BIT.items()}.__getitem__
_written_shapes = Memo(_write_shape)
# By plain numbers, which compare far more quickly than moves.
_written_plays = Memo(_write_play, limit=8192)
_written_to_beat = Memo[int, bytes](lambda move: _TO_BEAT(_write_move(move)), 8192)
_read_moves = Memo[bytes, Move](lambda move: _decode_move(LazyZhengFenMove.FromString(move)), 8192)
_read_plays = Memo(_read_play, limit=8192)

CODEC = ZhengFenCodec()
