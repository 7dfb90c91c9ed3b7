"""Yukon on the wire."""

from __future__ import annotations

from referee.games.cards import CARDS, Card
from referee.games.yukon import View, Yukon
from referee.games.yukon.cardsets import cards_in
from referee.games.yukon.state import YukonState
from referee.protocol import wire
from referee.protocol.codec import Codec
from referee.protocol.v1 import referee_pb2 as pb
from referee.protocol.v1.yukon_pb2 import YukonMove, YukonRules, YukonView

_POSITION = wire.cached(YukonView, "seat", "leader", "dealer", "stock_size")
_STANDING = wire.cached(YukonView, "hand_number", "scores")
_HAND = wire.packed(YukonView, "hand")
_TRICK = wire.packed(YukonView, "trick")
_POINTS = wire.packed(YukonView, "points")
_PLAYED = wire.packed(YukonView, "played")
_PLAYED_BY = wire.packed(YukonView, "played_by")
_VIEW = wire.nested(pb.View, "yukon")
_card = CARDS.__getitem__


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
        played = bytes(state.played)
        in_closed_tricks = len(played) - len(played) % len(state.held)
        pieces = (
            _POSITION((seat, state.leader, state.dealer, len(state.stock))),
            _STANDING((state.hand_number, state.scores)),
            _HAND(bytes(cards_in(state.held[seat]))),
            _TRICK(played[in_closed_tricks:]),
            _POINTS(state.points),
            _PLAYED(played),
            _PLAYED_BY(state.played_by),
        )
        return _VIEW(b"".join(pieces))

    def decode_view(self, view: bytes, rules: Yukon) -> View:
        own = pb.View.FromString(view).yukon
        # Slicing a repeated field is several times quicker than iterating over it.
        return View(
            own.seat,
            tuple(map(_card, own.hand[:])),
            tuple(map(_card, own.trick[:])),
            own.leader,
            own.dealer,
            own.hand_number,
            own.stock_size,
            tuple(own.points[:]),
            tuple(own.scores[:]),
            tuple(map(_card, own.played[:])),
            tuple(own.played_by[:]),
        )


CODEC = YukonCodec()
