"""A bot without the SDK, which can break the protocol: `raw.py HOW RATE`.

It plays, and strikes, on the same turns as misbehaving.py does at solitaire.
"""

import os
import queue
import random
import sys
import time

import grpc

from referee.protocol.v1 import referee_pb2 as pb

HOW, RATE = sys.argv[1], float(sys.argv[2])


def connect(token, version=1, max_batch=64):
    outbox = queue.SimpleQueue()
    hello = pb.Hello(token=token, protocol_version=version, max_batch=max_batch)
    outbox.put(pb.BotMessage(hello=hello).SerializeToString())
    play = channel.stream_stream("/referee.v1.Referee/Play", None, pb.Turns.FromString)
    return outbox, play(iter(outbox.get, None))


def answer(number, *choices):
    return pb.BotMessage(answers=pb.Answers(first_turn=number, choices=choices)).SerializeToString()


def misanswer(number, choice, count):
    return {
        "out_of_range": lambda: [answer(number, count)],
        "twice": lambda: [answer(number, choice)] * 2,
        "out_of_turn": lambda: [answer(number + 1, choice)],
        "too_many": lambda: [answer(number, *[0] * 1000)],
        "empty": lambda: [answer(number)],
        "garbage": lambda: [b"\xff\xff\xff"],
        "huge": lambda: [b"x" * 2_000_000],
        "enormous": lambda: [b"x" * 40_000_000],
        "close_stream": lambda: [None],
    }[HOW]()


def pool(batch):
    """Spread four answers over two seconds, and so have those to think about the fifth turn."""
    print("pooling")
    for number in range(4):
        time.sleep(0.5)
        outbox.put(answer(batch.first_turn + number, 0))
    print("pooled 2 s")
    outbox.put(b"enough")
    time.sleep(600)


def report_refusal(stream):
    try:
        next(stream)
    except grpc.RpcError as error:
        print(error.code().name, error.details())


token = os.environ["REFEREE_TOKEN"]
# Such a library is nearly sure to have a ping out when it is paused, and to give up on waking.
eager = [("grpc.keepalive_time_ms", 1), ("grpc.http2.max_pings_without_data", 0)]
eager += [("grpc.keepalive_timeout_ms", 900), ("grpc.http2.ping_timeout_ms", 900)]
channel = grpc.insecure_channel(os.environ["REFEREE_ADDRESS"], eager * (HOW == "ping_eagerly"))
if HOW in ("wrong_token", "wrong_version"):
    report_refusal(connect(token + "x" * (HOW == "wrong_token"), 1 + (HOW == "wrong_version"))[1])
    os._exit(1)

outbox, stream = connect(token, max_batch=0 if HOW == "no_batches" else 64)
for batch in stream:
    if HOW == "reuse_token" and batch.first_turn == 0:
        report_refusal(connect(token)[1])
    if HOW == "no_batches":
        assert len(batch.turns) == 1
    if HOW == "pool" and len(batch.turns) > 5:
        pool(batch)
    for number, turn in enumerate(batch.turns, batch.first_turn):
        rng = random.Random(turn.seed)
        strikes, choice = rng.random() < RATE, int(rng.random() * (len(turn.legal) - 1))
        for message in (
            misanswer(number, choice, len(turn.legal)) if strikes else [answer(number, choice)]
        ):
            outbox.put(message)
        if strikes and HOW != "twice":
            time.sleep(600)
    if HOW == "hang_up":
        outbox.put(None)
        time.sleep(600)
os._exit(0)
