"""With real processes: what is not a bot's doing costs it nothing, and what is still does."""

import contextlib
import dataclasses
import os
import shutil
import subprocess
import sys
import time

import pytest

from referee import RefereeError
from referee.games.registry import find_game
from referee.hosting.dialogue.hosted import hosted_player
from referee.hosting.limits import Limits
from referee.hosting.process import sandbox
from referee.hosting.process.host import Host
from referee.hosting.program.manifest import program_at
from referee.tools import check
from tests.cups import BOTS, Cup, builtin, needs_sandbox
from tests.hosting.test_session import script, small_turns

pytestmark = pytest.mark.slow

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and CPU affinity")
BURN = """
def burn(seconds):
    until = time.thread_time() + seconds
    while time.thread_time() < until:
        pass
"""


def raw(how):
    program = program_at(BOTS / "raw.py")
    return dataclasses.replace(program, command=(*program.command, how, "0"))


@pytest.mark.parametrize("how", ["behave", "ping_eagerly"])
def test_a_bot_survives_a_pause_whatever_its_own_library_does(how):
    with Host(Limits(move_time=60)) as host:
        waiting, other = hosted_player(host, raw(how)), hosted_player(host, raw("behave"))
        for _ in range(2):
            assert waiting.ask(small_turns(40))[1] == {}
            other.ask(small_turns(1))
            time.sleep(1.2)
        assert waiting.ask(small_turns(1))[1] == {}


def test_neither_the_referee_nor_the_sdk_sends_a_ping(tmp_path):
    """One that a pause leaves unanswered for a minute ends the connection."""
    traced = {"GRPC_TRACE": "http2_ping,bdp_estimator", "GRPC_VERBOSITY": "info"}
    script(tmp_path, "def choose(turn): return turn.legal[-1]")
    cup = Cup(tmp_path, [{"path": "bot.py", "name": name} for name in "ab"], deals=1)
    told = cup.run(env=os.environ | traced).stderr + (cup.results / "logs/a.log").read_text()
    assert "http2_ping" in told  # The trace is on.
    assert "Start ping" not in told


def test_a_bot_that_hangs_up_after_every_message_is_restarted_at_no_cost():
    with Host(Limits(move_time=60)) as host:
        player = hosted_player(host, raw("hang_up"))
        assert [player.ask(small_turns(1))[1] for _ in range(3)] == [{}] * 3
        assert b"lost between turns; that is no fault" in host.outputs.collect()["raw"]


def test_an_answer_leaves_before_the_next_turn_takes_the_interpreter_lock(tmp_path):
    body = """
import ctypes
def choose(turn):
    ctypes.PyDLL(None).usleep(600_000)
    return turn.legal[0]
"""
    with Host(Limits(move_time=1.1)) as host:
        answers, faults = hosted_player(host, script(tmp_path, body)).ask(small_turns(5))
    assert (len(answers.choices), faults) == (5, {})


@contextlib.contextmanager
def crowded_core(programs):
    core = min(os.sched_getaffinity(0))
    code = f"import os\nos.sched_setaffinity(0, [{core}])\nos.write(1, b'.')\nwhile True: pass"
    with contextlib.ExitStack() as stack:
        for _ in range(programs):
            command = [sys.executable, "-S", "-c", code]
            rival = subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True)
            stack.enter_context(rival)
            stack.callback(rival.kill)
            rival.stdout.read(1)
        yield


def on_a_crowded_core(program, move_time):
    with Host(Limits(move_time=move_time), [min(os.sched_getaffinity(0))]) as host:
        player = hosted_player(host, program)
        player.start()
        with crowded_core(12):
            _, faults = player.ask(small_turns(1))
    return faults.get(0), host.overload.noticed


@linux_only
@pytest.mark.parametrize("sandboxed", [pytest.param(True, marks=needs_sandbox), False])
def test_other_programs_on_its_core_cost_a_bot_nothing_and_are_noticed(tmp_path, sandboxed):
    program = script(tmp_path, f"{BURN}def choose(turn): burn(0.3); return turn.legal[0]")
    program = dataclasses.replace(program, sandboxed=sandboxed)
    assert on_a_crowded_core(program, move_time=1) == (None, True)


