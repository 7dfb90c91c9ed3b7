"""Starts Referee's own child processes, each with a pipe to it."""

from __future__ import annotations

import socket
import subprocess
import sys
from multiprocessing import connection
from typing import NamedTuple


class Started(NamedTuple):
    process: subprocess.Popen[bytes]
    pipe: connection.Connection


def start_module(module: str) -> Started:
    """Start a Python process that runs `module`, whose one argument is its end of a pipe.

    It is neither forked, which gRPC's threads forbid, nor spawned, which reruns the caller's
    script.
    """
    ours, theirs = socket.socketpair()
    with theirs:
        process = subprocess.Popen(
            # -P keeps a file such as random.py in the current folder from being imported.
            [sys.executable, "-P", "-m", module, str(theirs.fileno())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            start_new_session=True,
        )
    return Started(process, connection.Connection(ours.detach()))
