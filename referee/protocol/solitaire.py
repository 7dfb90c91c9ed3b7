"""Yukon solitaire on the wire."""

from __future__ import annotations

from referee.games.cards import CARDS, DECK
from referee.games.memo import Memo
from referee.games.solitaire import Move, Solitaire, View
from referee.games.solitaire.moves import COLUMNS, RESIGN, TO_COLUMN, TO_FOUNDATION
from referee.games.solitaire.state import SolitaireState
from referee.protocol.codec import Codec
from referee.protocol.v1 import referee_pb2 as pb
from referee.protocol.v1.solitaire_pb2 import (
    SolitaireColumn,
    SolitaireMove,
    SolitaireRules,
    SolitaireView,
)
from referee.protocol.wire import field_header

# Cards, columns and foundation sizes are all below 128, so their bytes are a packed list already.
_CARDS = field_header(SolitaireColumn.CARDS_FIELD_NUMBER)
_COLUMN = field_header(SolitaireView.COLUMNS_FIELD_NUMBER)
_FOUNDATIONS = field_header(SolitaireView.FOUNDATIONS_FIELD_NUMBER)
_MOVED = field_header(SolitaireView.MOVED_FIELD_NUMBER)
_MOVED_TO = field_header(SolitaireView.MOVED_TO_FIELD_NUMBER)
_VIEW = field_header(pb.View.SOLITAIRE_FIELD_NUMBER)
_STALL = Memo[int, bytes](lambda stall: SolitaireView(stall=stall).SerializeToString())


def _column_start(face_down: int, face_up: int) -> bytes:
    start = SolitaireColumn(face_down=face_down).SerializeToString() + _CARDS[face_up]
    return _COLUMN[len(start) + face_up] + start


_COLUMN_START = [
    [_column_start(down, up) for up in range(len(DECK) + 1)] for down in range(COLUMNS)
]
"""By its numbers of face-down and face-up cards, all that goes before a column's cards."""


class SolitaireCodec(Codec[Solitaire, SolitaireState, View, Move]):
    def encode_rules(self, game: Solitaire) -> pb.Rules:
        own = SolitaireRules(
            empty_column=f"EMPTY_COLUMN_{game.empty_column.upper()}",
            stall_limit=game.stall_limit,
            pysol_deals=game.pysol_deals,
        )
        return pb.Rules(players=game.players, solitaire=own)

    def decode_rules(self, rules: pb.Rules) -> Solitaire:
        own = rules.solitaire
        name = SolitaireRules.EmptyColumn.Name(own.empty_column)
        empty_column = name.removeprefix("EMPTY_COLUMN_").lower()
        return Solitaire(rules.players, empty_column, own.stall_limit, own.pysol_deals)

    def encode_move(self, move: Move) -> pb.Move:
        card = None if move.card is None else f"CARD_{move.card}"
        own = SolitaireMove(kind=f"KIND_{move.kind.name}", card=card, target=move.target)
        return pb.Move(solitaire=own)

    def decode_move(self, move: pb.Move) -> Move:
        own = move.solitaire
        if own.kind == SolitaireMove.KIND_COLUMN:
            return TO_COLUMN[own.target][own.card]
        return TO_FOUNDATION[own.card] if own.kind == SolitaireMove.KIND_FOUNDATION else RESIGN

    def encode_view(self, state: SolitaireState) -> bytes:
        log, face_down = state.log, state.face_down
        moves = len(log) // 2
        parts = [
            _FOUNDATIONS[4],
            bytes(state.foundations),
            _STALL[state.stall],
            _MOVED[moves],
            log[::2],
            _MOVED_TO[moves],
            log[1::2],
        ]
        for index, column in enumerate(state.columns):
            parts.append(_COLUMN_START[face_down[index]][len(column)])
            parts.append(column)
        view = b"".join(parts)
        return _VIEW[len(view)] + view

    def decode_view(self, view: pb.View, game: Solitaire) -> View:
        own = view.solitaire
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
