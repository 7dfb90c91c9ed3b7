"""How the reference bots play Zheng Fen."""

import importlib.util
from functools import partial
from operator import attrgetter
from pathlib import Path

import pytest

from referee import sdk
from referee.games.cards import parse_cards
from referee.games.zheng_fen import ZhengFen, ZhengFenState
from tests.games.zheng_fen.positions import play, table


def load(bot):
    path = Path(__file__).parents[2] / "bots" / bot / "zheng_fen.py"
    spec = importlib.util.spec_from_file_location(f"{bot}_zheng_fen", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


greedy, search = load("greedy"), load("search")


def at_random(turn):
    return turn.rng.choice(turn.legal)


def turn_of(state, seed=1):
    return sdk.Turn(state.rules, state.legal, seed, attrgetter("view"), state)


def share_won(one, other, deals, rules):
    """Of the comparisons between their seats, when each has two and both get all the cards."""
    results = []
    for deal in range(deals):
        for first, players in enumerate(([one, other] * 2, [other, one] * 2)):
            scores = sdk.play_game("zheng-fen", players, rules=rules, seed="test", deal=deal)
            ours, theirs = scores[first::2], scores[1 - first :: 2]
            results += [(a > b) + (a == b) / 2 for a in ours for b in theirs]
    return sum(results) / len(results)


def test_greedy_leads_all_of_its_lowest_rank_but_no_joker():
    state = table("3H 3S 9C 9D AS BJ", "4C", "5C")
    assert str(greedy.choose(turn_of(state))) == "pair/3 3H 3S"


def test_greedy_answers_with_its_weakest_play():
    state = play(table("3H 8H", "4C 9C 5D TD KD 2S", "5C"), "8H")
    assert str(greedy.choose(turn_of(state))) == "single/9 9C"


@pytest.mark.parametrize("choose", [greedy.choose, partial(search.choose, budget=8)])
def test_bot_goes_out_when_it_can(choose):
    state = play(table("3H 4H", "5D TD KD", "5C"), "3H")
    assert str(choose(turn_of(state))) == "suited-510k 5D TD KD"


def test_search_cashes_its_winner_first_when_the_others_have_one_card_each():
    state = table("3H 2S", "4C", "5C", hands=1)
    assert str(search.choose(turn_of(state), 40)) == "single/2 2S"


def test_search_doubts_the_cards_that_a_seat_would_have_played_first():
    state = play(table("3H 4H AH", "6C 7C", "8C 9C"), "AH, pass")
    doubtful = search.doubtful_cards(state.view)
    assert doubtful[1] == set(parse_cards("2C 2D 2H 2S BJ RJ"))


@pytest.mark.slow
def test_greedy_far_outplays_random():
    assert share_won(greedy.choose, at_random, 25, {}) > 0.93


@pytest.mark.slow
def test_search_outplays_greedy_even_on_a_small_budget():
    assert share_won(partial(search.choose, budget=12), greedy.choose, 20, {"hands": 1}) > 0.58


@pytest.mark.parametrize("players", [3, 5, 6])
@pytest.mark.parametrize("budget", [1, 3])
def test_search_repeats_its_games_under_other_rules(players, budget):
    rules = {"hands": 2, "twos_in_runs": False, "wild_jokers": "sets", "last_player_gives": "cards"}
    bots = [partial(search.choose, budget=budget)] + [greedy.choose] * (players - 1)
    first, second = (sdk.play_game("zheng-fen", bots, rules=rules, seed="test") for _ in range(2))
    assert first == second


def test_greedy_answers_the_largest_turn():
    state = ZhengFen.create(3).largest_turn()
    assert greedy.choose(turn_of(state)) in state.legal


@pytest.mark.slow
def test_search_cuts_its_rollouts_short_when_they_meet_thousands_of_moves(monkeypatch):
    state = table("3C 3D 3H 3S 4C 4D 4H 4S 5C 5D 5H 5S 6C 6D 6H AS BJ RJ", "7C 8C", "9C TC")
    play(state, "AS, pass, pass")
    met, real_play = [], ZhengFenState.play

    def counting_play(self, move):
        real_play(self, move)
        met.append(len(self.legal))

    monkeypatch.setattr(ZhengFenState, "play", counting_play)
    assert search.choose(turn_of(state), search.DEFAULT_BUDGET) in state.legal
    assert sum(met) < 2 * search.EFFORT * search.DEFAULT_BUDGET
