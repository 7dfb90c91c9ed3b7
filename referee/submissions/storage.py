"""Where accepted submissions are kept.

`submissions/<stem>/<entry>/entry.json` gives an entry's name and its current version, whose files
are in `v1`, `v2` and so on beside it. Writing that one file is what enters a version.
"""

from __future__ import annotations

import contextlib
import errno
import fcntl
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from referee.errors import InputError
from referee.hosting.program.description import file_name

FORMAT = 1
_ENTRY = "entry.json"
_MOST_LOCK_ATTEMPTS = 10_000


@dataclass(frozen=True)
class Entry:
    name: str
    version: int
    folder: Path


def submissions_folder(file: Path) -> Path:
    return file.parent / "submissions" / file.stem


def entries(file: Path) -> list[Entry]:
    """The current version of everything that was submitted to this tournament file."""
    home = submissions_folder(file).absolute()
    # A glob would find nothing there, and the tournament would be played without its entries.
    if home.is_dir() and not os.access(home, os.R_OK | os.X_OK):
        raise InputError(f"{home} cannot be read. It is private to the user who ran `submit`.")
    return [_read(each) for each in sorted(home.glob(f"*/{_ENTRY}"))]


def make_private(file: Path) -> None:
    """Close a tournament's submissions to other users, if there are any and that is allowed."""
    home = submissions_folder(file)
    with contextlib.suppress(OSError):
        home.chmod(home.stat().st_mode & ~0o077)


@contextlib.contextmanager
def locked(file: Path) -> Iterator[None]:
    """Have the folder, made if need be, to oneself. If nothing is entered, no trace is left."""
    home = submissions_folder(file)
    made = [folder for folder in (home, home.parent) if not folder.exists()]
    try:
        with _lock(home / ".lock") as lock:
            try:
                make_private(file)
                yield
            finally:
                Path(lock.name).unlink(missing_ok=True)
    finally:
        with contextlib.suppress(OSError):
            for folder in made:
                folder.rmdir()


def version_holding(path: Path) -> Path | None:
    """The folder of the submitted version, current or not, that a path lies in."""
    versions = (each for each in (path, *path.parents) if re.fullmatch(r"v[0-9]+", each.name))
    # The outermost, since a stranger may put any names inside their own folder.
    return min((each for each in versions if each.with_name(_ENTRY).is_file()), default=None)


def enter(file: Path, name: str, staged: Path) -> Entry:
    """Move a checked folder, on the same file system, into place as a new version of `name`."""
    home = submissions_folder(file).absolute() / file_name(name)
    home.mkdir(parents=True, exist_ok=True)
    taken = [int(old.name[1:]) for old in home.glob("v*") if old.name[1:].isdecimal()]
    version = max(taken, default=0) + 1
    folder = staged.rename(home / f"v{version}")
    draft = home / f"{_ENTRY}.new"
    draft.write_text(json.dumps({"format": FORMAT, "name": name, "version": version}) + "\n")
    draft.replace(home / _ENTRY)
    return Entry(name, version, folder)


def _lock(path: Path) -> BinaryIO:
    """Wait for a lock on the file that is at `path`. Each holder removes it, so it may be new."""
    for _ in range(_MOST_LOCK_ATTEMPTS):
        with contextlib.ExitStack() as unless_held:
            try:
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                # NFS gives an exclusive lock only on a file that is open for writing.
                stream = unless_held.enter_context(path.open("ab"))
                fcntl.flock(stream, fcntl.LOCK_EX)
                if os.path.samestat(os.fstat(stream.fileno()), path.stat()):
                    unless_held.pop_all()
                    return stream
            except OSError as error:
                if error.errno not in (errno.ENOENT, errno.ESTALE):
                    raise InputError(f"cannot write to {path.parent}: {error.strerror}") from None
    raise InputError(f"cannot lock {path}: it keeps disappearing")


def _read(file: Path) -> Entry:
    try:
        data = json.loads(file.read_bytes())
        if data["format"] > FORMAT:
            raise InputError(f"{file} was written by a newer Referee. Upgrade to use it.")
        return Entry(str(data["name"]), data["version"], file.with_name(f"v{data['version']:d}"))
    except (OSError, ValueError, KeyError, TypeError):
        cure = "Remove it and submit that bot again; its old versions stay."
        raise InputError(f"{file} is damaged. {cure}") from None
