import json
import re
import shutil

import pytest

from referee.cli.rules import amended, game_from
from referee.contest.entries import storage
from referee.store.reader import open_store
from tests.cups import BOTS, Cup, bot, builtin, referee

QUICK = ("--game", "zheng-fen", "--players", 3, "--rule", "hands=1", "--seed", 5)


def duel(folder, *arguments, status, workers=1):
    flags = ("--format", "json", "--workers", workers)
    return json.loads(referee("duel", *arguments, *flags, cwd=folder, status=status).stdout)


@pytest.mark.slow
def test_the_better_bot_passes_the_gate_at_the_same_deal_for_any_workers(tmp_path):
    one, two = (duel(tmp_path, "greedy", "random", *QUICK, status=0, workers=n) for n in (1, 2))
    assert one["verdict"] == "better"
    assert 0 < one["elo_low"] < one["elo"] < one["elo_high"]
    assert one["results"] != two["results"]
    assert (one["deals"], one["elo"]) == (two["deals"], two["elo"])
    games = referee("export", one["results"], "games", cwd=tmp_path).stdout.splitlines()
    assert len(games) == one["games"] == 3 * one["deals"]
    referee("verify", one["results"], cwd=tmp_path)


@pytest.mark.slow
def test_the_worse_bot_fails_the_gate_and_is_shown_its_worst_deals(tmp_path):
    flags = ("--game", "yukon-solitaire", "--seed", 5, "--workers", 1)
    said = referee("duel", "random", "greedy", *flags, cwd=tmp_path, status=1).stdout
    assert said.startswith("greedy is better than random, by ")
    replay = said.splitlines()[-3].partition("   referee ")[2].split()
    assert "random" in referee(*replay, cwd=tmp_path).stdout


@pytest.mark.slow
def test_with_too_few_deals_it_cannot_tell_and_two_copies_are_named_apart(tmp_path):
    flags = ("--game", "yukon-solitaire", "--max-deals", 3)
    result = duel(tmp_path, "greedy", "greedy", *flags, status=1)
    assert (result["verdict"], result["deals"]) == ("undecided", 3)
    assert result["summary"].startswith("Cannot tell whether greedy-a is better than greedy-b")


@pytest.mark.slow
def test_a_resumed_duel_judges_the_bot_as_it_is_now(tmp_path):
    (tmp_path / "new").mkdir()
    (tmp_path / "new" / "bot.py").write_text(
        "from referee import sdk\nsdk.run(sdk.player(open('../style').read()))\n"
    )
    flags = ("new", "random", *QUICK, "--max-deals", 40, "--out", "out", "--workers", 1)
    (tmp_path / "style").write_text("greedy")
    referee("duel", *flags, cwd=tmp_path)
    (tmp_path / "style").write_text("random")
    said = referee("duel", *flags, cwd=tmp_path, status=1).stderr
    assert '"new" plays its games again: ../style has changed.' in said


@pytest.mark.slow
def test_a_withdrawal_ends_the_duel_and_bots_and_limits_come_from_a_file(tmp_path):
    bots = [builtin("random", "steady"), bot("misbehaving", "raise_error", 1, name="bad")]
    cup = Cup(tmp_path, bots, game="yukon-solitaire", limits={"max_faults": 2})
    result = duel(tmp_path, "steady", "bad", "--from", cup.file, status=1)
    assert (result["verdict"], result["faults"]) == ("undecided", {"steady": 0, "bad": 2})
    assert "bad reached max_faults = 2" in result["summary"]


GAMES = ["zheng-fen", "yukon", "yukon-solitaire"]


@pytest.mark.slow
@pytest.mark.parametrize("pair", [("bad", "random"), ("random", "bad")], ids="-".join)
@pytest.mark.parametrize("game", GAMES)
def test_a_submission_that_cannot_start_ends_the_duel_with_sound_results(tmp_path, game, pair):
    cup = Cup(tmp_path, None, game=game, sandbox=False)
    (staged := tmp_path / "staged").mkdir()
    shutil.copy(BOTS / "unstartable.py", staged / "bot.py")
    storage.enter(cup.file, "bad", staged)
    result = duel(tmp_path, *pair, "--from", cup.file, status=1)
    assert (result["verdict"], list(result["withdrawn"])) == ("undecided", ["bad"])
    assert "bad could not start" in result["summary"]
    referee("verify", result["results"], cwd=tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_bot_withdrawn_in_its_first_game_ends_the_duel_with_sound_results(tmp_path, game):
    bots = [bot("misbehaving", "raise_error", 1, name="bad")]
    cup = Cup(tmp_path, bots, game=game, limits={"max_faults": 1})
    result = duel(tmp_path, "bad", "random", "--from", cup.file, status=1)
    assert (result["verdict"], list(result["withdrawn"])) == ("undecided", ["bad"])
    referee("verify", result["results"], cwd=tmp_path)


@pytest.mark.slow
def test_bad_input_is_status_2(tmp_path):
    for flags, told in [
        ([], "--game"),
        (["--game", "yukon", "--points1", "5"], "go with --by score"),
        (["--game", "yukon", "--move-time", "soon"], "--move-time"),
        (["--game", "yukon", "--elo1", "-5"], "elo0 must be less than elo1"),
        (
            ["--game", "yukon", "--rule", "hand=1"],
            '--rule hand: unknown option. Did you mean "hands"',
        ),
    ]:
        assert told in referee("duel", "greedy", "random", *flags, cwd=tmp_path, status=2).stderr
    missing = referee("duel", BOTS / "spi.py", "random", "--game", "yukon", cwd=tmp_path, status=2)
    assert 'Did you mean "spy.py"' in missing.stderr


def test_a_rule_on_the_command_line_replaces_the_files_rule_that_it_excludes():
    from_file = game_from("zheng-fen", 5, ["target=900", "twos_in_runs=false"])
    expected = game_from("zheng-fen", 5, ["hands=2", "twos_in_runs=false"])
    assert amended(from_file, None, ["hands=2"]) == expected


@pytest.mark.slow
def test_by_score_tests_points_between_bots_with_arguments_under_the_limits_given(tmp_path):
    flags = (*QUICK, "--by", "score", "--points1", 10, "--move-time", "45s")
    result = duel(tmp_path, "search --budget 2", "random", *flags, status=0)
    assert (result["a"], result["by"], result["points1"]) == ("search --budget 2", "score", 10)
    assert 0 < result["points_low"] < result["points"] < result["points_high"]
    assert re.search(r"by [\d.]+ ± [\d.]+ points a game and .* Elo", result["summary"])
    with open_store(tmp_path / result["results"]) as store:
        assert store.settings.limits["move_time"] == 45
