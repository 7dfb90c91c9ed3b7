"""Yukon solitaire on the wire."""

from __future__ import annotations

from referee.games.cards import CARDS
from referee.games.memo import Memo
from referee.games.solitaire import Move, Solitaire, View
from referee.games.solitaire.moves import RESIGN, TO_COLUMN, TO_FOUNDATION
from referee.games.solitaire.state import SolitaireState
from referee.protocol import wire
from referee.protocol.codec import Codec
from referee.protocol.v1 import referee_pb2 as pb
from referee.protocol.v1.solitaire_pb2 import (
    SolitaireColumn,
    SolitaireMove,
    SolitaireRules,
    SolitaireView,
)

_FOUNDATIONS = wire.packed(SolitaireView, "foundations")
_STALL = wire.cached(SolitaireView, "stall")
_MOVED = wire.packed(SolitaireView, "moved")
_MOVED_TO = wire.packed(SolitaireView, "moved_to")
_COLUMN = wire.nested(SolitaireView, "columns")
_FACE_DOWN = wire.cached(SolitaireColumn, "face_down")
_CARDS = wire.packed(SolitaireColumn, "cards")
_VIEW = wire.nested(pb.View, "solitaire")

_column = Memo[tuple[int, bytes], bytes](
    lambda column: _COLUMN(_FACE_DOWN(column[:1]) + _CARDS(column[1]))
).__getitem__
"""A cache of serialised columns, by face-down count and face-up cards. A move changes two."""


class SolitaireCodec(Codec[Solitaire, SolitaireState, View, Move]):
    def encode_rules(self, rules: Solitaire) -> pb.Rules:
        own = SolitaireRules(
            empty_column=f"EMPTY_COLUMN_{rules.empty_column.upper()}",
            stall_limit=rules.stall_limit,
            pysol_deals=rules.pysol_deals,
        )
        return pb.Rules(players=rules.players, solitaire=own)

    def decode_rules(self, message: pb.Rules) -> Solitaire:
        own = message.solitaire
        name = SolitaireRules.EmptyColumn.Name(own.empty_column)
        empty_column = name.removeprefix("EMPTY_COLUMN_").lower()
        return Solitaire(message.players, empty_column, own.stall_limit, own.pysol_deals)

    def encode_move(self, move: Move) -> pb.Move:
        card = None if move.card is None else f"CARD_{move.card}"
        own = SolitaireMove(kind=f"KIND_{move.kind.name}", card=card, target=move.target)
        return pb.Move(solitaire=own)

    def decode_move(self, move: pb.Move) -> Move:
        own = move.solitaire
        if own.kind == SolitaireMove.KIND_COLUMN:
            return TO_COLUMN[own.target][own.card]
        return TO_FOUNDATION[own.card] if own.kind == SolitaireMove.KIND_FOUNDATION else RESIGN

    def encode_view(self, state: SolitaireState, seat: int) -> bytes:
        pieces = (
            _FOUNDATIONS(bytes(state.foundations)),
            _STALL((state.stall,)),
            _MOVED(state.log[::2]),
            _MOVED_TO(state.log[1::2]),
            *map(_column, zip(state.face_down, state.columns, strict=True)),
        )
        return _VIEW(b"".join(pieces))

    def decode_view(self, view: bytes, rules: Solitaire) -> View:
        own = pb.View.FromString(view).solitaire
        # Slicing a repeated field is several times quicker than iterating over it.
        columns = own.columns[:]
        log = bytearray(2 * len(own.moved))
        log[::2], log[1::2] = own.moved[:], own.moved_to[:]
        return View(
            0,
            tuple([tuple(map(CARDS.__getitem__, column.cards[:])) for column in columns]),
            tuple([column.face_down for column in columns]),
            tuple(own.foundations[:]),
            own.stall,
            bytes(log),
        )


CODEC = SolitaireCodec()
