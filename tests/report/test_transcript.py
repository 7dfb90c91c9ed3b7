"""`referee replay` in the terminal."""

import re

import pytest

from tests.cups import referee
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
