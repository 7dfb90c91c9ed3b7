"""A bot that fails before its hello, or with the argument `slow` takes its time over it."""

import sys
import time

from referee import sdk

if sys.argv[1:2] != ["slow"]:
    raise ImportError("no module named torch")
time.sleep(float(sys.argv[2]))
sdk.run(lambda turn: turn.legal[0])
