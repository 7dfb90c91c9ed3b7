"""Opening the SQLite file: its format, its lock, and plain words for what can go wrong with it."""

from __future__ import annotations

import contextlib
import fcntl
import os
import sqlite3
import zlib
from collections.abc import Iterator
from pathlib import Path

from referee.errors import InputError, RefereeError

FILE_NAME = "results.sqlite"
FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"RFRE")
_WAIT_SECONDS = 30


class NoResults(InputError):
    """Nothing has been stored in that folder."""


@contextlib.contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    """A connection that sees one moment of the store, even while a run is adding to it."""
    file = folder / FILE_NAME
    absent = NoResults(f"{folder} holds no results. Name the folder that a tournament wrote.")
    if not file.is_file():
        raise absent
    with _explained(file), contextlib.closing(_connect(file, "ro")) as connection:
        connection.execute("BEGIN")
        if _is_blank(connection, file):
            raise absent
        yield connection


@contextlib.contextmanager
def writing(folder: Path) -> Iterator[sqlite3.Connection]:
    """The one connection that may write to this folder's store, which is made if need be."""
    file = folder / FILE_NAME
    with _locked(folder), _explained(file), contextlib.closing(_connect(file, "rwc")) as connection:
        blank = _is_blank(connection, file)
        if (
            not blank
            and (verdict := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok"
        ):
            raise _damaged(file, verdict.splitlines()[-1])
        # With a write-ahead log, readers never wait, and no crash can tear a transaction.
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = NORMAL")
        if blank:
            schema = Path(__file__).with_name("schema.sql").read_text()
            marks = f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {FORMAT};"
            connection.executescript(f"BEGIN; {schema} {marks} COMMIT;")
        try:
            yield connection
        finally:
            # Back to a single file, which can be copied or read from a read-only folder.
            with contextlib.suppress(sqlite3.Error):
                connection.rollback()
                connection.execute("PRAGMA busy_timeout = 0")
                connection.execute("PRAGMA journal_mode = DELETE")


def _connect(file: Path, mode: str) -> sqlite3.Connection:
    if mode == "ro" and file.with_name(f"{file.name}-journal").exists():
        mode = "rw"  # A run was killed as it changed the journal mode; only a writer can undo that.
    uri = f"{file.absolute().as_uri()}?mode={mode}"
    return sqlite3.connect(uri, timeout=_WAIT_SECONDS, uri=True)


def _is_blank(connection: sqlite3.Connection, file: Path) -> bool:
    """Whether the file is still empty. Raises if it holds anything but a store that we can read."""
    application, version, objects = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if not objects:
        return True
    if application != _APPLICATION_ID:
        raise InputError(f"{file} is a database of some other program. It was left as it is.")
    if version > FORMAT:
        raise InputError(
            f"{file} has format {version}, from a newer Referee; this one reads format {FORMAT}. "
            "Upgrade Referee. The file was left as it is."
        )
    return False


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder, os.O_RDONLY)
    except OSError as error:
        cause = f"{error.strerror}. Choose another folder with --out."
        raise InputError(f"cannot keep results in {folder}: {cause}") from None
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            cure = "Wait for it to end, or choose another folder with --out."
            raise InputError(f"another run is already using {folder}. {cure}") from None
        yield
    finally:
        os.close(descriptor)


@contextlib.contextmanager
def _explained(file: Path) -> Iterator[None]:
    try:
        yield
    except zlib.error as error:
        raise _damaged(file, str(error)) from None
    except sqlite3.DatabaseError as error:
        if isinstance(error, sqlite3.ProgrammingError):
            raise
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise RefereeError(
                f"cannot write {file}: {error}. The disk may be full. The games stored so far are "
                "safe: free some space and run the same command again."
            ) from None
        if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_BUSY):
            raise RefereeError(f"cannot use {file}: {error}") from None
        raise _damaged(file, str(error)) from None


def _damaged(file: Path, cause: str) -> InputError:
    cure = "Restore it from a copy, or start afresh in another folder with --out."
    return InputError(f"{file} is damaged ({cause}), and was left as it is. {cure}")
