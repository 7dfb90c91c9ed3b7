"""`referee play`, with a script in the person's seat."""

import itertools
import os
import re
import signal
import subprocess

import psutil
import pytest

from referee.games.cards import cards_text
from referee.games.deal import Deal
from referee.games.registry import find_game
from tests.cups import PATIENCE, REFEREE, referee, wait_until

pytestmark = pytest.mark.slow

UTF8 = os.environ | {"PYTHONIOENCODING": "utf-8"}
ASCII = os.environ | {"PYTHONIOENCODING": "ascii"}
SHORT = ("--players", 3, "--rule", "hands=1")
ALWAYS_THE_FIRST = ("moves", "1") * 200


def play(game, *flags, typed=(), seed=1, env=ASCII, **options):
    lines = "".join(f"{line}\n" for line in typed)
    return referee("play", game, "--seed", seed, *flags, input=lines, env=env, **options)


def opening(game, suits):
    """The first seed, and its state, with which the person moves first and `suits` the test."""
    rules = find_game(game).create(3, {"hands": 1})
    states = ((seed, rules.start(Deal.from_seed(seed, (), 1))) for seed in itertools.count(1))
    return next((seed, state) for seed, state in states if state.seat == 0 and suits(state))


@pytest.mark.parametrize(("game", "points"), [("zheng-fen", 100), ("yukon", 125)])
def test_game_is_played_to_its_end_against_the_named_bots(game, points):
    text = play(game, *SHORT, "--against", "random", "greedy", typed=ALWAYS_THE_FIRST).stdout
    scores = dict(re.findall(r"^  (\S.*?) +(\d+)$", text.partition("Game over")[2], re.MULTILINE))
    assert set(scores) == {"You", "random (1)", "greedy (2)"}
    assert sum(map(int, scores.values())) == points


def test_solitaire_hides_what_is_face_down_and_gives_a_legal_hint():
    state = find_game("yukon-solitaire").create().start(Deal.from_seed(1, (), 1))
    text = play("yukon-solitaire", typed=["hint", "undo", "resign"]).stdout
    assert "A move cannot be taken back." in text
    face_down = re.findall(r"<(\w\w)>", " ".join(state.hands()[0].cards))
    assert text.count("##") == len(face_down) == 21
    assert not set(face_down) & set(re.findall(r"\w+", text))
    assert re.search(r"Hint: (.*)", text)[1] in map(str, state.legal)
    assert "You scored 0 of 52" in text


def test_person_sees_only_their_own_cards():
    seed, state = opening("zheng-fen", lambda state: True)
    text = play("zheng-fen", *SHORT, seed=seed).stdout.partition("dealt hand 1")[2]
    assert re.findall(r"\b(?:[2-9TJQKA][CDHS]|[BR]J)\b", text) == list(map(str, state.view.hand))
    assert "You left the game." in text


def test_cards_are_typed_as_people_write_them_and_a_refusal_gives_its_reason():
    seed, state = opening("yukon", lambda state: "TD" in map(str, state.view.hand))
    absent = state.view_of(1).hand[0]
    typed = [str(absent).lower(), "", "10♦"]
    text = play("yukon", *SHORT, typed=typed, seed=seed, env=UTF8).stdout
    assert f"Refused: you do not hold {absent}" in text
    assert "You led 10♦" in text


def test_person_is_asked_which_reading_they_mean():
    def ambiguous(state):
        typed = (cards_text(move.cards) for move in state.legal)
        return next((cards for cards in typed if len(state.readings(cards)) > 1), None)

    seed, state = opening("zheng-fen", ambiguous)
    cards = ambiguous(state)
    text = play("zheng-fen", *SHORT, typed=[cards, "", cards, "99", "2"], seed=seed).stdout
    assert text.count("Which do you mean?") == 2
    assert f"2. {state.readings(cards)[1]}" in text
    assert "Choose a number from 1 to" in text
    assert re.search(f"You played .*{cards}", text)


def test_long_list_of_moves_is_cut_and_can_be_narrowed():
    seed, state = opening("zheng-fen", lambda state: len(state.legal) > 100)
    text = play("zheng-fen", *SHORT, typed=["moves", "moves single 3h"], seed=seed).stdout
    assert f"And {len(state.legal) - 60:,} more" in text
    assert re.findall(r"\d+\. (.*)", text.partition("moves single 3h")[2]) == ["single/3 3H"]


def test_a_number_plays_only_a_move_that_was_listed_with_it():
    seed, state = opening("zheng-fen", lambda state: "quartet" not in str(state.legal))
    typed = ["moves quartet", "1", "moves pair", "1"]
    text = play("zheng-fen", *SHORT, typed=typed, seed=seed).stdout
    assert 'No legal move has "quartet"' in text and "Refused: " in text
    assert "No move was listed with the number 1." in text
    assert "You played" not in text and state.legal[0].kind == "single"


def test_fault_is_reported_and_a_stand_in_finishes_the_game(tmp_path):
    bot = tmp_path / "broken.py"
    bot.write_text("from referee import sdk\nsdk.run(lambda turn: int('\\x1b[2J'))\n")
    flags = ("--against", bot, "--against", "random")
    text = play("yukon", *SHORT, *flags, typed=ALWAYS_THE_FIRST).stdout
    assert text.count("broken (1) failed with ValueError") == 1
    assert "and a stand-in took over" in text.partition("Game over")[2]
    assert "\x1b" not in text


def test_interrupt_ends_the_game_and_its_bots():
    seed, _ = opening("yukon", lambda state: True)
    command = [*REFEREE, *map(str, ["play", "yukon", *SHORT, "--seed", seed])]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, encoding="utf-8", **pipes) as game:
        game.stdin.write("moves\n1\n")
        game.stdin.flush()
        next(line for line in game.stdout if "took the trick" in line)
        children = psutil.Process(game.pid).children()
        game.send_signal(signal.SIGINT)
        assert game.wait(PATIENCE) == 130
        assert game.stderr.read() == f"To be dealt the same cards again: --seed {seed}\n"
    assert children
    wait_until(lambda: not any(child.is_running() for child in children))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["yukon-solitaire", "--against", "greedy"], "is played alone"),
        (["yukon", "--players", 3, "--against", *["greedy"] * 3], "do not fit at a table of 3"),
        (["yukon", "--against", "gredy"], "Built in are"),
        (["yukon", "greedy"], "opponents follow --against"),
    ],
)
def test_impossible_table_is_refused_with_the_way_out(arguments, message):
    assert message in play(*arguments, status=2).stderr
