"""Copying an SQLite file that another process may be writing to."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from referee.store.database import connect, explained


@contextlib.contextmanager
def snapshot(file: Path) -> Iterator[Callable[[Path], None]]:
    """Yield a function that copies the database, as it is at this moment, to a new file."""

    def copy_to(target: Path) -> None:
        target.touch(0o600)
        with explained(target), contextlib.closing(connect(target, "rw")) as copy:
            source.backup(copy)

    with explained(file), contextlib.closing(connect(file, "ro")) as source:
        source.execute("BEGIN")
        source.execute("SELECT count(*) FROM sqlite_master")  # The first read fixes the moment.
        yield copy_to


@contextlib.contextmanager
def writers_held(file: Path) -> Iterator[None]:
    """Make every change to a database wait until the block ends. Readers go on."""
    with explained(file), contextlib.closing(connect(file, "rw")) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield
