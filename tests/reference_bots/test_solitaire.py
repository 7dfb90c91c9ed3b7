"""The reference bots' play of Yukon solitaire."""

import runpy
from functools import partial
from pathlib import Path

import pytest

from referee import sdk

BOTS = Path(__file__).parents[2] / "bots"
greedy = runpy.run_path(str(BOTS / "greedy" / "solitaire.py"))["choose"]
search = partial(runpy.run_path(str(BOTS / "search" / "solitaire.py"))["choose"], budget=1)
each_bot = pytest.mark.parametrize("bot", [greedy, search], ids=["greedy", "search"])


def scores(bot, deals, **rules):
    play = partial(sdk.play_game, "yukon-solitaire", [bot], rules=rules, seed="test")
    return [play(deal=deal)[0] for deal in deals]


def turns_of(bot, deal, **rules):
    turns = []

    def watched(turn):
        turns.append((turn.view, bot(turn)))
        return turns[-1][1]

    scores(watched, [deal], **rules)
    return turns


@pytest.mark.parametrize(("rule", "least"), [("ordered", 28), ("any", 40), ("kings", 12)])
@pytest.mark.slow
def test_greedy_solves_many_deals_under_each_rule(rule, least):
    assert scores(greedy, range(1, 61), empty_column=rule).count(52) >= least


@pytest.mark.slow
def test_rollouts_solve_deals_that_greedy_cannot():
    lost = [deal for deal in range(1, 9) if scores(greedy, [deal]) != [52]]
    assert 52 in scores(partial(search, budget=12), lost)


@each_bot
@pytest.mark.parametrize("rule", ["ordered", "any", "kings"])
@pytest.mark.slow
def test_no_move_is_made_twice_without_progress_between(bot, rule):
    for deal in (1, 2):
        for view, move in turns_of(bot, deal, empty_column=rule):
            assert move not in view.history[len(view.history) - view.stall :]


def test_search_repeats_its_games():
    assert turns_of(search, 3) == turns_of(search, 3)
