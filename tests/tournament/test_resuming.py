"""Running again after the tournament file, or a bot, has changed."""

import sys
from pathlib import Path

import pytest

from referee import InputError, RefereeError
from referee.store.reader import open_store
from tests.cups import PATIENCE, Cup, bot, builtin, needs_sandbox, referee, wait_until

PAIR = [builtin("greedy"), builtin("random")]
EDITABLE = """
import pathlib, sys, time
import taste
from referee import sdk

def choose(turn):
    if len(sys.argv) > 1:
        pathlib.Path(sys.argv[1], "held").touch()
        while pathlib.Path(sys.argv[1], "hold").exists():
            time.sleep(0.01)
    return turn.legal[taste.INDEX]

sdk.run(choose)
"""


def plays(cup):
    with open_store(cup.results) as store:
        return [game.play for game in store.every_play()]


def editable(folder, *arguments):
    (folder / "mine.py").write_text(EDITABLE)
    (folder / "taste.py").write_text("INDEX = 0\n")
    return {"path": "mine.py", "args": list(map(str, arguments)), "ignore": ["hold"]}


def test_more_deals_and_another_bot_add_games_and_repeat_none(tmp_path):
    keys = {"game": "yukon", "players": 4}
    field = [builtin("random", "another"), *PAIR]
    cup, fresh = (
        Cup(tmp_path / "cup", PAIR, **keys),
        Cup(tmp_path / "fresh", field, deals=3, **keys),
    )
    cup.simulate()
    first = plays(cup)
    cup.simulate()
    assert plays(cup) == first
    cup.edit(deals=3, bots=field).simulate()
    fresh.simulate()
    assert plays(cup)[: len(first)] == first
    assert len(plays(cup)) == 18
    assert cup.games(numbers=False) == fresh.games(numbers=False)

    assert len(cup.edit(deals=1, bots=PAIR).simulate().seats) == 8
    assert len(plays(cup)) == 18


@pytest.mark.slow
def test_a_new_version_plays_again_and_the_old_games_stay_unrated(tmp_path):
    cup = Cup(tmp_path, [builtin("random"), editable(tmp_path)], game="yukon-solitaire")
    before = cup.play().seats
    (tmp_path / "taste.py").write_text("INDEX = -1\n")
    after = cup.play().seats.set_index("bot")
    assert len(plays(cup)) == 6
    assert after["game"]["mine"].tolist() == [5, 6]
    assert after["deal"]["mine"].tolist() == after["deal"]["random"].tolist()
    assert after["score"]["mine"].tolist() == [0, 0]

    (tmp_path / "taste.py").write_text("INDEX = 0\n")
    assert cup.play().seats.equals(before)
    assert len(plays(cup)) == 6


STALE = """
import json, os, pathlib, common
from referee import sdk

def read(path):
    return json.loads(pathlib.Path(path).read_text())

def choose(turn):
    return turn.legal[(shift + read("logs/best.json")) % len(turn.legal)]

shift = common.SHIFT + read(read("config.json")["weights"]) + int(os.environ.get("SHIFT", 0))
shift += read(max(pathlib.Path("../lib").glob("checkpoint-*.json")))
sdk.run(choose)
"""


