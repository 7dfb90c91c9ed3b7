"""`referee replay` in the terminal."""

import re

import pytest

from tests.cups import Cup, builtin, referee
from tests.report.cast import HOSTILE_ERROR, SHOWN_NAME

pytestmark = pytest.mark.slow


def test_transcript_numbers_every_move_and_ends_with_the_scores(cup):
    game = cup.export("games")[-1]
    text = referee("replay", cup.results, game["game"]).stdout
    moves = [move for hand in game["hands"] for _, move in hand["moves"]]
    lines = re.findall(r"^ *(\d+)  (?:greedy|random)(?: \(\d\))?  (.*?)  ", text, re.MULTILINE)
    assert lines == [(str(turn), move) for turn, move in enumerate(moves, start=1)]
    assert re.findall(r"score (\d+)", text.partition("Result")[2]) == list(map(str, game["scores"]))


def test_fault_and_stand_in_are_marked_and_their_text_is_inert(hostile_cup):
    fault = hostile_cup.export("faults")[0]
    text = referee("replay", hostile_cup.results, fault["game"]).stdout
    assert f"FAULT  at turn {fault['turn']} (error): {SHOWN_NAME}" in text
    assert f"| RuntimeError: {HOSTILE_ERROR}" in text
    assert re.search(rf"^ *{fault['turn']}  .* stand-in$", text, re.MULTILINE)
    assert "forfeit" in text.partition("Result")[2]
    assert "\x1b" not in text


def test_seat_of_a_withdrawn_bot_is_explained(hostile_cup):
    text = referee("replay", hostile_cup.results, 6).stdout
    assert f"{SHOWN_NAME} was withdrawn" in text
    moves = re.findall(rf"^ *\d+  {re.escape(SHOWN_NAME)}.*  (.+)$", text, re.MULTILINE)
    assert set(moves) == {"stand-in"}


def test_unknown_game_is_answered_with_the_numbers_that_exist(hostile_cup):
    done = referee("replay", hostile_cup.results, 99, status=2)
    assert "numbered from 1 to 6" in done.stderr


def test_one_hand_is_shown_with_a_seats_cards_before_each_of_its_turns(tmp_path):
    cup = Cup(tmp_path, [builtin("random", name) for name in "ab"], rules={"hands": 2}, deals=1)
    cup.simulate()
    first, second = cup.games()[0]["hands"]
    text = referee("replay", cup.results, 1, "--hand", 2, "--seat", 1).stdout
    turns = list(map(int, re.findall(r"^ *(\d+)  [ab] ", text, re.MULTILINE)))
    assert turns == [len(first["moves"]) + 1 + at for at in range(len(second["moves"]))]
    held = re.findall(r"\(1\) holds (.*)\n *\d+  [ab] \(1\)  (.*?)  ", text)
    assert [move for _, move in held] == [move for seat, move in second["moves"] if seat == 1]
    assert sorted(held[0][0].split()) == sorted(second["cards"][1].split())
    assert "went out first" in text and "from own tricks" in text
    assert "no hand 3" in referee("replay", cup.results, 1, "--hand", 3, status=2).stderr
