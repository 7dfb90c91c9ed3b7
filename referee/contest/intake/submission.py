"""What one entrant sent, before it is unpacked."""

from __future__ import annotations

import contextlib
import functools
import io
import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from referee.contest.entries.inspection import Refusal
from referee.contest.intake.members import (
    ARCHIVE,
    Member,
    archive_members,
    folder_members,
    without_environments,
)

SCRIPT = "bot.py"
PYTHON = re.compile(r"\.(py|py\.txt|ipynb)\Z", re.IGNORECASE)
"""The endings under which Python code arrives."""


@dataclass(frozen=True)
class Submission:
    name: str
    source: str
    """Where the organiser finds it."""
    members: Callable[[], contextlib.AbstractContextManager[Iterable[Member]]]
    from_download: bool = False
    """Whether it is from a class's download, and so known to be a single entrant's."""
    platform_id: str = ""
    id_lasts: bool = True
    """Whether the platform gives a person the same id in every assignment."""
    remarks: tuple[str, ...] = ()


def submission_at(path: Path) -> Submission:
    """Return the submission of a file or a folder that is one bot."""
    whole = Path(os.path.normpath(path.absolute()))
    name = whole.name if os.path.isdir(whole) else stem(whole.name)  # noqa: PTH112 (it may raise)
    return Submission(name, str(path), functools.partial(_members_at, path))


def stem(name: str) -> str:
    """Return a file's name without its ending, which may be a double one such as ".tar.gz"."""
    ending = ARCHIVE.search(name) or PYTHON.search(name)
    return name[: ending.start()] if ending and ending.start() else Path(name).stem


@contextlib.contextmanager
def _members_at(path: Path) -> Iterator[Iterable[Member]]:
    mode = path.lstat().st_mode
    if stat.S_ISLNK(mode):
        raise Refusal("it is a link. If you trust where it leads, name that instead.")
    if stat.S_ISDIR(mode):
        yield folder_members(path)
    elif stat.S_ISREG(mode) and ARCHIVE.search(path.name):
        with archive_members(path, path.name) as members:
            yield without_environments(members)
    else:
        name = SCRIPT if path.suffix.lower() == ".py" else path.name
        yield [Member((name,), mode, functools.partial(io.FileIO, path))]