@pytest.mark.slow
def test_a_change_to_anything_that_a_bot_used_plays_its_games_again(tmp_path, monkeypatch, caplog):
    files = {"bot/bot.py": STALE, "bot/config.json": '{"weights": "../lib/weights.json"}'}
    files |= dict.fromkeys(["bot/logs/best.json", "lib/weights.json", "lib/checkpoint-1.json"], "0")
    cup = Cup(
        tmp_path, [{"path": "bot"}], game="yukon-solitaire", rules={"stall_limit": 3}, deals=1
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "lib"))
    caplog.set_level("INFO")

    def games_after(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        assert cup.play().faults.empty
        return len(plays(cup))

    assert games_after(files | {"lib/common.py": "SHIFT = 0"}) == 1
    assert games_after({"bot/README.md": "", "bot/seats.csv": "", "lib/unused.py": ""}) == 1
    assert games_after({"lib/common.py": "SHIFT = 1"}) == 2
    assert games_after({"lib/weights.json": "1"}) == 3
    assert games_after({"bot/logs/best.json": "1"}) == 4
    assert games_after({"lib/checkpoint-2.json": "1"}) == 5
    monkeypatch.setenv("SHIFT", "1")
    assert games_after({}) == 6
    assert "logs/best.json has changed" in caplog.text
    assert cup.problems() == []


@pytest.mark.slow
def test_a_line_bot_with_a_python_of_its_own_is_observed(tmp_path):
    code = "import sys\nprint('ready')\nfor line in sys.stdin:\n"
    (tmp_path / "mine.py").write_text(f"{code} if line[:2] == 'go': print(open('move').read())")
    entry = {"path": "mine.py", "protocol": "lines", "python": sys._base_executable}
    cup = Cup(tmp_path, [entry], game="yukon-solitaire", rules={"stall_limit": 3}, deals=1)
    for move, games in ("01", "01", "12"):
        (tmp_path / "move").write_text(move)
        assert cup.play().faults.empty
        assert len(plays(cup)) == int(games)


@pytest.mark.slow
def test_games_that_a_killed_run_stored_are_not_credited_to_an_edited_bot(tmp_path):
    entry = bot("waiting", tmp_path, 40)
    code = Path(entry["path"]).read_text().replace("    if next(", "    open('late')\n    if next(")
    (tmp_path / "mine.py").write_text(code)
    (tmp_path / "late").write_text("old")
    (tmp_path / "hold").touch()
    cup = Cup(tmp_path, [entry | {"path": "mine.py"}], game="yukon-solitaire", deals=9)
    with cup.edit(rules={"stall_limit": 3}).start() as run:
        wait_until(lambda: (tmp_path / "held").exists() and plays(cup))
        run.kill()
    (tmp_path / "hold").unlink()
    (tmp_path / "late").write_text("new")
    told = cup.run().stderr
    assert ("late has changed" in told, "Played 9 games, and reused 0" in told) == (True, True)


@pytest.mark.slow
@needs_sandbox
def test_a_sandboxed_script_finds_the_modules_beside_it(tmp_path):
    cup = Cup(tmp_path, [editable(tmp_path)], game="yukon-solitaire", sandbox=True, deals=1)
    assert cup.edit(rules={"stall_limit": 3}).play().faults.empty
    (tmp_path / "taste.py").write_text("INDEX = -1\n")
    assert cup.play().seats["game"].tolist() == [2]


def edit_during_a_run(folder, entry):
    cup = Cup(folder, [entry], game="yukon-solitaire", deals=12)
    (folder / "hold").touch()
    with cup.start() as run:
        wait_until((folder / "held").exists)
        (folder / "taste.py").write_text("INDEX = -1\n")
        (folder / "hold").unlink()
        _, err = run.communicate(timeout=PATIENCE)
    return cup, run.returncode, err


@pytest.mark.slow
def test_a_bot_that_is_edited_during_a_run_plays_on_as_it_was(tmp_path):
    cup, status, told = edit_during_a_run(tmp_path, editable(tmp_path, tmp_path))
    assert (status, 'goes on with "mine" as it was' in told) == (0, True)
    first_moves = [game["hands"][0]["moves"][0][1] for game in cup.games()]
    assert len(first_moves) == 12
    assert "resign" not in first_moves


@pytest.mark.slow
def test_a_command_whose_files_change_during_a_run_stops_it(tmp_path):
    editable(tmp_path)
    entry = {"command": ["python", "mine.py", str(tmp_path)], "ignore": ["hold"]}
    cup, status, told = edit_during_a_run(tmp_path, entry)
    assert (status, "began the run: taste.py has changed" in told) == (1, True)
    assert cup.games() == []


def test_another_game_rules_or_seed_is_refused_by_name(tmp_path):
    cup = Cup(tmp_path, [builtin("random")], game="yukon-solitaire", seed=424242)
    cup.simulate()
    before = plays(cup)
    for change, named in [
        ({"seed": 8}, "the seed was another"),
        ({"rules": {"stall_limit": 5}}, "rules.stall_limit was 100 and is now 5"),
        ({"game": "yukon", "rules": None, "bots": PAIR}, 'game was "yukon-solitaire"'),
    ]:
        with pytest.raises(InputError, match=f"{named}.*--out") as refusal:
            cup.edit(**change).simulate()
        assert "424242" not in str(refusal.value)
        assert isinstance(refusal.value, RefereeError)
    assert plays(cup) == before


def test_a_late_entrant_extends_the_chosen_tables(tmp_path):
    def tables():
        return {frozenset(game["bots"]) for game in cup.games()}

    field = [builtin("random", name) for name in "abcd"]
    cup = Cup(tmp_path, field, game="yukon", players=4, deals=1, tables=3)
    cup.simulate()
    before = tables()
    assert len(before) == 3
    cup.edit(bots=[builtin("random", "late"), *field]).simulate()
    assert before < tables()
    assert all("late" in table for table in tables() - before)


@pytest.mark.slow
def test_a_drawn_seed_outlives_a_run_that_stored_no_game(tmp_path):
    cup = Cup(tmp_path, [bot("unstartable")], game="yukon-solitaire", seed=None)
    announced = cup.run(status=2).stderr.split()[2]
    cup.edit(bots=[builtin("random")]).play()
    referee("verify", cup.results, "--seed-hash", announced)
