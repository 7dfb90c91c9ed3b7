"""A bot that reads its view, and spends a fixed time of its own thread's CPU on each move."""

import sys
from time import thread_time
from typing import Any

from referee import sdk

SECONDS = float(sys.argv[1])


def choose(turn: sdk.Turn[Any, Any]) -> object:
    assert turn.view.seat == turn.seat
    move = turn.rng.choice(turn.legal)
    until = thread_time() + SECONDS
    while thread_time() < until:
        sum(range(200))
    return move


if __name__ == "__main__":
    sdk.run(choose)