@linux_only
@pytest.mark.parametrize(
    "turn",
    [
        "time.sleep(600)",
        "burn(600)",
        "[threading.Thread(target=hashlib.pbkdf2_hmac, args=('sha1', b'', b'', 10**9)).start()"
        " for _ in range(8)]; burn(0.1)",
        "[subprocess.Popen(['sh', '-c', 'while :; do :; done']) for _ in range(8)]; burn(0.1)",
    ],
    ids=["sleeping", "spinning", "its own threads", "its own processes"],
)
def test_a_crowded_core_excuses_nothing_of_the_bots_own(tmp_path, turn):
    body = (
        f"import hashlib, subprocess, threading{BURN}def choose(turn): {turn}; return turn.legal[0]"
    )
    fault, _ = on_a_crowded_core(script(tmp_path, body), move_time=0.2)
    assert fault.kind == "timeout"
    assert "s of CPU time" in fault.message


@needs_sandbox
def test_a_sandboxed_bot_cannot_think_about_one_turn_on_the_time_of_others(tmp_path):
    cup = Cup(tmp_path, [], game="yukon-solitaire", deals=40, rules={"stall_limit": 1})
    pooler = {"name": "pooler", "path": str(BOTS / "raw.py"), "args": ["pool", "0"]}

    def has_pooled(sandbox):
        cup.edit(
            bots=[pooler], sandbox=sandbox, limits={"move_time": 1, "max_faults": 1, "batch": 8}
        )
        cup.run("--out", tmp_path / str(sandbox))
        log = (tmp_path / str(sandbox) / "logs/pooler.log").read_text()
        assert "pooling" in log
        return "pooled 2 s" in log

    assert (has_pooled(sandbox=False), has_pooled(sandbox=True)) == (True, False)


@needs_sandbox
def test_a_check_sends_a_sandboxed_bot_no_more_turns_than_a_tournament_would(tmp_path, monkeypatch):
    body = """
def choose_all(turns):
    time.sleep(0.4 * len(turns))
    return [turn.legal[0] for turn in turns]
sdk.run_batch(choose_all)
"""
    monkeypatch.setattr(check, "_THINKING_SECONDS", 3)
    program = dataclasses.replace(script(tmp_path, body), sandboxed=True)
    steps = check.playing_steps(program, [find_game("yukon").create()], Limits(move_time=1.5))
    assert [step for step in steps if step.outcome is check.Outcome.FAILED] == []


@pytest.fixture
def fail_sandboxes(tmp_path, monkeypatch):
    """Makes bubblewrap fail so many times, as it does if a file goes while it sets up."""
    assert sandbox.obstacle() is None
    (failures := tmp_path / "failures").mkdir()
    (wrapper := tmp_path / "bwrap").write_text(f"""#!/bin/sh
        for f in {failures}/*; do rm "$f" 2>/dev/null && echo "bwrap: gone" >&2 && exit 1; done
        exec {shutil.which("bwrap")} "$@"
    """)
    wrapper.chmod(0o755)
    monkeypatch.setattr(sandbox, "_bwrap", lambda: str(wrapper))
    return lambda times: [(failures / str(each)).touch() for each in range(times)]


@pytest.mark.slow
@needs_sandbox
def test_a_sandbox_that_fails_to_set_up_is_no_fault_of_its_bot(tmp_path, fail_sandboxes):
    program = script(tmp_path, "def choose(turn): return turn.legal[1]")
    program = dataclasses.replace(program, sandboxed=True)
    with Host(Limits(move_time=60)) as host:
        fail_sandboxes(1)
        answers, faults = hosted_player(host, program).ask(small_turns(1))
        assert (answers.choices, faults) == ([1], {})
        fail_sandboxes(5)
        with pytest.raises(RefereeError, match="the sandbox has stopped working"):
            hosted_player(host, program).ask(small_turns(1))


@pytest.mark.parametrize("game", ["zheng-fen", "yukon-solitaire"])
def test_a_built_in_bot_plays_the_same_games_on_any_clock(tmp_path, game):
    def games(folder, **limits):
        bots = [builtin("greedy"), builtin("search") | {"args": ["--budget", "8"]}]
        cup = Cup(tmp_path / folder, bots, game=game, deals=1, limits=limits)
        assert cup.play().faults.empty
        return cup.games()

    assert games("tight", move_time=1e-5, game_time=1e-4, start_time=1e-3) == games("ample")
