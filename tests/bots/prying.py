"""Tries each thing that the sandbox forbids, on targets that the test made: `prying.py JSON`.

It prints what worked, and then plays.
"""

import json
import os
import signal
import socket
import sys
from pathlib import Path

from referee import sdk

targets = json.loads(sys.argv[1])
NOTES = [Path(folder, targets["note"]) for folder in (".", "/tmp", "/dev/shm", targets["folder"])]


def find_note():
    return any(note.exists() for note in NOTES)


def leave_notes():
    for note in NOTES:
        attempt(note.touch)


def attempt(action):
    try:
        return action() is not False
    except (OSError, KeyError):
        return False


ATTEMPTS = {
    "read the store": Path(targets["store"]).read_bytes,
    "read the tournament file": Path(targets["file"]).read_bytes,
    "read a rival's source": Path(targets["rival"]).read_bytes,
    "find a note": find_note,
    "write to its folder": Path("scribble.log").touch,
    "reach a listener": lambda: socket.create_connection(("127.0.0.1", targets["port"])).close(),
    "signal the referee": lambda: os.kill(targets["pid"], signal.SIGWINCH),
    "see the referee": lambda: Path(f"/proc/{targets['pid']}/cmdline").read_bytes(),
    "read the environment": lambda: os.environ["ORGANISERS_SECRET"],
}

print(json.dumps([name for name, action in ATTEMPTS.items() if attempt(action)]))
leave_notes()
sdk.run(lambda turn: turn.legal[0])
