import os
import shutil
import subprocess

import pytest

from referee import bundle
from referee.games.registry import PACKAGES
from tests.cups import PATIENCE, Cup, builtin, needs_node, needs_sandbox, referee
from tests.games.outside.kuhn import cup_of, kuhn
from tests.tools.programs import script

pytestmark = [pytest.mark.slow, needs_node]


@pytest.fixture(scope="module")
def bundled(tmp_path_factory):
    """A copy of bots/javascript as a checkout has it, with its packages installed."""
    root = tmp_path_factory.mktemp("checkout")
    shutil.copytree(bundle.PROTOS, root / "protos")
    folder = shutil.copytree(
        bundle.BOTS / "javascript",
        root / "bots/javascript",
        symlinks=True,
        ignore=lambda at, _: ["protos"] if at == str(bundle.BOTS / "javascript") else [],
    )
    done = subprocess.run(
        ["node", "build.js"],
        cwd=folder,
        env=os.environ | {"npm_config_fetch_retries": "0"},
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    if "`npm install` failed" in done.stderr and not os.environ.get("CI"):
        pytest.skip("needs the npm packages of bots/javascript")
    assert done.returncode == 0, done.stderr
    return folder


def new_bot(folder, game, packages_of=None, choose=None):
    referee("new-bot", folder, "--game", game, "--language", "javascript")
    if packages_of:
        shutil.copytree(packages_of / "node_modules", folder / "node_modules", symlinks=True)
    if choose:
        (folder / "bot.js").write_text(f'require("./referee").run({choose});')
    return folder


@pytest.mark.parametrize("game", PACKAGES)
def test_bundled_bot_plays_without_a_fault(bundled, tmp_path, game):
    cup = Cup(tmp_path, [{"path": str(bundled)}, builtin("random")], game=game, deals=2)
    row = cup.play().standings.set_index("bot").loc["javascript"]
    assert row["games"] >= 2
    assert row["faults"] == 0


def test_starter_plays_a_game_from_outside_with_a_memory_a_clock_and_notes(bundled, tmp_path):
    game = kuhn(tmp_path)
    choose = """({ rules, view, legal, memory, timeLeft, note }) => {
        memory.turns = (memory.turns ?? 0) + 1;
        note(`${rules.name} ${timeLeft} ${memory.turns} ${view.bets.length}`);
        return legal[0];
    }"""
    bots = [new_bot(tmp_path / "a", game, bundled, choose), new_bot(tmp_path / "b", game, bundled)]
    cup = cup_of(tmp_path, game, [{"path": str(bot)} for bot in bots], deals=20)
    assert cup.play().faults.empty
    notes = {n["text"] for game in cup.games() for n in game["notes"] if "card" not in n["text"]}
    assert notes == {"kuhn 60 1 0", "kuhn 60 1 1", "kuhn 60 2 2"}


def test_random_choices_follow_from_the_seed_whatever_the_batch(bundled, tmp_path):
    games = []
    for batch in (1, 512):
        bots, limits = [{"path": str(bundled)}], {"batch": batch}
        cup = Cup(tmp_path / str(batch), bots, game="yukon-solitaire", deals=4, limits=limits)
        cup.play()
        games.append(cup.games())
    assert games[0] == games[1]


def test_exception_is_reported_with_its_stack(bundled, tmp_path):
    bot = new_bot(tmp_path / "a", "yukon", bundled, "(turn) => turn.view.nothing.here")
    cup = Cup(tmp_path, [], game="yukon")
    report = referee("check", bot, "--from", cup.file, status=1).stdout
    assert "failed with TypeError: Cannot read properties of undefined" in report
    assert "bot.js:1" in report


def test_slow_answer_is_sent_before_the_next_is_begun(bundled, tmp_path):
    # The second and third turns come in one message. The crash is laid at the third, where a
    # Python twin raises, only if the answer to the second had left the process by then.
    choose = """({ legal }) => {
        globalThis.asked = (globalThis.asked ?? 0) + 1;
        const until = Date.now() + 20;
        while (Date.now() < until);
        if (asked === 3) process.kill(process.pid, "SIGKILL");
        return legal[0];
    }"""
    bot = new_bot(tmp_path / "a", "yukon", bundled, choose)
    twin = script(
        tmp_path / "twin.py",
        "assert next(asked) != 3\nreturn turn.legal[0]",
        "asked = iter(range(1, 9))",
    )
    cup = Cup(tmp_path, [], game="yukon")
    for each in (bot, twin):
        referee("check", each, "--from", cup.file, "--save", f"{each}.turn", status=1)
    assert (tmp_path / "a.turn").read_bytes() == (tmp_path / "twin.py.turn").read_bytes()


def test_bot_run_by_hand_says_how_to_try_it_even_without_its_packages(tmp_path):
    new_bot(tmp_path / "my bot", "yukon")
    printed = subprocess.check_output(["node", "my bot/bot.js"], cwd=tmp_path, text=True)
    assert "  referee check './my bot'\n" in printed


@needs_sandbox
def test_submission_without_its_packages_is_told_to_bring_them(tmp_path):
    cup = Cup(tmp_path, [])
    done = referee("submit", new_bot(tmp_path / "a", "zheng-fen"), "--to", cup.file, status=1)
    assert "submit it with its node_modules" in done.stderr


@needs_sandbox
def test_javascript_and_python_submissions_play_in_the_sandbox(bundled, tmp_path):
    cup = Cup(tmp_path, None)
    python = script(tmp_path / "python.py", before="assert os.environ['REFEREE_SANDBOX']")
    zipped = shutil.make_archive(tmp_path / "zipped", "zip", bundled)
    referee(
        "submit", new_bot(tmp_path / "new", "zheng-fen", bundled), zipped, python, "--to", cup.file
    )
    results = cup.play()
    assert results.seats["bot"].value_counts().to_dict() == {"new": 6, "python": 6, "zipped": 6}
    assert results.faults.empty
