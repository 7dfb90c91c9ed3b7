"""In a dilemma the widest lead earns least, so the author's tools go by the bot's own score."""

import json
import random
import shutil

import pytest

from referee.games.registry import find_game
from referee.tools.analysis.costs import Difference, losses
from tests.cups import referee
from tests.games.outside import dilemma

GRUDGER = """
import argparse
from referee import sdk

parser = argparse.ArgumentParser()
parser.add_argument("--slip", type=float, default=0.0)
slip = parser.parse_args().slip
sdk.run(lambda turn: "D" if "D" in turn.view["theirs"] or turn.rng.random() < slip else "C")
"""
GAME = ("--game", "dilemma.py", "--rule", "rounds=10", "--seed", 1, "--move-time", 60)


@pytest.fixture
def run(tmp_path):
    shutil.copy(dilemma.__file__, tmp_path)
    (tmp_path / "bot.py").write_text(GRUDGER)

    def command(*words, status):
        done = referee(*words, *GAME, "--format", "json", cwd=tmp_path, status=status)
        return done.stderr if status == 2 else json.loads(done.stdout)

    return command


@pytest.mark.slow
def test_a_duel_asks_for_opponents_and_then_prefers_the_higher_score(run, tmp_path):
    assert "--against X [Y ...]" in run("duel", "bot.py --slip 1", "bot.py", status=2)
    opponents = ("--against", "bot.py", "bot.py --slip 0.01")
    duel = run("duel", "bot.py", "bot.py --slip 0.5", *opponents, status=0)
    assert (duel["by"], duel["against"]) == ("score", ["bot (2)", "bot --slip 0.01"])
    assert duel["points_low"] > 0 > duel["elo"]
    assert duel["games"] == 8 * duel["deals"]
    referee("verify", duel["results"], "--game", "dilemma.py", cwd=tmp_path)


@pytest.mark.slow
def test_fixed_strategies_give_the_result_of_their_distinct_games_and_no_verdict(run):
    duel = run("duel", "bot.py", "bot.py --slip 1", "--against", "bot.py", status=1)
    assert (duel["verdict"], duel["distinct_games"], duel["points"]) == ("undecided", 4, 30 - 14)
    assert (duel["points_low"], duel["elo"]) == (None, None)
    assert "4 distinct games: bot scored 16 points a game more than" in duel["summary"]


@pytest.mark.slow
def test_tuning_finds_the_value_that_earns_most(run):
    flags = ("--against", "bot.py", "--param", "slip=0.0..1.0", "--games", 1500)
    tuned = run("tune", "bot.py --slip 0.6", *flags, status=0)
    assert tuned["best"]["slip"] < 0.1
    assert (tuned["verdict"], tuned["points"] > 5) == ("better", True)


class Gift(dilemma.Dilemma):
    """Cooperating earns the mover 1, and the other seat 5."""

    def scores(self):
        (first, second), *_ = self.history
        return [(a == "C") + 5 * (b == "C") for a, b in ((first, second), (second, first))]

    def sample(self, seat, view):
        pass


@pytest.mark.parametrize(("by_own_score", "loss"), [(True, 1), (False, -4)])
def test_a_move_is_judged_by_the_score_that_counts(by_own_score, loss):
    rules = find_game(Gift).create(2, {"rounds": 1})
    defection = Difference(1, 1, 0, "", {"theirs": []}, played="D", other="C")
    assert losses(rules, defection, random.Random(1), 4, by_own_score) == [loss] * 4
