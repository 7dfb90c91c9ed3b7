"""An entrant of the rehearsal: `bot.py STYLE MOST_SECONDS [FLAW FROM_WHEN]`."""

import ctypes
import os
import queue
import random
import sys
import time

from referee import sdk

STYLE, MOST_SECONDS = sys.argv[1], float(sys.argv[2])
FLAW, FROM_WHEN = (sys.argv[3], float(sys.argv[4])) if sys.argv[3:] else ("", 0.0)
FAILING_SHARE = {"error": 0.08, "crash": 0.02, "timeout": 0.02}


def think(seconds: float) -> None:
    if STYLE in ("native", "native-locked"):
        library = ctypes.CDLL if STYLE == "native" else ctypes.PyDLL
        library("./think.so").think(ctypes.c_double(seconds))
    elif STYLE == "python":
        until = time.thread_time() + seconds
        while time.thread_time() < until:
            pass
    else:
        time.sleep(seconds)


def fail() -> None:
    print("failing by design")
    if FLAW == "crash":
        ctypes.string_at(0)
    if FLAW == "timeout":
        think(600)
    raise ValueError("failing by design")


def pick(rng: random.Random, moves: int) -> int:
    seconds, choice, luck = rng.uniform(0, MOST_SECONDS), rng.randrange(moves), rng.random()
    # The flaw appears only later, or `referee submit` would find it and refuse the bot.
    if luck < FAILING_SHARE.get(FLAW, 0) and time.time() > FROM_WHEN:
        fail()
    think(seconds)
    return choice


def run_without_the_sdk() -> None:
    """With gRPC's default settings, pings included, and one answer for a whole message."""
    import grpc

    from referee.protocol.v1 import referee_pb2 as pb

    outbox: queue.SimpleQueue[pb.BotMessage] = queue.SimpleQueue()
    hello = pb.Hello(token=os.environ["REFEREE_TOKEN"], protocol_version=1, max_batch=64)
    outbox.put(pb.BotMessage(hello=hello))
    play = grpc.insecure_channel(os.environ["REFEREE_ADDRESS"]).stream_stream(
        "/referee.v1.Referee/Play", pb.BotMessage.SerializeToString, pb.Turns.FromString
    )
    for batch in play(iter(outbox.get, None)):
        choices = [pick(random.Random(turn.seed), len(turn.legal)) for turn in batch.turns]
        outbox.put(pb.BotMessage(answers=pb.Answers(first_turn=batch.first_turn, choices=choices)))
    os._exit(0)


if STYLE == "plain-grpc":
    run_without_the_sdk()
else:
    sdk.run(lambda turn: turn.legal[pick(turn.rng, len(turn.legal))])
