"""An outside game on the wire: its view as JSON, and its moves as text."""

from __future__ import annotations

import json

from referee.games.outside.rules import OutsideRules
from referee.games.outside.state import OutsideState, View
from referee.protocol.codec import Codec
from referee.protocol.v1 import referee_pb2 as pb


class OutsideCodec(Codec[OutsideRules, OutsideState, View, str]):
    def encode_rules(self, rules: OutsideRules) -> pb.Rules:
        own = pb.GenericRules(
            name=rules.name, options=json.dumps(rules.settings), sides=rules.sides
        )
        return pb.Rules(players=rules.players, generic=own)

    def decode_rules(self, message: pb.Rules) -> OutsideRules:
        own = message.generic
        options = tuple(json.loads(own.options).items())
        return OutsideRules(own.name, own.name, message.players, options, tuple(own.sides))

    def encode_move(self, move: str) -> pb.Move:
        return pb.Move(generic=move)

    def decode_move(self, move: pb.Move) -> str:
        return move.generic

    def encode_view(self, state: OutsideState, seat: int) -> bytes:
        own = pb.GenericView(json=state.view_json(seat), message=state.message(seat))
        return pb.View(generic=own).SerializeToString()

    def decode_view(self, view: bytes, rules: OutsideRules) -> View:
        data: View = json.loads(pb.View.FromString(view).generic.json)
        return data


CODEC = OutsideCodec()
