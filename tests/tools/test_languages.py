"""The starters that need only a compiler, and the mistakes that a line bot's author makes."""

import shutil

import pytest

from referee import bundle
from referee.games.registry import NAMES, find_game
from referee.hosting.limits import Limits
from referee.hosting.process import build
from referee.hosting.program.manifest import program_at
from referee.tools.check import playing_steps
from referee.tools.steps import Outcome
from tests.cups import Cup, needs, needs_sandbox, referee
from tests.tools.programs import built_by, script

pytestmark = pytest.mark.slow

COMPILERS = {"cpp": "c++", "java": "javac", "rust": "rustc"}
EACH_TURN = 'echo ready; while read key rest; do [ "$key" = go ] || continue; {}; done'


@needs_sandbox
@needs(all(map(shutil.which, COMPILERS.values())), "c++, javac and rustc")
def test_the_starters_and_the_shell_bot_play_every_game_in_the_sandbox(tmp_path):
    for language in COMPILERS:
        referee("new-bot", tmp_path / language, "--language", language)
        manifest = tmp_path / language / "bot.toml"
        manifest.write_text(manifest.read_text().replace('games = ["zheng-fen"]', ""))
    entries = Cup(tmp_path / "entries", [], players=4)
    folders = [tmp_path / language for language in COMPILERS]
    done = referee("submit", *folders, bundle.BOTS / "shell", "--to", entries.file)
    assert 'Building "rust": rustc' in done.stderr

    for game in NAMES:
        cup = Cup(tmp_path / game, [], game=game, deals=1, entrants_from=str(entries.file))
        results = cup.play()
        assert results.faults.empty
        assert set(results.seats["bot"]) == {*COMPILERS, "shell"}
        assert results.standings["mean_time"].notna().all()


def failure_of(program):
    *_, last = playing_steps(program, [find_game("yukon").create()], Limits(1, start_time=2))
    assert last.outcome is Outcome.FAILED
    return last.detail


def shell_bot(folder, code, protocol="lines"):
    (folder / "bot.sh").write_text(code)
    (folder / "bot.toml").write_text(f'command = "sh bot.sh"\nprotocol = "{protocol}"')
    return program_at(folder)


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("echo Loading...; echo ready", 'printed "Loading..." before "ready". Standard output is'),
        ("cat >/dev/null", 'before it printed "ready". It was waiting for input'),
        ("echo ready; sleep 0.2; echo 0; sleep 9", 'before it had read the turn up to "go"'),
        ("printf 'ready\\nhello\\n'; cat", 'printed "hello" between two turns'),
        (EACH_TURN.format("printf 0"), 'It printed "0", but no newline'),
        (EACH_TURN.format("true"), "flush standard output"),
    ],
)
def test_a_stray_print_or_a_missing_flush_is_named(tmp_path, code, told):
    assert told in failure_of(shell_bot(tmp_path, code))


@pytest.mark.parametrize("seconds", [1.2, 9])
def test_a_bot_that_is_only_slow_is_not_told_to_flush(tmp_path, seconds):
    told = failure_of(shell_bot(tmp_path, EACH_TURN.format(f"sleep {seconds}; echo 0")))
    assert told.endswith("s of CPU time)")


def test_the_wrong_protocol_is_named(tmp_path):
    assert 'Give it protocol = "lines"' in failure_of(shell_bot(tmp_path, "echo ready", "grpc"))
    script(tmp_path / "bot.py")
    (tmp_path / "bot.toml").write_text('protocol = "lines"')
    assert 'Take protocol = "lines" out' in failure_of(program_at(tmp_path))


def test_a_slow_build_shows_its_output_as_it_comes(tmp_path, monkeypatch):
    monkeypatch.setattr(build, "_QUIET_SECONDS", 0.01)
    monkeypatch.setattr(build, "_REMINDER_SECONDS", 0.01)
    told = []

    def notify(text):
        told.append(text)
        if "still building" in text and "  | step one" in told:
            (tmp_path / "seen").touch()

    shell = "echo step one; until [ -e seen ]; do sleep 0.05; done"
    build.build(program_at(built_by(tmp_path, shell)), notify)
    assert told[0] == f'Building "{tmp_path.name}": sh -e build.sh'
    assert told[-1].startswith("  still building, after")
