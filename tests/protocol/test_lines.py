"""A turn as text."""

import math
from types import SimpleNamespace

import pytest

from referee.games.cards import parse_cards
from referee.games.deal import Deal
from referee.games.registry import find_game
from referee.protocol import TimeControl
from referee.protocol.lines import TurnParts, turn_lines
from referee.protocol.questions import Questioner


class AnyRules(SimpleNamespace):
    __hash__ = object.__hash__


def view_lines(**view):
    rules = AnyRules(name="any", players=1, sides=(0,), settings={}, plain_view=dict)
    text = turn_lines(TurnParts(rules, 1, bytes(8), 0, 1, math.inf, view, ["a"]), [])
    return text.partition("time_left 1.0\n")[2].splitlines()[:-2]


@pytest.mark.parametrize(
    ("value", "lines"),
    [
        (3, ["key 3"]),
        (True, ["key true"]),
        (parse_cards("2C TD"), ["key 2C TD"]),
        ([1, None, 0.5], ["key 1 - 0.5"]),
        (["None", "", 2], ["key None", "key -", "key 2"]),
        (["tie", "tie"], ["key tie", "key tie"]),
        ([[1, 2], [], [3]], ["key 1 2", "key", "key 3"]),
        (["raise 5", "fold"], ["key raise 5", "key fold"]),
        ("two\n\n go", ["key two", "key", "key  go"]),
        (["a\nb", "c"], [r"key a\nb", "key c"]),
        ({"a b": 1, "c": {"d": [2, 3]}}, ["key.a_b 1", "key.c.d 2 3"]),
        ([{"chips": 5}, {"chips": 6}], ["key.0.chips 5", "key.1.chips 6"]),
        ([[[1], [2]], [[3]]], ["key.0 1", "key.0 2", "key.1 3"]),
        *((empty, []) for empty in (None, (), "", {})),
    ],
)
def test_plain_data_becomes_keys_and_values(value, lines):
    assert view_lines(key=value) == lines


def test_no_field_of_a_view_can_pass_for_one_of_the_protocols_own_lines():
    assert view_lines(go=[[]], legal=1, seat=0) == ["view.go", "view.legal 1"]


def test_the_text_of_a_turn_stays_as_it_is():
    rules = find_game("zheng-fen").create(6, {"hands": 1})
    state = rules.start(Deal(b"text"))
    for _ in range(2):
        state.play(state.legal[0])
    question = Questioner(rules, state, b"key", TimeControl(0.00005, 60)).question(3)
    assert question.text(question.events(1)) == EXPECTED


EXPECTED = """\
game zheng-fen
players 6
sides 0 1 2 3 4 5
rules.hands 1
rules.twos_in_runs true
rules.wild_jokers ordinary
rules.last_player_gives all
game_id 2c463ba260a4fb51
seat 0
seed 3132238976045129683
time_left 0.00005
game_time_left 60.0
event move 5 single/5 5H
hand 6D 6H 7C 7H 8C 8D 9H TS QD
to_beat single/5 5H
to_beat_seat 5
trick_points 5
cards_left 9 9 9 9 8 8
points 0 0 0 0 0 0
scores 0 0 0 0 0 0
hand_number 1
dealer 0
history 4 single/3 3H
history 5 single/5 5H
legal single/6 6D
legal single/6 6H
legal single/7 7C
legal single/7 7H
legal single/8 8C
legal single/8 8D
legal single/9 9H
legal single/T TS
legal single/Q QD
legal pass
go
"""
