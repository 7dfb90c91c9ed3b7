"""How the expert learns."""

import subprocess
import sys

import numpy as np
import pytest

from referee import sdk
from tests.cups import PATIENCE


@pytest.mark.slow
@pytest.mark.parametrize("game", ["yukon", "yukon-solitaire"])
def test_training_is_seeded_and_leaves_weights_and_a_curve(folder, tmp_path, game):
    for run in "ab":
        command = [sys.executable, "train.py", game, "--rounds", "1", "--out", tmp_path / run]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=PATIENCE)
        assert f"{game}, round 1 after" in done.stdout, done.stderr
    first, second = (dict(np.load(tmp_path / run / f"{game}.npz")) for run in "ab")
    np.testing.assert_equal(first, second)
    assert "<polyline" in (tmp_path / "a" / f"{game}.svg").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("game", ["zheng-fen", "yukon"])
def test_a_round_of_self_play_gives_networks_like_those_that_are_shipped(its, game, monkeypatch):
    network, self_play, reading = map(its, ["network", "training.self_play", "training.reading"])
    monkeypatch.setattr(self_play, "TABLES", 16)
    learner = self_play.SelfPlayLearner(game, np.random.default_rng(1))
    learner.learn(left=1)
    monkeypatch.setattr(reading, "TABLES", 8)
    reader = reading.ReadingLearner(game, learner.policy, np.random.default_rng(1))
    reader.learn(left=1)
    for name, shipped in network.load(network.WEIGHTS / f"{game}.npz").items():
        learned = (learner.networks | {"reader": reader.reader})[name]
        assert [layer.shape for layer in learned] == [layer.shape for layer in shipped]
        assert all(layer[-1].any() and np.isfinite(layer).all() for layer in learned[:-1])


def test_soap_learns_from_features_that_are_much_alike_far_sooner_than_adam(its):
    descent, forward = its("training.descent"), its("network").forward
    rng = np.random.default_rng(1)
    own = rng.normal(size=(256, 8))
    inputs, targets = rng.normal(size=(256, 1)) + 0.05 * own, 0.05 * (own[:, :1] - own[:, 1:2])

    def error(method):
        learner = method([np.zeros((9, 1), np.float32) + 0.3])
        for step in range(200):
            learner.regress(inputs, targets, 0.03 * (1 - step / 200))
        return np.std(forward(learner.layers, inputs)[-1] - targets)

    assert error(descent.Soap) < error(descent.Adam) / 3


def test_the_gradients_are_those_of_the_loss(its):
    ppo, network, rng = its("training.ppo"), its("network"), np.random.default_rng(1)
    choices = sdk.features(*(sdk.new_game("yukon", seed=seed) for seed in range(8)))
    shapes = (choices.views.shape[1], 6, 5), (choices.moves.shape[1], 5, 1)
    networks = [its("training.descent").new_layers(rng, *sizes, last_scale=1) for sizes in shapes]
    policy = network.Policy(*([layer.astype(float) for layer in each] for each in networks))
    drawn, played = ppo.Learner(policy, [], rng).decide(choices)
    advantages = rng.normal(size=8)

    def loss():
        logs = ppo.log_softmax(policy.scores(choices), played.counts)
        ratios = np.exp(logs[drawn] - played.log_chance)
        return (0.1 * np.exp(logs) @ logs - ratios @ advantages) / 8

    gradients = ppo.policy_gradients(policy, played, advantages, np.arange(8), 0.1)
    for layer, gradient in zip([*policy.context, *policy.scoring], gradients, strict=True):
        nudge, before = 1e-7 * rng.normal(size=layer.shape), loss()
        layer += nudge
        assert loss() - before == pytest.approx(np.vdot(gradient, nudge), rel=1e-3)
        layer -= nudge
