import re
import shlex
import subprocess
import sys

import pytest

from referee.games.registry import PACKAGES
from referee.tournament.file.loading import load_tournament
from tests.cups import referee

pytestmark = pytest.mark.slow


def commands_in(text):
    return [shlex.split(line)[1:] for line in text.splitlines() if line.startswith("  referee ")]


@pytest.mark.parametrize("game", PACKAGES)
def test_starter_bot_passes_the_check_of_its_own_tournament(tmp_path, game):
    done = referee("init", "my cup", "--game", game, cwd=tmp_path)
    assert commands_in(done.stdout) == [["tournament", "my cup/tournament.toml"]]
    file = tmp_path / "my cup/tournament.toml"
    plan = load_tournament(file)
    assert (plan.rules.name, plan.names) == (game, ["greedy", "my-bot", "random"])

    file.write_text(file.read_text().replace("move_time = 1.0", "move_time = 60"))
    referee("check", "my-bot", "--from", file)


@pytest.mark.parametrize("game", PACKAGES)
def test_keys_that_init_comments_out_show_their_defaults(tmp_path, game):
    referee("init", tmp_path, "--game", game)
    file = tmp_path / "tournament.toml"
    before = load_tournament(file)
    file.write_text(re.sub(r"(?m)^# (?=\w+ = )", "", file.read_text()))
    after = load_tournament(file)
    assert (after.rules, after.limits, after.seed) == (before.rules, before.limits, "7")


@pytest.mark.parametrize(
    ("command", "taken"),
    [("init", "tournament.toml"), ("init", "my-bot"), ("new-bot", "bot.py")],
)
def test_nothing_is_written_where_one_file_is_in_the_way(tmp_path, command, taken):
    (tmp_path / taken).write_text("mine")
    assert f"{taken} exists already" in referee(command, tmp_path, status=2).stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(taken, "mine")]


def test_unknown_game_is_answered_with_the_nearest(tmp_path):
    done = referee("new-bot", tmp_path / "a", "--game", "yukkon", status=2)
    assert 'Did you mean "yukon"?' in done.stderr
    assert not (tmp_path / "a").exists()


@pytest.mark.parametrize("name", ["random", 'Zoë\'s "best"', "-x"])
def test_check_that_new_bot_prints_finds_the_new_bot(tmp_path, name):
    done = referee("new-bot", "--game", "yukon", "--", name, cwd=tmp_path)
    check, _ = commands_in(done.stdout)
    lines = referee(*check, "--players", 3, cwd=tmp_path).stdout.splitlines()
    assert lines[0] == name
    assert [line for line in lines if not line.startswith(" ")][1:] == ["Yukon", "Passed."]


@pytest.mark.parametrize("has_manifest", [True, False])
def test_bot_run_by_hand_prints_a_command_for_its_own_game(tmp_path, has_manifest):
    referee("new-bot", tmp_path, "--game", "yukon-solitaire")
    if not has_manifest:
        (tmp_path / "bot.toml").unlink()
    printed = subprocess.check_output([sys.executable, "bot.py"], cwd=tmp_path, text=True)
    check, duel = commands_in(printed)
    assert duel == ["duel", check[1], "random", "--game", "yukon-solitaire"]
    referee(*check, cwd=tmp_path)
