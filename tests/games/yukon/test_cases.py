"""Whole hands that a separate implementation of the rules played."""

import json
from pathlib import Path

import pytest

from referee.games.cards import parse_cards
from tests.games.yukon.positions import table

LINES = (Path(__file__).parents[2] / "cases" / "yukon-hands.jsonl").read_text().splitlines()


@pytest.mark.parametrize("case", [json.loads(line) for line in LINES])
def test_a_known_hand_has_the_known_turns_and_points(case):
    state = table(*case["cards"], stock=case["stock"], dealer=case["dealer"], hands=1)
    for seat, card in case["moves"]:
        assert state.seat == seat
        state.play(card)
    (hand,) = state.hands()
    assert state.over
    assert list(hand.points) == case["points"]
    assert (hand.dealer, hand.stock) == (case["dealer"], case["stock"])
    assert [set(parse_cards(c)) for c in hand.cards] == [set(parse_cards(c)) for c in case["cards"]]
