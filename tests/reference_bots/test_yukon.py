"""The reference bots' play of Yukon."""

import random
import runpy
from functools import partial
from pathlib import Path

import pytest

from referee import sdk
from referee.games.yukon import Yukon
from tests.games.yukon.positions import play, table

BOTS = Path(__file__).parents[2] / "bots"
greedy = runpy.run_path(str(BOTS / "greedy" / "yukon.py"))["choose"]
search = partial(runpy.run_path(str(BOTS / "search" / "yukon.py"))["choose"], budget=60)
each_bot = pytest.mark.parametrize("bot", [greedy, search], ids=["greedy", "search"])


def at_random(turn):
    return turn.rng.choice(turn.legal)


def answer(bot, state):
    return str(bot(sdk.Turn(Yukon.create(), state.legal, 1, lambda view: view, state.view)))


def lead_per_hand(bot, rival, deals):
    lead = 0
    for deal in range(1, deals + 1):
        for side, seats in enumerate([[bot, rival] * 2, [rival, bot] * 2]):
            scores = sdk.play_game("yukon", seats, rules={"hands": 1}, seed="test", deal=deal)
            lead += scores[side] - scores[1 - side]
    return lead / (2 * deals)


def last_to_play(partners_card, hand):
    state = table("5C 2H 3H 4H 5H", f"{partners_card} 2D 3D 4D 5D", "9C 2S 3S 4S 5S", hand)
    return play(state, f"5C {partners_card} 9C")


@each_bot
def test_a_ten_goes_to_a_partner_who_has_the_trick(bot):
    assert answer(bot, last_to_play("AC", "TH 6H 7H 8D 9D")) == "TH"


@each_bot
def test_a_ten_is_kept_from_opponents_who_have_the_trick(bot):
    assert answer(bot, last_to_play("2C", "TH 6H 7H 8D 9D")) != "TH"


@each_bot
def test_a_ten_that_takes_the_trick_is_played(bot):
    assert answer(bot, last_to_play("2C", "TC 3C AC 8D 9D")) == "TC"


def test_greedy_takes_more_points_than_random():
    assert lead_per_hand(greedy, at_random, 100) > 10


@pytest.mark.slow
def test_search_takes_more_points_than_random_even_on_a_small_budget():
    assert lead_per_hand(search, at_random, 8) > 10


@each_bot
@pytest.mark.parametrize("players", [3, 4, 5])
def test_playing_alone_is_repeatable_and_needs_no_global_generator(bot, players):
    seats = [bot] + [at_random] * (players - 1)
    rules, before = {"hands": 1, "partnerships": False}, random.getstate()
    one, two = (sdk.play_game("yukon", seats, rules=rules, seed="test") for _ in range(2))
    assert one == two
    assert random.getstate() == before


def test_search_answers_on_a_budget_of_one():
    assert answer(partial(search, budget=1), last_to_play("2C", "TC 3C AC 8D 9D")) == "TC"
