"""Zheng Fen's combinations in any set of cards."""

import pytest

from referee import sdk
from referee.games.cards import DECK, JOKERS
from referee.games.zheng_fen import ZhengFen
from referee.sdk.zheng_fen import combinations

RULES = ZhengFen.create()


def test_those_of_a_hand_are_its_legal_moves_but_the_pass():
    def choose(turn):
        found = combinations(turn.view.hand, turn.rules, turn.view.to_beat)
        assert list(found) == [move for move in turn.legal if move != "pass"]
        return turn.rng.choice(turn.legal)

    sdk.play_game("zheng-fen", [choose] * 4, rules={"hands": 2, "wild_jokers": "sets"}, seed=1)


def test_cards_may_be_text_repeated_or_none():
    assert combinations("7h 7S 7H", RULES) == ("single/7 7H", "single/7 7S", "pair/7 7H 7S")
    assert combinations([], RULES) == ()


def test_the_whole_deck_can_be_searched_for_an_answer_but_not_listed():
    to_beat = RULES.parse_move("pair-run/K JC JD QC QD KC KD")
    runs = [move for move in combinations(DECK, RULES, to_beat) if move.kind == "pair-run"]
    assert len(runs) == 2 * 6**3
    with pytest.raises(ValueError, match="too many runs"):
        combinations([*DECK, *JOKERS], RULES)


def test_a_play_in_the_place_of_the_rules_is_explained():
    with pytest.raises(TypeError, match=r"turn\.rules"):
        combinations(DECK, RULES.parse_move("single/7 7H"))
