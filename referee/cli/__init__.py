"""The `referee` command. Commands are thin, and import what is heavy only when they run."""

import os
import sys

from referee.cli.haste import head_start

__all__ = ["main"]


def main() -> None:
    # The matrices are small, and further threads would only take cores from the bots.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with head_start(sys.argv[1:]):
        from referee.cli.app import run

        run()
