"""A random bot that asks for events, and writes down what it heard: `listening.py FOLDER [batch]`.

At each turn it prints and notes how many moves it has seen.
"""

import json
import logging
import os
import sys
from pathlib import Path

from referee import sdk

logging.basicConfig(format="%(message)s")
diary = Path(sys.argv[1], f"{os.getpid()}.heard").open("w", buffering=1)  # noqa: SIM115


def listen(turn):
    heard = turn.memory.setdefault("heard", [])
    for event in turn.events:
        details = (event.seat, event.move) if event.kind == "move" else event.scores
        heard.append(" ".join(map(str, (event.kind, *details))))
    return heard


def choose(turn):
    moves = sum(event.startswith("move") for event in listen(turn))
    print("printed after", moves)
    logging.warning("logged after %s\nand again after %s", moves, moves)
    turn.note(f"after\n{moves}")
    turn.note("moves")
    assert turn.time_left == min(60, turn.game_time_left)
    return turn.rng.choice(turn.legal)


def on_end(turn):
    assert (turn.legal, turn.view.seat) == ((), turn.seat)
    print(json.dumps([turn.seat, listen(turn)]), file=diary)


if sys.argv[2:]:
    sdk.run_batch(lambda turns: list(map(choose, turns)), on_end=on_end)
else:
    sdk.run(choose, on_end=on_end)
