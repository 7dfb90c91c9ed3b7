"""Zheng Fen's hand-joined bytes mean what the library's own would."""

import itertools
import random

import pytest

from referee.games.deal import Deal
from referee.games.zheng_fen import Kind, ZhengFen
from referee.games.zheng_fen.codec import CODEC
from referee.protocol import TimeControl
from referee.protocol.questions import Questioner
from referee.protocol.turns import TurnReader
from referee.protocol.v1 import cards_pb2
from referee.protocol.v1 import referee_pb2 as pb
from referee.protocol.v1.zheng_fen_pb2 import ZhengFenMove, ZhengFenView
from tests.games.zheng_fen.positions import card_set, play, table

READER = TurnReader(CODEC.encode_rules(ZhengFen.create()).SerializeToString())


def seen(state):
    return CODEC.decode_view(CODEC.encode_view(state, state.seat), state.rules)


def test_rules_survive_the_wire_under_every_option():
    for length, twos, wild, gives in itertools.product(
        [{}, {"target": 1000}, {"hands": 3}],
        [True, False],
        ["ordinary", "sets"],
        ["all", "tricks", "cards"],
    ):
        options = length | {"twos_in_runs": twos, "wild_jokers": wild, "last_player_gives": gives}
        game = ZhengFen.create(5, options)
        assert CODEC.decode_rules(CODEC.encode_rules(game)) == game


def test_kinds_are_numbered_in_the_order_of_legal_moves():
    assert ZhengFenMove.Kind.keys()[1:] == [f"KIND_{kind.name}" for kind in Kind]


def test_quick_ways_to_write_and_read_a_move_agree_with_the_library():
    game = ZhengFen.create(3)
    moves = [
        *game.largest_turn().legal[::7],
        *game.combinations.leads(card_set("5H 5S TH TS JH QH KH AH 2C 2D 2H 2S BJ RJ")),
        game.parse_move("pass"),
    ]
    assert {move.kind for move in moves} == set(Kind)
    for move in moves * 2:  # The second time, all is cached.
        message = CODEC.encode_move(move)
        assert CODEC.write_move(move) == pb.Turn(legal=[message]).SerializeToString()
        assert READER.move(message.SerializeToString()) == CODEC.decode_move(message) == move


def test_move_with_a_field_from_a_later_release_is_still_read():
    move = ZhengFen.create().parse_move("pair/7 7H 7S")
    plain = CODEC.encode_move(move)
    longer = ZhengFenMove.FromString(plain.zheng_fen.SerializeToString() + b"\x78\x05")
    for message in (plain, pb.Move(zheng_fen=longer)) * 2:
        assert READER.move(message.SerializeToString()) == move


def test_view_reads_as_its_schema_says():
    state = play(table("3H 5H 6H", "KC", "4D AD", "6S 7S", dealer=2), "5H, KC, pass")
    card = cards_pb2.Card.Value
    five = {"kind": "KIND_SINGLE", "rank": 5, "cards": [card("CARD_5H")]}
    king = {"kind": "KIND_SINGLE", "rank": 13, "cards": [card("CARD_KC")]}
    assert pb.View.FromString(CODEC.encode_view(state, state.seat)).zheng_fen == ZhengFenView(
        seat=3,
        hand=[card("CARD_6S"), card("CARD_7S")],
        to_beat=king,
        to_beat_seat=1,
        trick_points=15,
        cards_left=[2, 0, 2, 2],
        points=[0, 0, 0, 0],
        out=[1],
        scores=[0, 0, 0, 0],
        hand_number=1,
        dealer=2,
        history=[
            {"seat": 0, "move": five},
            {"seat": 1, "move": king},
            {"seat": 2, "move": {"kind": "KIND_PASS"}},
        ],
    )


@pytest.mark.parametrize("players", [3, 4, 5, 6])
def test_view_is_the_same_however_seldom_the_state_was_encoded(players):
    game, rng = ZhengFen.create(players, {"hands": 8}), random.Random(players)
    state = game.start(Deal(b"views"))
    while not state.over:
        if rng.random() < 0.4:
            assert seen(state) == state.view
            assert CODEC.encode_view(state, state.seat) == CODEC.encode_view(
                game.sample(state.view, rng), state.seat
            )
            ahead = state.copy()
            ahead.play(rng.choice(ahead.legal))
            assert seen(ahead) == ahead.view
        state.play(rng.choice(state.legal))


def test_a_writer_that_follows_a_game_writes_what_a_fresh_one_would():
    state, rng = ZhengFen.create(4, {"hands": 3}).start(Deal(b"follow")), random.Random(1)
    write = CODEC.view_writer(state)
    while not state.over:
        state.play(rng.choice(state.legal))
        if state.over or rng.random() < 0.3:
            assert CODEC.decode_view(write(state.seat), state.rules) == state.view


def test_largest_turn_is_well_below_a_megabyte():
    game = ZhengFen.create(3)
    turn = Questioner(game, game.largest_turn(), b"", TimeControl(1, 1)).question(1).message()
    assert len(pb.Turn.FromString(turn).legal) == 32_362
    assert len(turn) < 700_000
