"""A random bot that a test can hold up: `waiting.py FOLDER [TURNS]`.

While FOLDER/hold exists, each process stops after TURNS turns and says so in FOLDER/held. Every
process and its child are named in FOLDER/pids.
"""

import itertools
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from referee import sdk

folder = Path(sys.argv[1])
free_turns = int(sys.argv[2]) if len(sys.argv) > 2 else 0
turns = itertools.count()


def choose(turn):
    if next(turns) >= free_turns and (folder / "hold").exists():
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        child = subprocess.Popen(["sleep", "600"])
        (folder / "pids" / str(child.pid)).touch()
        (folder / "held").touch()
        while (folder / "hold").exists():
            time.sleep(0.01)
    return turn.rng.choice([move for move in turn.legal if str(move) != "resign"])


(folder / "pids").mkdir(exist_ok=True)
(folder / "pids" / str(os.getpid())).touch()
sdk.run(choose)
