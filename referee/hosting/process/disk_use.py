"""How much a running build holds in its folder."""

from __future__ import annotations

import contextlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import psutil


class DiskLimit(NamedTuple):
    most_bytes: int
    most_files: int

    def excess(self, folder: Path, pid: int) -> str:
        """Return how the build with this process id has passed the limit, or "" if it has not."""
        sizes = {}
        try:
            for status in (*_deleted_but_open(folder, pid), *_below(folder, self.most_files)):
                sizes[status.st_ino] = status.st_size * stat.S_ISREG(status.st_mode)
        except OSError as error:
            return f"made a folder that is locked or nested too deeply ({error.strerror})"
        if len(sizes) > self.most_files:
            return f"made more than the limit of {self.most_files:,} files and folders"
        if sum(sizes.values()) > self.most_bytes:
            return f"wrote more than the limit of {self.most_bytes >> 20} MB"
        return ""


def _below(folder: Path, enough: int) -> Iterator[os.stat_result]:
    """Yield the status of all that is in a folder, or of more than `enough` different files."""
    unread, seen = [os.fspath(folder)], set[int]()
    while unread and len(seen) <= enough:
        with (
            contextlib.suppress(FileNotFoundError, NotADirectoryError),
            os.scandir(unread.pop()) as entries,
        ):
            for entry in entries:
                with contextlib.suppress(FileNotFoundError):
                    yield (status := entry.stat(follow_symlinks=False))
                    seen.add(status.st_ino)
                    unread += [entry.path] * stat.S_ISDIR(status.st_mode)


def _deleted_but_open(folder: Path, pid: int) -> Iterator[os.stat_result]:
    """Yield the status of the build's deleted files that still take up room. It needs Linux."""
    disk = folder.stat().st_dev
    with contextlib.suppress(psutil.Error):
        for member in (pid, *(child.pid for child in psutil.Process(pid).children(True))):
            with contextlib.suppress(OSError):
                for descriptor in Path(f"/proc/{member}/fd").iterdir():
                    with contextlib.suppress(OSError):
                        status = descriptor.stat()
                        if status.st_dev == disk and not status.st_nlink:
                            yield status
