"""The twin of listening.py on the line protocol."""

import json
import os
import random
import sys
from collections import defaultdict
from pathlib import Path

diary = Path(sys.argv[1], f"{os.getpid()}.heard").open("w", buffering=1)  # noqa: SIM115
memories, turn = defaultdict(list), defaultdict(list)

print("ready events")
for key, _, rest in (line.rstrip("\n").partition(" ") for line in sys.stdin):
    turn[key].append(rest)
    if key == "ended":
        for game in rest.split():
            del memories[game]
    elif key == "go":
        heard = memories[turn["game_id"][0]]
        heard += turn["event"]
        moves = sum(event.startswith("move") for event in heard)
        if turn["legal"]:
            print("printed after", moves, file=sys.stderr)
            choice = random.Random(int(turn["seed"][0])).randrange(len(turn["legal"]))
            print(choice, f"after {moves}; moves")
        else:
            print(json.dumps([int(turn["seat"][0]), heard]), file=diary)
            print(0)
        turn.clear()
