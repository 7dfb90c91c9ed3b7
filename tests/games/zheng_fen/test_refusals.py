"""What people type, and what they are told when it cannot be played."""

import re

import pytest

from referee.games.base import IllegalMove
from referee.games.zheng_fen import ZhengFen
from tests.games.zheng_fen.positions import play, table, texts

LEADER = "3H 5H 5S 8C 9C TC JC QC KC KD KS AC 2C BJ"
FOLLOWER = "3D 4D 4H 5D 6D 7D 7H 7S 8D 9D TH KH"


def position(moves="", **options):
    state = table(LEADER, FOLLOWER, "3C", **options)
    return play(state, moves) if moves else state


@pytest.mark.parametrize(
    ("before", "move", "reason"),
    [
        ("", "pass", "the leader may not pass"),
        ("", "pair/4 4C 4S", "you do not hold 4C 4S"),
        ("", "pair/9 8C 9C", "8C 9C is not a pair/9: a pair is two cards of one rank"),
        ("", "pair/6 5H 5S", "5H 5S is not a pair/6; it can be played as pair/5"),
        ("", "single/2 BJ", "it can be played as single/BJ"),
        ("", "suited-510k TC KC BJ", "with no joker"),
        ("8C", "single/8 8D", "single/8 does not beat single/8: it takes a higher rank"),
        ("3H", "pair/4 4D 4H", "only a higher single or a special beats single/3 3H, not a pair"),
        ("8C 9C TC JC QC", "suit-run/9 4D 5D 6D 7D 8D 9D", "as many cards as the one it beats: 5"),
        ("5H TC KD", "mixed-510k 5D TH KH", "only a higher special beats mixed-510k 5H TC KD"),
    ],
)
def test_refusal_names_the_rule_and_changes_nothing(before, move, reason):
    state = position(before)
    view = state.view
    for attempt in (state.play, state.readings):
        with pytest.raises(IllegalMove, match=re.escape(reason)):
            attempt(move)
    assert state.view == view


@pytest.mark.parametrize(
    ("options", "move", "reason"),
    [
        ({"twos_in_runs": False}, "suit-run/2 JC QC KC AC 2C", "twos_in_runs is false"),
        ({"twos_in_runs": False}, "suit-run/2 JC QC KC AC BJ", "twos_in_runs is false"),
        ({"twos_in_runs": False}, "full-house/K KC KD KS AC 2C", "twos_in_runs is false"),
        ({"wild_jokers": "sets"}, "suit-run/Q 8C 9C TC JC BJ", 'wild_jokers is "sets"'),
        ({"wild_jokers": "sets"}, "full-house/K 5H 5S KD KS BJ", 'wild_jokers is "sets"'),
    ],
)
def test_option_forbids_what_the_default_allows_and_is_named(options, move, reason):
    position().play(move)
    with pytest.raises(IllegalMove, match=reason):
        position(**options).play(move)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "is not a move"),
        ("7H 7S", "is not a move"),
        ("piar/7 7H 7S", 'Did you mean "pair"?'),
        ("pair 7H 7S", "a pair needs a rank"),
        ("pair/1 7H 7S", "a pair needs a rank"),
        ("pair/7", "must be followed by its cards"),
        ("pair/7 7H 7X", '"7X" is not a card'),
        ("pair/7 7H 7H", "there is only one 7H"),
        ("pair/7" + " 7H" * 19, "no hand holds 19 cards"),
        ("pass 7H", "a pass has no rank and no cards"),
        ("four-twos/2 2C 2D 2H 2S", "a special has no rank"),
        ("quartet/2 2C 2D 2H 2S", "it can be played as four-twos"),
        ("pair/2 BJ RJ", "it can be played as pair/BJ"),
    ],
)
def test_text_that_is_no_move_is_refused_with_the_reason(text, reason):
    with pytest.raises(IllegalMove, match=re.escape(reason)):
        ZhengFen.create().parse_move(text)


def test_move_text_takes_any_order_case_and_suit_symbols():
    assert str(ZhengFen.create().parse_move(" Triple/10 bj, 10♠ th ")) == "triple/T TH TS BJ"


@pytest.mark.parametrize(
    ("before", "typed", "meant"),
    [
        ("", "5s 5h", ["pair/5 5H 5S"]),
        ("", "10♣", ["single/T TC"]),
        ("", "bj,kd,ks,5h,5s", [f"full-house/{rank} 5H 5S KD KS BJ" for rank in "5K"]),
        ("", "full-house/5 5h 5s kd ks bj", ["full-house/5 5H 5S KD KS BJ"]),
        ("3H", " PASS ", ["pass"]),
    ],
)
def test_typed_cards_mean_each_of_their_legal_readings(before, typed, meant):
    assert texts(position(before).readings(typed)) == meant


@pytest.mark.parametrize(
    ("before", "typed", "reason"),
    [
        ("", "3h 8c", "3H 8C is not a combination"),
        ("", "3h 8s", "you do not hold 8S"),
        ("", "3x", '"3x" is not a card'),
        ("5H 5S", "4d 4h", "pair/4 does not beat pair/5"),
    ],
)
def test_typed_cards_with_no_legal_reading_are_refused_with_the_reason(before, typed, reason):
    with pytest.raises(IllegalMove, match=reason):
        position(before).readings(typed)


def test_an_index_is_not_a_move():
    with pytest.raises(IllegalMove, match="is not a move"):
        position().play(0)
