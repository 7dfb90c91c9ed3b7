"""Results of outside games that the first release wrote."""

import zipfile
from pathlib import Path

import pytest

from referee import InputError, load_results
from referee.games.registry import find_game, with_code
from referee.store.reader import open_store
from referee.store.replay import Replay
from tests.games.outside.kuhn import cup_of
from tests.games.outside.test_openings import ISOLATION

STORES = Path(__file__).with_name("released-stores.zip")
"""Two copies of `random` played them, with the seed 7. Never make them anew."""
WAYS_ON = {
    "isolation": {"opening_moves": 0},
    "tic_tac_toe": {"dealing": 1},
    "sheriff": {"dealing": 1, "opening_moves": 2},
    "deep_sea": {"dealing": 1, "opening_moves": 1},
    "repeated_leduc_poker": {"dealing": 1},
    "kuhn_poker": {},
}
"""For each game, the rules under which its tournament goes on as it began."""


def released(name, folder):
    game = str(ISOLATION) if name == "isolation" else f"openspiel:{name}"
    find_game(game)
    cup = cup_of(folder, game, deals=8)
    cup.results.mkdir(parents=True)
    with zipfile.ZipFile(STORES) as stores:
        (cup.results / "results.sqlite").write_bytes(stores.read(f"{name}/results.sqlite"))
    return cup


@pytest.mark.parametrize("name", WAYS_ON)
def test_they_verify_and_replay_with_the_luck_that_they_were_played_with(name, tmp_path):
    cup = released(name, tmp_path)
    assert cup.problems() == []
    turns = list(load_results(cup.results).turns())
    assert turns and all(choice in turn.legal for turn, choice, _ in turns)


@pytest.mark.parametrize("name", WAYS_ON)
def test_they_resume_as_they_began_or_say_which_rules_that_takes(name, tmp_path):
    cup = released(name, tmp_path)
    before = cup.games(numbers=False)
    if WAYS_ON[name]:
        with pytest.raises(InputError, match="Change that back, or start afresh") as refusal:
            cup.simulate()
        for key, value in WAYS_ON[name].items():
            assert f"rules.{key} was {value} and is now" in str(refusal.value)
    cup.edit(rules=WAYS_ON[name]).simulate()
    after = cup.games(numbers=False)
    assert len(after) == 16 and all(game in after for game in before)
    assert cup.problems() == []


def test_naming_the_games_file_gives_its_stored_games_no_opening(tmp_path):
    with open_store(released("isolation", tmp_path).results) as store:
        store.rules = with_code(store.rules, str(ISOLATION))
        assert Replay(store, store.game(1)).state.view == {"trail": [2, 22]}
