"""Stores that are old, new, damaged, tampered with, or on a full disk."""

import contextlib
import dataclasses
import json
import resource
import shutil
import sqlite3
from pathlib import Path

import pytest

from referee import InputError, load_results
from referee.match.records import pack_moves, unpack_moves
from referee.report.page import write_report
from referee.store.export import EXPORTS
from referee.store.formats import FORMAT
from referee.store.reader import open_store
from referee.tournament.verify import Verification
from tests.cups import Cup, bot, builtin, referee

FORMAT_1 = Path(__file__).parent / "format-1"
"""Written by the first release. Never make these anew: every later one must open them."""


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FORMAT_1 / "zheng-fen", tmp_path / "results/cup")


def change(folder, statement, *values):
    with contextlib.closing(sqlite3.connect(folder / "results.sqlite")) as connection, connection:
        return connection.execute(statement, values).fetchall()


def problems(folder):
    with open_store(folder) as store:
        return list(Verification(store))


@pytest.mark.parametrize("game", ["zheng-fen", "yukon", "yukon-solitaire"])
def test_a_format_1_store_opens_whole(tmp_path, game):
    folder = shutil.copytree(FORMAT_1 / game, tmp_path / game)
    expected = json.loads((folder / "expected.json").read_text())
    with open_store(folder) as store:
        for subject, rows in expected["exports"].items():
            read = json.loads(json.dumps(list(EXPORTS[subject].rows(store))))
            assert [{key: row[key] for key in rows[0]} for row in read] == rows != []
    assert load_results(folder).standings["bot"].tolist() == expected["standings"]
    assert problems(folder) == []


@pytest.mark.slow
def test_a_run_adds_to_a_format_1_store(folder, tmp_path):
    old = change(folder, "SELECT * FROM plays")
    cup = Cup(
        tmp_path, [builtin("random", "x"), builtin("random", "y")], deals=1, rules={"hands": 2}
    )
    assert cup.play().seats["game"].min() > max(game for _, game, *_ in old)
    assert change(folder, "SELECT * FROM plays")[: len(old)] == old
    assert change(folder, "PRAGMA user_version") == [(FORMAT,)]
    assert problems(folder) == []


@pytest.mark.slow
def test_a_format_1_store_keeps_its_format_until_a_game_is_added(folder, tmp_path):
    before = (folder / "results.sqlite").read_bytes()
    write_report(folder)
    assert (folder / "results.sqlite").read_bytes() == before
    with pytest.raises(InputError, match="cannot start"):
        Cup(tmp_path, [builtin("random"), bot("unstartable")], rules={"hands": 2}).play()
    assert change(folder, "PRAGMA user_version") == [(1,)]


def newer(file):
    change(file.parent, "PRAGMA user_version = 3")


def foreign(file):
    change(file.parent, "PRAGMA application_id = 0")


def truncated(file):
    file.write_bytes(file.read_bytes()[:9000])


def overwritten(file):
    file.write_text("not a database at all" * 99)


def scribbled(file):
    data = file.read_bytes()
    file.write_bytes(data[:8192] + b"\xff" * (len(data) - 8192))


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (newer, "format 3, from a newer Referee"),
        (foreign, "some other program"),
        (truncated, "is damaged"),
        (overwritten, "is damaged"),
        (scribbled, "is damaged"),
    ],
)
def test_a_store_that_cannot_be_used_is_explained_and_left_alone(folder, tmp_path, spoil, told):
    spoil(file := folder / "results.sqlite")
    before = file.read_bytes()
    with pytest.raises(InputError, match=told):
        load_results(folder)
    with pytest.raises(InputError, match=told):
        Cup(tmp_path, [builtin("greedy"), builtin("random")]).play()
    assert file.read_bytes() == before


@pytest.mark.slow
def test_a_full_disk_is_explained_and_loses_nothing(tmp_path):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    cup, unbroken = (
        Cup(tmp_path / name, [builtin("random")], game="yukon-solitaire", deals=200)
        for name in "ab"
    )
    assert "The disk may be full" in cup.run(status=1, preexec_fn=fill_disk).stderr
    cup.play()
    unbroken.play()
    assert cup.games() == unbroken.games()


@pytest.mark.parametrize(
    ("statement", "told"),
    [
        ("UPDATE seats SET score = score + 5 WHERE play = {play} AND seat = 0", "its scores are"),
        ("UPDATE seats SET place = 9 WHERE play = {play}", "its places"),
        ("UPDATE seats SET longest = 1 WHERE play = {play}", "checksum"),
        ("UPDATE seats SET bot = 1 WHERE play = {play}", "credited to other bots"),
        ("UPDATE games SET lineup = '1,1,2' WHERE id = 4", "not the schedule's"),
        ("UPDATE plays SET moves = x'00' WHERE game = 4", "cannot be read"),
        (
            "UPDATE plays SET moves = (SELECT moves FROM plays WHERE game = 1) WHERE game = 4",
            "cards",
        ),
        ("DELETE FROM plays WHERE game = 4", "is missing"),
        ("DELETE FROM games WHERE id = 4", "is missing"),
        ("UPDATE games SET play = NULL WHERE id = 4", "is missing"),
    ],
)
def test_verify_names_a_game_that_was_altered_or_is_missing(folder, statement, told):
    ((play,),) = change(folder, "SELECT play FROM games WHERE id = 4")
    change(folder, statement.format(play=play))
    (problem,) = problems(folder)
    assert problem.startswith("game 4 ")
    assert told in problem


@pytest.mark.slow
def test_verify_names_the_rule_that_a_changed_move_breaks(folder):
    hands, times = unpack_moves(change(folder, "SELECT moves FROM plays WHERE game = 2")[0][0])
    forged = dataclasses.replace(hands[0], moves=("pass", *hands[0].moves[1:]))
    change(folder, "UPDATE plays SET moves = ? WHERE game = 2", pack_moves([forged], times))
    said = referee("verify", folder, status=1).stdout
    assert "game 2 was altered: turn 1 breaks the rules" in said


@pytest.mark.slow
def test_verify_checks_the_seed_against_its_hash(folder):
    published = referee("verify", folder).stdout.split()[2]
    referee("verify", folder, "--seed-hash", published)
    assert "hash you gave" in referee("verify", folder, "--seed-hash", "0" * 64, status=1).stdout
    change(folder, "UPDATE settings SET value = '\"8\"' WHERE key = 'seed'")
    assert "hash the run printed" in referee("verify", folder, status=1).stdout
