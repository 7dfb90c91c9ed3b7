"""Cases whose answers come from a separate implementation of the rules."""

import json
from collections import Counter
from pathlib import Path

import pytest

from referee.games.zheng_fen import ZhengFen
from tests.games.zheng_fen.positions import card_set, table, texts

GAME = ZhengFen.create()


def cases(name):
    path = Path(__file__).parents[2] / "cases" / f"zheng-fen-{name}.jsonl"
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.parametrize("case", cases("readings"), ids=lambda case: case["cards"])
def test_cards_have_exactly_the_known_readings(case):
    readings = texts(GAME.combinations.readings(card_set(case["cards"])))
    assert sorted(text.split()[0] for text in readings) == sorted(case["readings"])


@pytest.mark.parametrize("case", cases("move-counts"))
def test_hand_has_the_known_number_of_moves_of_each_kind(case):
    hand = card_set(case["hand"])
    if case["to_beat"] is None:
        moves = GAME.combinations.leads(hand)
    else:
        moves = GAME.combinations.answers(hand, GAME.parse_move(case["to_beat"]))
    assert Counter(move.kind for move in moves) == case["moves_by_kind"]


@pytest.mark.parametrize("case", cases("hands"))
def test_recorded_hand_replays_to_the_known_points(case):
    state = table(*case["cards"], dealer=case["dealer"], hands=1)
    for seat, move in case["moves"]:
        assert state.seat == seat
        state.play(move)
    assert state.over
    assert list(state.scores) == case["points"]
    (hand,) = state.hands()
    assert (list(hand.cards), list(hand.points)) == (case["cards"], case["points"])
