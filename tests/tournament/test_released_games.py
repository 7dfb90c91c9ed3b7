"""One seed gives the games that it gave in the first release, from bots of the same versions."""

import hashlib
import json
import shutil

import pytest

from referee import bundle
from referee.hosting.program.contents import Contents
from referee.hosting.program.manifest import builtin_program, program_at
from referee.results.store.reader import open_store
from tests.cups import Cup, builtin

VERSIONS = {
    "random": "3eb17ee29dab8d42",
    "greedy": "410215fe0dafb52d",
    "search": "17a5025b1b625a9d",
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
    assert hashlib.sha256(json.dumps(cup.games()).encode()).hexdigest()[:16] == digest
    with open_store(cup.results) as store:
        assert {bot.name: bot.version for bot in store.field} == VERSIONS


def test_tidying_a_built_in_bot_keeps_its_version_but_not_that_of_a_copy(tmp_path, monkeypatch):
    folder = shutil.copytree(bundle.BOTS / "greedy", tmp_path / "greedy")
    monkeypatch.setattr(bundle, "BOTS", tmp_path)
    (folder / "yukon.py").write_text("# Rewritten.")
    (folder / "another_game.py").touch()
    assert Contents(builtin_program("greedy")).version == VERSIONS["greedy"]
    assert Contents(program_at(folder)).version != VERSIONS["greedy"]
