"""Yukon on the wire."""

from __future__ import annotations

from referee.games.cards import CARDS, Card, card_bytes
from referee.games.yukon import View, Yukon
from referee.games.yukon.cardsets import cards_in
from referee.games.yukon.state import YukonState
from referee.protocol import wire
from referee.protocol.codec import Codec
from referee.protocol.v1 import referee_pb2 as pb
from referee.protocol.v1.lazy_pb2 import LazyView
from referee.protocol.v1.yukon_pb2 import YukonMove, YukonRules, YukonView

_POSITION = wire.cached(YukonView, "seat", "leader", "dealer", "stock_size")
_STANDING = wire.cached(YukonView, "hand_number", "scores")
_WHOLE = b"%b%b" + wire.template(YukonView, "hand", "trick", "points", "played", "played_by")
_VIEW = wire.nested(pb.View, "yukon")


class YukonCodec(Codec[Yukon, YukonState, View, Card]):
    def encode_rules(self, rules: Yukon) -> pb.Rules:
        return pb.Rules(players=rules.players, yukon=YukonRules(**rules.settings))

    def decode_rules(self, message: pb.Rules) -> Yukon:
        own = message.yukon
        return Yukon(message.players, own.partnerships, own.target or None, own.hands or None)

    def encode_move(self, move: Card) -> pb.Move:
        return pb.Move(yukon=YukonMove(card=f"CARD_{move}"))

    def decode_move(self, move: pb.Move) -> Card:
        return CARDS[move.yukon.card]

    def encode_view(self, state: YukonState, seat: int) -> bytes:
        hand, played = card_bytes(cards_in(state.held[seat])), card_bytes(state.played)
        count, players = len(played), len(state.held)
        pieces = (
            _POSITION((seat, state.leader, state.dealer, len(state.stock))),
            _STANDING((state.hand_number, state.scores)),
            len(hand), hand,
            count % players, played[count - count % players :],
            players, state.points,
            count, played,
            count, state.played_by,
        )  # fmt: skip
        return _VIEW(_WHOLE % pieces)

    def decode_view(self, view: bytes, rules: Yukon) -> View:
        own = LazyView.FromString(view).yukon
        played = tuple([CARDS[card] for card in own.played])
        fields = (
            own.seat,
            tuple([CARDS[card] for card in own.hand]),
            played[len(played) - len(own.trick) :],
            own.leader,
            own.dealer,
            own.hand_number,
            own.stock_size,
            tuple(own.points),
            tuple(own.scores[:]),  # A slice is several times quicker than iterating.
            played,
            tuple(own.played_by),
        )
        return tuple.__new__(View, fields)  # Skips the constructor, which is slow Python.


CODEC = YukonCodec()
