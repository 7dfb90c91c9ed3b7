"""Run by `make torch-test` alone."""

import pytest

import referee
from tests.docs.test_examples import follow


@pytest.mark.slow
def test_the_trained_example_beats_random_in_a_tournament(tmp_path):
    follow("learning.md", tmp_path, patience=900)
    results = referee.load_results(tmp_path / "results/learner")
    standings = results.standings.set_index("bot")
    assert results.faults.empty
    assert standings.loc["learner", "elo_low"] > standings.loc["random", "elo_high"]
