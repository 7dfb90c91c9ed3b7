"""Python bots speak the public protocol over gRPC, as anybody else's client does."""

import contextlib
import os
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from referee.protocol.v1 import referee_pb2 as pb
from referee.store.reader import open_store
from tests.cups import Cup, builtin
from tests.hosting.test_session import ask, script, small_turns

pytestmark = pytest.mark.slow

DETOUR = """
import os, pathlib
if token := os.environ.get("REFEREE_TOKEN"):
    here = pathlib.Path(__file__).parent
    (here / token).write_text(os.environ["REFEREE_ADDRESS"])
    os.environ["REFEREE_ADDRESS"] = "{address}"
"""


@contextlib.contextmanager
def relay(folder):
    """A gRPC server that passes streams on, and lists the turns and the choices that it sees.

    Any Python that has `folder` on its path dials it in the referee's place.
    """
    turns, choices = [], []

    def upwards(first, messages):
        yield first
        for message in messages:
            choices.extend(message.answers.choices)
            yield message

    def play(messages, context):
        first = next(messages)
        with grpc.insecure_channel((folder / first.hello.token).read_text()) as channel:
            call = channel.stream_stream(
                "/referee.v1.Referee/Play", pb.BotMessage.SerializeToString, pb.Turns.FromString
            )
            for message in call(upwards(first, messages)):
                turns.extend(message.turns)
                yield message

    handler = grpc.stream_stream_rpc_method_handler(
        play, pb.BotMessage.FromString, pb.Turns.SerializeToString
    )
    service = grpc.method_handlers_generic_handler("referee.v1.Referee", {"Play": handler})
    server = grpc.server(ThreadPoolExecutor(32), handlers=[service])
    port = server.add_insecure_port("127.0.0.1:0")
    folder.mkdir()
    (folder / "sitecustomize.py").write_text(DETOUR.format(address=f"127.0.0.1:{port}"))
    server.start()
    try:
        yield turns, choices
    finally:
        server.stop(grace=None)


def test_every_turn_of_built_in_and_sdk_bots_passes_a_grpc_relay(tmp_path):
    (tmp_path / "own").mkdir()
    script(tmp_path / "own", "def choose(turn): return turn.legal[-1]")
    cup = Cup(tmp_path, [builtin("random"), builtin("greedy"), {"path": "own/bot.py"}])
    with relay(tmp_path / "relay") as (turns, choices):
        cup.run(env=os.environ | {"PYTHONPATH": str(tmp_path / "relay")})
    with open_store(cup.results) as store:
        assert not any(store.faults())
        asked = sum(seat.turns for game in store.every_play() for seat in game.play.seats)
    assert len(turns) == len(choices) == asked > 50


@pytest.mark.parametrize(
    ("at_the_start", "in_a_turn"),
    [("pool = fork.Pool(2)", "pool"), ("", "fork.Pool(2)")],
    ids=["a pool for all turns", "a pool for each turn"],
)
def test_a_bot_may_fork_helpers_beside_its_connection(tmp_path, at_the_start, in_a_turn):
    body = f"""
import multiprocessing
fork = multiprocessing.get_context("fork")
{at_the_start}
def choose(turn):
    return turn.legal[sum({in_a_turn}.map(abs, [-1, 2]))]
"""
    answers, faults = ask(script(tmp_path, body), small_turns(30))
    assert (answers.choices, faults) == ([3] * 30, {})


def test_an_exception_comes_back_as_an_error_with_its_first_line(tmp_path):
    body = r"def choose(turn): raise ValueError('bad shape\nsee the manual')"
    _, faults = ask(script(tmp_path, body), small_turns(1))
    assert (faults[0].kind, faults[0].message) == ("error", "failed with ValueError: bad shape")
    assert faults[0].output.endswith("see the manual\n")
