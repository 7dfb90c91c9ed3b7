"""A Python bot's messages travel over pipes where those reach it, and otherwise over gRPC."""

import dataclasses
import select
import sys

import pytest

from referee.hosting.faults import FaultKind
from referee.hosting.process.pipes import Pipes
from tests.cups import needs_sandbox
from tests.hosting.test_session import WITHOUT_PIPES, ask, script, small_turns

TELLING = """
import sys
def choose(turn):
    turn.note("grpc" if "grpc" in sys.modules else "pipes")
    return turn.legal[-1]
"""
ON_ITS_PIPE = """
from referee.protocol import frames
def choose(turn):
    _, out = frames.inherited()
    {}
    time.sleep(600)
"""


def streams_of(program):
    answers, faults = ask(program, small_turns(600))
    assert (answers.choices, len(answers.notes), faults) == ([4] * 600, 600, {})
    return set(answers.notes.values())


@pytest.mark.slow
@pytest.mark.parametrize("sandboxed", [pytest.param(True, marks=needs_sandbox), False])
def test_the_sdk_takes_the_pipes_and_never_loads_grpc(tmp_path, sandboxed):
    program = dataclasses.replace(script(tmp_path, TELLING), sandboxed=sandboxed)
    assert streams_of(program) == {"pipes"}


@pytest.mark.slow
def test_behind_a_launcher_that_hands_no_pipes_down_it_takes_grpc(tmp_path):
    program = script(tmp_path, TELLING)
    launcher = f"import subprocess; subprocess.run([{sys.executable!r}, 'bot.py'])"
    assert streams_of(dataclasses.replace(program, command=("python", "-c", launcher))) == {"grpc"}


@pytest.mark.slow
def test_it_leaves_another_file_alone_that_has_come_by_a_pipes_number(tmp_path):
    replacing = """
from referee.protocol import frames
for number in frames.inherited():
    os.dup2(os.open("diary", os.O_RDWR | os.O_CREAT), number)
"""
    assert streams_of(script(tmp_path, replacing + TELLING)) == {"grpc"}
    assert not (tmp_path / "diary").read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("first", ["", WITHOUT_PIPES], ids=["pipes", "grpc"])
def test_an_error_comes_through_either(tmp_path, first):
    _, faults = ask(script(tmp_path, f"{first}\ndef choose(turn): 1 / 0"), small_turns(1))
    assert (faults[0].kind, faults[0].message) == (
        FaultKind.ERROR,
        "failed with ZeroDivisionError: division by zero",
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("deed", "kind", "told"),
    [
        (r"os.write(out, frames.framed(b'\xff\xff'))", FaultKind.PROTOCOL, "no BotMessage"),
        ("os.write(out, frames.framed(bytes(2_000_000)))", FaultKind.PROTOCOL, "limit is 1 MB"),
        ("os.write(out, b'\\0\\0'); os._exit(3)", FaultKind.CRASH, "status 3"),
        ("os.close(out)", FaultKind.DISCONNECT, "closed its stream"),
    ],
)
def test_a_bot_that_tampers_with_its_pipe_is_at_fault(tmp_path, deed, kind, told):
    _, faults = ask(script(tmp_path, ON_ITS_PIPE.format(deed)), small_turns(1))
    assert faults[0].kind is kind
    assert told in faults[0].message


def test_a_turn_goes_out_only_once_its_answer_is_waited_for():
    """On a shared core the bot may run at once, and it must find its clock running."""
    pipes = Pipes()
    pipes.write(b"go\n")
    assert not select.select([pipes.bots_input], [], [], 0)[0]
    assert not pipes.read_until(bool, timeout=0)
    assert pipes.bots_input.read(9) == b"go\n"
    pipes.close()
