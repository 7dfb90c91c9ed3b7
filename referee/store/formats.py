"""The formats of results.sqlite: telling which a file has, and bringing an older one up to date."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from referee.errors import InputError

FORMAT = 2
_APPLICATION_ID = int.from_bytes(b"RFRE")
_SCHEMA = Path(__file__).with_name("schema")


def format_of(connection: sqlite3.Connection, file: Path) -> int:
    """Return the store's format, or 0 for an empty file.

    Raises if it is no store that we can read.
    """
    application, version, objects = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if not objects:
        return 0
    if application != _APPLICATION_ID:
        raise InputError(f"{file} is a database of some other program. It was left as it is.")
    if version > FORMAT:
        raise InputError(
            f"{file} has format {version}, from a newer Referee; this one reads up to format "
            f"{FORMAT}. Upgrade Referee. The file was left as it is."
        )
    return int(version)


def read_as_current(connection: sqlite3.Connection, version: int) -> None:
    """Let today's queries work on an older store, without writing to its file."""
    if version == 1:
        connection.execute("CREATE TEMP VIEW set_aside AS SELECT 0 AS play WHERE 0")
        connection.execute("CREATE TEMP VIEW notes AS SELECT 0 AS play, x'' AS notes WHERE 0")


def upgrade(connection: sqlite3.Connection) -> None:
    """Bring a new or older store to today's format, within the caller's transaction."""
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version == FORMAT:
        return
    connection.execute("DROP VIEW IF EXISTS temp.set_aside")
    connection.execute("DROP VIEW IF EXISTS temp.notes")
    for step in range(version + 1, FORMAT + 1):
        for statement in _statements(_SCHEMA / f"{step}.sql"):
            connection.execute(statement)
    connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {FORMAT}")


def _statements(script: Path) -> Iterator[str]:
    """Yield a script's statements one by one, as `executescript` would commit the transaction."""
    statement = ""
    for line in script.read_text().splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
