"""The `referee` command. Commands are thin, and import what is heavy only when they run."""

import os
import signal
import sys

__all__ = ["main"]


def main() -> None:
    # Before any child starts, which would inherit a signal that is ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # The matrices are small, and further threads would only take cores from the bots.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        from referee.cli.app import run

        run()
    except KeyboardInterrupt:
        sys.exit(130)  # As Typer does, once it has loaded.
