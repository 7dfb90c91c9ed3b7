"""One seed gives the games that it gave in the first release, from bots of the same versions."""

import contextlib
import hashlib
import json
import shutil
import sqlite3
from pathlib import Path

import pytest

from referee import bundle
from referee.hosting.program.contents import Contents
from referee.hosting.program.manifest import builtin_program, program_at
from tests.cups import Cup, bot, builtin

RELEASED_SDK = Path(__file__).with_name("released-sdk.zip")
"""The SDK, its stubs and its rules as they were first released. Never make it anew."""
VERSIONS = {
    "random": "3eb17ee29dab8d42",
    "greedy": "410215fe0dafb52d",
    "search": "91dddad15cc40017",
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "digest"),
    [
        ({"game": "zheng-fen", "rules": {"hands": 2}}, "7c7235308aec8ff7"),
        ({"game": "yukon", "players": 4}, "127095268eead09a"),
        ({"game": "yukon-solitaire", "rules": {"stall_limit": 20}}, "5730881fa7a745da"),
    ],
)
def test_the_built_in_bots_play_the_moves_that_they_were_released_with(tmp_path, keys, digest):
    bots = [builtin("random"), builtin("greedy"), builtin("search") | {"args": ["--budget", "8"]}]
    cup = Cup(tmp_path, bots, **keys)
    cup.play()
    games = cup.games()
    for game in games:
        assert game.pop("notes") == []  # The first release had no such column.
    assert hashlib.sha256(json.dumps(games).encode()).hexdigest()[:16] == digest


def test_the_built_in_bots_have_the_versions_that_they_were_released_with():
    assert {name: Contents(builtin_program(name)).version for name in VERSIONS} == VERSIONS


@pytest.mark.parametrize(
    ("name", "budget", "game"), [("search", 8, 1), ("search", 9, 2), ("expert", 8, 2)]
)
def test_a_built_in_bot_with_arguments_keeps_its_released_games(tmp_path, name, budget, game):
    def cup(name, budget):
        entry = {"name": "bot", "builtin": name, "args": ["--budget", str(budget)]}
        return Cup(tmp_path, [entry], game="yukon-solitaire", deals=1)

    (first := cup("search", 8)).simulate()
    with contextlib.closing(sqlite3.connect(first.results / "results.sqlite")) as store:
        store.executescript(
            "UPDATE bots SET version = '17a5025b1b625a9d',"
            " program = json_remove(program, '$.inputs')"
        )
    assert cup(name, budget).simulate().seats["game"].tolist() == [game]


@pytest.mark.slow
@pytest.mark.parametrize("game", ["zheng-fen", "yukon", "yukon-solitaire"])
def test_a_bot_on_the_released_sdk_and_stubs_plays_unchanged(tmp_path, game):
    old = shutil.copytree(bundle.BOTS / "greedy", tmp_path / "greedy")
    preamble = f"""import sys; sys.path.insert(0, {str(RELEASED_SDK)!r})
from referee import sdk; assert "released-sdk.zip" in sdk.__file__
"""
    (old / "bot.py").write_text(preamble + (old / "bot.py").read_text())

    def games(name, greedy):
        bots = [greedy, bot("listening", tmp_path)]
        cup = Cup(tmp_path / name, bots, game=game, deals=3, limits={"game_time": 600})
        assert cup.play().faults.empty
        return cup.games()

    assert games("old", {"path": str(old)}) == games("new", builtin("greedy"))


def test_tidying_a_built_in_bot_keeps_its_version_but_not_that_of_a_copy(tmp_path, monkeypatch):
    folder = shutil.copytree(bundle.BOTS / "greedy", tmp_path / "greedy")
    monkeypatch.setattr(bundle, "BOTS", tmp_path)
    (folder / "yukon.py").write_text("# Rewritten.")
    (folder / "another_game.py").touch()
    assert Contents(builtin_program("greedy")).version == VERSIONS["greedy"]
    assert Contents(program_at(folder)).version != VERSIONS["greedy"]


def test_the_expert_has_its_released_version_until_it_is_trained_anew(tmp_path, monkeypatch):
    folder = shutil.copytree(bundle.BOTS / "expert", tmp_path / "expert")
    monkeypatch.setattr(bundle, "BOTS", tmp_path)
    assert Contents(builtin_program("expert")).version == "47bf1634089f5415"
    cup = Cup(tmp_path, [builtin("expert")], game="yukon-solitaire", deals=1)
    assert cup.simulate().seats["game"].tolist() == [1]
    (folder / "network.py").write_text("# Rewritten.")
    assert cup.simulate().seats["game"].tolist() == [1]
    (folder / "weights/yukon-solitaire.npz").write_text("Trained anew.")
    assert cup.simulate().seats["game"].tolist() == [2]
