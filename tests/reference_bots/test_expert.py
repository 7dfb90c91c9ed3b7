"""The bot that learned, and its training."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from referee import sdk
from tests.cups import PATIENCE

FOLDER = Path(__file__).parents[2] / "bots" / "expert"
SET_UPS = [
    ("zheng-fen", 3, {"hands": 1, "twos_in_runs": False}),
    ("zheng-fen", 4, {"target": 100, "wild_jokers": "sets"}),
    ("zheng-fen", 5, {"hands": 2, "last_player_gives": "cards"}),
    ("zheng-fen", 6, {"hands": 1, "last_player_gives": "tricks"}),
    ("yukon", 3, {"hands": 1}),
    ("yukon", 4, {"hands": 1, "partnerships": False}),
    ("yukon", 5, {"target": 50}),
]


def python_in_its_folder(*arguments):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, cwd=FOLDER, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
@pytest.mark.parametrize(("game", "players", "rules"), SET_UPS)
def test_it_plays_every_count_and_option_repeatably(game, players, rules):
    one, two = (sdk.play_game(game, ["expert"] * players, rules=rules, seed=1) for _ in range(2))
    assert one == two
    assert any(one)


@pytest.mark.slow
@pytest.mark.parametrize("empty_column", ["ordered", "kings", "any"])
def test_it_solves_solitaires_under_every_option(empty_column):
    rules = {"empty_column": empty_column}
    scores = [
        sdk.play_game("yukon-solitaire", ["expert"], rules=rules, seed=1, deal=deal)[0]
        for deal in range(1, 6)
    ]
    assert scores.count(52) >= 2


@pytest.mark.slow
@pytest.mark.parametrize(("game", "deals"), [("zheng-fen", 30), ("yukon", 100)])
def test_it_beats_greedy(game, deals):
    assert sdk.match("expert", "greedy", game, deals=deals, rules={"hands": 1}, seed=1).low > 0


def test_it_answers_the_largest_turn():
    turn = sdk.new_game("zheng-fen", players=3).rules.largest_turn()
    assert sdk.player("expert")(turn) in turn.legal


def test_its_weights_are_under_2_mb():
    sizes = [file.stat().st_size for file in FOLDER.glob("weights/*.npz")]
    assert len(sizes) == 3
    assert sum(sizes) < 2_000_000


@pytest.mark.slow
def test_training_is_seeded_and_leaves_weights_and_a_curve(tmp_path):
    for run in "ab":
        said = python_in_its_folder("train.py", "yukon", "--rounds", 1, "--out", tmp_path / run)
        assert "yukon, round 1 after" in said
    first, second = (dict(np.load(tmp_path / run / "yukon.npz")) for run in "ab")
    np.testing.assert_equal(first, second)
    assert "<polyline" in (tmp_path / "a" / "yukon.svg").read_text()


GRADIENT_CHECK = """
from types import SimpleNamespace

import numpy as np
from network import Policy
from training import coaches, descent, ppo, self_play

rng, coach = np.random.default_rng(1), coaches.BY_GAME["yukon"]
layers = [descent.new_layers(rng, *sizes, last_scale=1) for sizes in ((166, 6, 5), (49, 5, 1))]
policy = Policy(*([layer.astype(float) for layer in each] for each in layers))
tables = [self_play.Table(coach, coach.usual, seed) for seed in range(8)]
step, advantages = next(self_play.explore(coach, tables, policy, rng)), rng.normal(size=8)
turn = np.repeat(np.arange(8), step.counts)
features = SimpleNamespace(views=step.views, moves=step.moves, turn=turn)

def loss():
    logs = self_play.log_softmax(policy.scores(features), step.counts)
    ratios = np.exp(logs[np.cumsum(step.counts) - step.counts + step.chosen] - step.log_chance)
    return (0.1 * np.exp(logs) @ logs - ratios @ advantages) / 8

gradients = ppo.policy_gradients(policy, step, advantages, np.arange(8), 0.1)
for layer, gradient in zip([*policy.context, *policy.scoring], gradients):
    nudge, before = 1e-7 * rng.normal(size=layer.shape), loss()
    layer += nudge
    print((loss() - before) / np.vdot(gradient, nudge))
    layer -= nudge
"""


@pytest.mark.slow
def test_the_gradients_are_those_of_the_loss():
    ratios = python_in_its_folder("-c", GRADIENT_CHECK).split()
    assert list(map(float, ratios)) == pytest.approx([1] * 4, rel=1e-3)
