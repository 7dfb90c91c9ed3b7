"""How the bot that learned plays."""

import sys
from functools import partial

import pytest

from referee import sdk

SET_UPS = [
    ("zheng-fen", 3, {"hands": 1, "twos_in_runs": False}),
    ("zheng-fen", 4, {"target": 100, "wild_jokers": "sets"}),
    ("zheng-fen", 5, {"hands": 2, "last_player_gives": "cards"}),
    ("zheng-fen", 6, {"hands": 1, "last_player_gives": "tricks"}),
    ("yukon", 3, {"hands": 1}),
    ("yukon", 4, {"hands": 1, "partnerships": False}),
    ("yukon", 5, {"target": 50}),
]


def expert(budget):
    return partial(sdk.player("expert"), budget=budget)


@pytest.mark.slow
@pytest.mark.parametrize(("game", "players", "rules"), SET_UPS)
def test_it_plays_every_count_and_option_repeatably(game, players, rules):
    def choose(turn):
        return expert(budget=int(turn.rng.random() < 0.1))(turn)  # To look ahead is slow.

    one, two = (sdk.play_game(game, [choose] * players, rules=rules, seed=1) for _ in range(2))
    assert one == two
    assert any(one)


@pytest.mark.slow
@pytest.mark.parametrize("empty_column", ["ordered", "kings", "any"])
def test_it_solves_solitaires_under_every_option(empty_column):
    rules = {"empty_column": empty_column}
    scores = [
        sdk.play_game("yukon-solitaire", [expert(budget=0)], rules=rules, seed=1, deal=deal)[0]
        for deal in range(1, 6)
    ]
    assert scores.count(52) >= 2


@pytest.mark.slow
@pytest.mark.parametrize(("game", "deals"), [("zheng-fen", 30), ("yukon", 100)])
def test_it_beats_greedy(game, deals):
    assert (
        sdk.match(expert(budget=0), "greedy", game, deals=deals, rules={"hands": 1}, seed=1).low > 0
    )


def test_it_answers_the_largest_turn():
    turn = sdk.new_game("zheng-fen", players=3).rules.largest_turn().turn()
    assert sdk.player("expert")(turn) in turn.legal


def test_its_weights_are_under_2_mb(folder):
    sizes = [file.stat().st_size for file in folder.glob("weights/*.npz")]
    assert len(sizes) == 3
    assert sum(sizes) < 2_000_000


def test_loading_it_leaves_none_of_its_modules_behind():
    sdk.player("expert")
    assert not {"tricks", "tricks.tables", "solitaire", "solitaire.layouts"} & set(sys.modules)
