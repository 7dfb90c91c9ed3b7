"""A bot that plays at random, except on some turns: `misbehaving.py HOW RATE [FOLDER]`.

The turn's seed decides which turns, so every way of misbehaving strikes at the same ones.
"""

import ctypes
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

from referee import sdk

SLEEPER = [sys.executable, "-S", "-c", "import time; time.sleep(600)"]


def behave():
    pass


def raise_error():
    raise ZeroDivisionError("on purpose")


def exit_politely():
    print("goodbye")
    sys.exit(3)


def exit_at_once():
    os._exit(0)


def get_killed():
    os.kill(os.getpid(), signal.SIGKILL)


def segfault():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    ctypes.string_at(0)


def hang():
    print("about to hang")
    time.sleep(600)


def ignore_sigterm():
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    while True:
        pass


def read_stdin():
    input()


def return_nonsense():
    return 1


def return_illegal_move():
    return "KH-F"


def hoard_memory():
    hoard = b"x" * 400 * 2**20
    time.sleep(600)
    return hoard


def hoard_in_child():
    code = "import time; hoard = b'x' * 400 * 2**20; time.sleep(600)"
    subprocess.run([sys.executable, "-S", "-c", code])


def die_leaving_child():
    """The child keeps the socket and the output pipe open."""
    if os.fork() == 0:
        note_pid()
        time.sleep(600)
    time.sleep(0.2)
    os._exit(4)


def leave_children():
    for own_session in (False, True):
        note_pid(subprocess.Popen(SLEEPER, start_new_session=own_session).pid)


def flood():
    for stream in (sys.stdout, sys.stderr):
        stream.write("flood " * 500_000)


def garble():
    os.write(1, b"\xff\xfe\x00 not UTF-8 \x1b[2J\n")
    os._exit(5)


def note_pid(pid=None):
    if len(sys.argv) > 3:
        Path(sys.argv[3], str(pid or os.getpid())).touch()


def choose(turn):
    strikes = turn.rng.random() < float(sys.argv[2])
    moves = [move for move in turn.legal if str(move) != "resign"]
    move = moves[int(turn.rng.random() * len(moves))]
    return (strikes and globals()[sys.argv[1]]()) or move


if __name__ == "__main__":
    note_pid()
    sdk.run(choose)
