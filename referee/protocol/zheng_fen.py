"""Zheng Fen on the wire.

With jokers there are far too many moves to cache. But a move's cards are its last field and take a
byte each, so all moves of one shape (kind, rank and size) begin with the same bytes, their head.
The library makes each head once, and the cards are simply added to it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from referee.games.cards import CARDS
from referee.games.memo import Memo
from referee.games.zheng_fen import Kind, Move, View, ZhengFen, ZhengFenState, bits
from referee.games.zheng_fen.moves import make_move, shape_of
from referee.protocol.codec import Codec
from referee.protocol.v1 import referee_pb2 as pb
from referee.protocol.v1.zheng_fen_pb2 import (
    ZhengFenMove,
    ZhengFenPlay,
    ZhengFenRules,
    ZhengFenView,
)
from referee.protocol.wire import field_header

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

_HEAD_SIZE = 8
"""Of a Move that has a rank: two bytes each to open the move, the kind, the rank and the cards."""
_VIEW = field_header(pb.View.ZHENG_FEN_FIELD_NUMBER).__getitem__
_HAND = field_header(ZhengFenView.HAND_FIELD_NUMBER).__getitem__
_CARDS_LEFT = field_header(ZhengFenView.CARDS_LEFT_FIELD_NUMBER).__getitem__
_POINTS = field_header(ZhengFenView.POINTS_FIELD_NUMBER).__getitem__


class ZhengFenCodec(Codec[ZhengFen, ZhengFenState, View, Move]):
    def encode_rules(self, game: ZhengFen) -> pb.Rules:
        rules = ZhengFenRules(
            target=game.target,
            hands=game.hands,
            twos_in_runs=game.twos_in_runs,
            wild_jokers=_WILD_JOKERS[game.wild_jokers],
            last_player_gives=_LAST_PLAYER_GIVES[game.last_player_gives],
        )
        return pb.Rules(players=game.players, zheng_fen=rules)

    def decode_rules(self, rules: pb.Rules) -> ZhengFen:
        own = rules.zheng_fen
        length = {"hands": own.hands} if own.HasField("hands") else {"target": own.target}
        options = {
            "twos_in_runs": own.twos_in_runs,
            "wild_jokers": _name_of(own.wild_jokers, _WILD_JOKERS),
            "last_player_gives": _name_of(own.last_player_gives, _LAST_PLAYER_GIVES),
        }
        return ZhengFen.create(rules.players, length | options)

    def encode_move(self, move: Move) -> pb.Move:
        return pb.Move(zheng_fen=_encode_move(move))

    def decode_move(self, move: pb.Move) -> Move:
        return _decode_move(move.zheng_fen)

    def write_move(self, move: Move) -> bytes:
        return _write_legal(move)

    def read_move(self, serialised: bytes) -> Move:
        head, cards = serialised[:_HEAD_SIZE], serialised[_HEAD_SIZE:]
        if shape := _shape_by_head.get(head):
            return Move(sum(map(_bit_of, cards), shape))
        move = super().read_move(serialised)
        if cards == bytes(move.cards):
            _shape_by_head[head] = shape_of(move)
        return move

    def encode_view(self, state: ZhengFenState) -> bytes:
        history = state.history
        count, lasting = state.sent
        if not lasting:
            lasting = _piece(
                scores=state.scores, hand_number=state.hand_number, dealer=state.dealer
            )
        for seat, move in history[count:]:
            lasting += _history_piece[seat](move)
        state.sent = len(history), lasting
        # Cards, counts and a hand's points are all below 128, so packed they are a byte each.
        hand, players = _card_bytes(state.held[state.seat]), len(state.held)
        view = b"".join(
            (
                _HAND(len(hand)), hand,
                _CARDS_LEFT(players), bytes(state.cards_left),
                _POINTS(players), bytes(state.points),
                _trick_piece((state.seat, state.to_beat_seat, state.trick_points, state.out)),
                _to_beat_piece(state.to_beat) if state.to_beat else b"",
                lasting,
            )
        )  # fmt: skip
        return _VIEW(len(view)) + view

    def decode_view(self, view: pb.View, game: ZhengFen) -> View:
        own = view.zheng_fen
        leads = not own.HasField("to_beat")
        return View(
            seat=own.seat,
            hand=tuple([CARDS[number] for number in own.hand]),
            to_beat=None if leads else _decode_move(own.to_beat),
            to_beat_seat=None if leads else own.to_beat_seat,
            trick_points=own.trick_points,
            cards_left=tuple(own.cards_left),
            points=tuple(own.points),
            out=tuple(own.out),
            scores=tuple(own.scores),
            hand_number=own.hand_number,
            dealer=own.dealer,
            # Serialising a play to look it up is several times quicker than reading its fields.
            history=tuple([_plays[play.SerializeToString()] for play in own.history]),
        )


def _name_of(number: int, names: dict[str, Any]) -> str | int:
    """An option's text. A value from a later release stays a number, for `create` to refuse."""
    return next((name for name, known in names.items() if known == number), number)


def _encode_move(move: Move) -> ZhengFenMove:
    cards: Any = move.cards  # A card is its number on the wire, which the stubs cannot know.
    return ZhengFenMove(kind=f"KIND_{move.kind.name}", rank=move.rank, cards=cards)


def _decode_move(move: ZhengFenMove) -> Move:
    cards = bits.card_set([CARDS[number] for number in move.cards])
    return make_move(_KIND_BY_NUMBER[move.kind], move.rank, cards)


def _decode_play(serialised: bytes) -> tuple[int, Move]:
    play = ZhengFenPlay.FromString(serialised)
    return play.seat, _decode_move(play.move)


def _piece(**fields: Any) -> bytes:
    return ZhengFenView(**fields).SerializeToString()


def _by_heads(serialise: Callable[[ZhengFenMove], bytes]) -> Callable[[Move], bytes]:
    """A quick way to do `serialise`, which must give bytes that end with the move."""
    heads: dict[int, bytes] = {}

    def write(move: Move) -> bytes:
        cards = move & bits.ALL
        shape, tail = move ^ cards, _card_bytes(cards)
        try:
            return heads[shape] + tail
        except KeyError:
            whole = serialise(_encode_move(move))
            heads[shape] = whole.removesuffix(tail)
            return whole

    return write


def _plays_of(seat: int) -> Callable[[Move], bytes]:
    write = _by_heads(lambda move: _piece(history=[ZhengFenPlay(seat=seat, move=move)]))
    return Memo(write, limit=1024).__getitem__


_card_bytes = bits.speller([bytes([card]) for card in bits.DECK])
_bit_of = {int(card): bit for card, bit in bits.BIT.items()}.__getitem__
_shape_by_head: dict[bytes, int] = {}
_write_legal = _by_heads(lambda move: pb.Turn(legal=[pb.Move(zheng_fen=move)]).SerializeToString())
_history_piece = [_plays_of(seat) for seat in range(max(ZhengFen.player_counts))]
_to_beat_piece = Memo(_by_heads(lambda move: _piece(to_beat=move)), limit=1024).__getitem__
_trick_piece = Memo[tuple[int, int | None, int, tuple[int, ...]], bytes](
    lambda key: _piece(seat=key[0], to_beat_seat=key[1], trick_points=key[2], out=key[3]), 8192
).__getitem__
_plays = Memo(_decode_play, limit=8192)

CODEC = ZhengFenCodec()
