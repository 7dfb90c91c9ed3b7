import os
import pty
import select
import shutil
import subprocess

import pytest

from referee import InputError, bundle, sdk
from referee.store.reader import open_store
from referee.tools.reproduce import find_turn, saved_turn
from tests.cups import PATIENCE, REFEREE, Cup, builtin, needs_sandbox, referee
from tests.tools.programs import script

pytestmark = pytest.mark.slow

FAILS_LATE = """
    print("rolled", turn.rng.random())
    if turn.view.stock_size == 0:
        raise ValueError("no stock")
    return turn.legal[0]
"""


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("played")
    script(folder / "alice.py", FAILS_LATE)
    Cup(folder, [{"path": "alice.py"}, builtin("random")], game="yukon", deals=1).play()
    return folder


@pytest.fixture
def cup(played, tmp_path):
    """A copy of a tournament in which alice has faults."""
    shutil.copytree(played, tmp_path, dirs_exist_ok=True)
    return Cup(tmp_path, [{"path": "alice.py"}, builtin("random")], game="yukon", deals=1)


def test_fault_happens_again_until_the_code_is_mended(cup):
    again = referee("reproduce", cup.results, 1, status=1)
    assert "Then: it failed with ValueError: no stock" in again.stdout
    assert 'alice.py", line' in again.stdout
    assert '"alice" failed with ValueError: no stock' in again.stderr

    script(cup.file.with_name("alice.py"))
    assert "Now: it plays" in referee("reproduce", cup.results, 1).stdout


def test_saved_turn_is_the_one_that_the_bot_was_given(cup, tmp_path):
    referee("reproduce", cup.results, 1, "--save", tmp_path / "fault.turn")
    turn = sdk.load_turn(tmp_path / "fault.turn")
    logs = "".join(log.read_text() for log in cup.results.rglob("*alice*.log"))
    assert turn.view.stock_size == 0
    assert f"rolled {turn.rng.random()}" in logs


def test_saved_turn_fails_again_without_the_results(cup, tmp_path):
    turn, bot = tmp_path / "fault.turn", tmp_path / "alice.py"
    referee("reproduce", cup.results, 1, "--save", turn)
    assert "add a fault's number" in referee("reproduce", cup.results, status=2).stderr
    shutil.rmtree(cup.results)
    cup.file.unlink()
    assert "ValueError: no stock" in referee("reproduce", turn, "--bot", bot, status=1).stderr
    assert "Now: it plays" in referee("reproduce", turn, "--bot", "greedy").stdout
    assert "--bot PATH" in referee("reproduce", turn, status=2).stderr


def test_file_that_is_not_a_whole_turn_is_explained(cup, tmp_path):
    with open_store(cup.results) as store:
        whole = find_turn(store, "1").question.saved
    for data in (b"", b"<!doctype html>", whole[:9], whole[:-1]):
        (tmp_path / "fault.turn").write_bytes(data)
        with pytest.raises(InputError, match="is no saved turn"):
            saved_turn(tmp_path / "fault.turn")


def test_any_move_is_made_again_as_it_was(cup):
    _, move = cup.games()[0]["hands"][0]["moves"][0]
    printed = referee("reproduce", cup.results, "1:1").stdout
    assert f"Then: it played {move}\n" in printed
    assert f"Now: it plays {move}," in printed


def test_there_is_no_clock(cup):
    cup.edit(limits={"move_time": 0.01, "start_time": 0.01})
    script(cup.file.with_name("alice.py"), "time.sleep(0.3)\nreturn turn.legal[0]")
    assert "over move_time = 0.01 s" in referee("reproduce", cup.results, 1).stdout


def test_the_position_and_the_legal_moves_are_printed_as_a_line_bot_would_get_them(cup):
    shell = bundle.BOTS / "shell"
    printed = referee("reproduce", cup.results, "1:1", "--bot", shell).stdout
    game = cup.games()[0]
    seat, _ = game["hands"][0]["moves"][0]
    cards = game["hands"][0]["cards"][seat]
    assert f"\nhand {cards}\n" in printed
    assert "".join(f"legal {card}\n" for card in cards.split()) + "go\n" in printed
    assert f"Now: it plays {cards[:2]}," in printed


def test_breakpoint_talks_to_the_terminal(cup):
    script(cup.file.with_name("alice.py"), "breakpoint()\nreturn turn.legal[0]")
    ours, theirs = pty.openpty()
    command = [*REFEREE, "reproduce", cup.results, "1"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:

        def expect(text):
            screen = b""
            while text not in screen:
                assert select.select([ours], [], [], PATIENCE)[0], screen
                screen += os.read(ours, 4096)

        try:
            expect(b"(Pdb)")
            os.write(ours, b"p turn.rules.name.upper()\n")
            expect(b"'YUKON'")
            os.write(ours, b"continue\n")
            expect(b"Now: it plays")
            assert process.wait(PATIENCE) == 0
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def test_bot_that_the_file_has_dropped_is_started_as_it_last_was(cup, played):
    cup.edit(bots=[builtin("random")])
    assert f"from {played}\n" in referee("reproduce", cup.results, 1, status=1).stderr


def test_another_bot_can_be_asked_even_without_the_file(cup, tmp_path):
    cup.file.write_text("not TOML")
    done = referee("reproduce", cup.results, 1, "--bot", script(tmp_path / "other.py"))
    assert "going on without the tournament file" in done.stderr
    assert "Now: it plays" in done.stdout


@pytest.mark.parametrize(
    ("place", "message"),
    [
        ("last", "neither the number of a fault nor GAME:TURN"),
        ("999", "holds no fault 999"),
        ("999:1", "holds no game 999"),
        ("1:999", "turns 1 to 51"),
        ("1:51", "the only legal move"),
    ],
)
def test_place_that_holds_no_turn_is_explained(cup, place, message):
    assert message in referee("reproduce", cup.results, place, status=2).stderr


@needs_sandbox
def test_submission_stays_in_the_sandbox_with_or_without_its_file(tmp_path):
    cup = Cup(tmp_path, [], game="yukon-solitaire", deals=1)
    store = cup.results / "results.sqlite"
    bot = script(tmp_path / "a.py", before=f"print('sees results:', os.path.exists('{store}'))")
    referee("submit", bot, "--to", cup.file)
    cup.play()
    assert "sees results: True" in referee("reproduce", cup.results, "1:1", "--bot", bot).stdout
    assert "sees results: False" in referee("reproduce", cup.results, "1:1").stdout
    cup.file.unlink()
    assert "sees results: False" in referee("reproduce", cup.results, "1:1").stdout
