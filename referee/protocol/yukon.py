"""Yukon on the wire."""

from __future__ import annotations

from typing import Any

from referee.games.cards import CARDS, Card
from referee.games.memo import Memo
from referee.games.yukon import View, Yukon
from referee.games.yukon.cardsets import cards_in
from referee.games.yukon.state import YukonState
from referee.protocol.codec import Codec
from referee.protocol.v1 import referee_pb2 as pb
from referee.protocol.v1.yukon_pb2 import YukonMove, YukonRules, YukonView
from referee.protocol.wire import field_header

# Cards, seats and a hand's points are all below 128, so their bytes are a packed list already.
_HAND = field_header(YukonView.HAND_FIELD_NUMBER)
_TRICK = field_header(YukonView.TRICK_FIELD_NUMBER)
_POINTS = field_header(YukonView.POINTS_FIELD_NUMBER)
_PLAYED = field_header(YukonView.PLAYED_FIELD_NUMBER)
_PLAYED_BY = field_header(YukonView.PLAYED_BY_FIELD_NUMBER)
_VIEW = field_header(pb.View.YUKON_FIELD_NUMBER)


def _fields(*names: str) -> Memo[tuple[Any, ...], bytes]:
    """By their values, the bytes of these fields of a view."""
    return Memo(
        lambda values: YukonView(**dict(zip(names, values, strict=True))).SerializeToString(),
        limit=5_000,
    )


_POSITION = _fields("seat", "leader", "dealer", "stock_size")
_STANDING = _fields("hand_number", "scores")
_card = CARDS.__getitem__


class YukonCodec(Codec[Yukon, YukonState, View, Card]):
    def encode_rules(self, game: Yukon) -> pb.Rules:
        return pb.Rules(players=game.players, yukon=YukonRules(**game.settings))

    def decode_rules(self, rules: pb.Rules) -> Yukon:
        own = rules.yukon
        return Yukon(rules.players, own.partnerships, own.target or None, own.hands or None)

    def encode_move(self, move: Card) -> pb.Move:
        return pb.Move(yukon=YukonMove(card=f"CARD_{move}"))

    def decode_move(self, move: pb.Move) -> Card:
        return CARDS[move.yukon.card]

    def encode_view(self, state: YukonState) -> bytes:
        hand, played = cards_in(state.held[state.seat]), bytes(state.played)
        players, plays = len(state.held), len(played)
        in_trick = plays % players
        view = b"".join(
            (
                _POSITION[state.seat, state.leader, state.dealer, len(state.stock)],
                _STANDING[state.hand_number, state.scores],
                _HAND[len(hand)],
                bytes(hand),
                _TRICK[in_trick],
                played[plays - in_trick :],
                _POINTS[players],
                state.points,
                _PLAYED[plays],
                played,
                _PLAYED_BY[plays],
                state.played_by,
            )
        )
        return _VIEW[len(view)] + view

    def decode_view(self, view: pb.View, game: Yukon) -> View:
        own = view.yukon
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
