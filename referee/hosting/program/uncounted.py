"""Noticing changes to files that a bot could use although they are no part of its version."""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import os
import stat
import time
from collections.abc import Iterable
from pathlib import Path
from typing import TypedDict

from referee.hosting.program.contents import Contents, is_bare_link, walk
from referee.hosting.program.surroundings import MOST_ENTRIES, Surroundings

_LARGEST_READ = 256 * 2**10


class FileRecord(TypedDict):
    """The files at one moment. Results get published, so it holds none of their names."""

    time_ns: int
    whole: bool
    fingerprints: list[str]


class Uncounted:
    def __init__(
        self, contents: Contents, surroundings: Surroundings | None, rivals: set[Path]
    ) -> None:
        """`rivals` are the paths that other bots consist of."""
        self._rivals = rivals
        self._program = contents.program
        self._counted = set(contents.files)
        self._surroundings = surroundings
        self._known: dict[Path, tuple[int, str]] = {}

    def record(self, time_ns: int | None = None) -> FileRecord:
        """The files as they are, or those of them that have not been written since `time_ns`."""
        now, files = time.time_ns(), self._files()
        return FileRecord(
            time_ns=time_ns or now,
            whole=not self._surroundings or self._surroundings.searched_all,
            fingerprints=sorted(
                fingerprint
                for fingerprint, status in files.values()
                if not time_ns or status.st_mtime_ns <= time_ns
            ),
        )

    def changed_since(self, record: FileRecord, rivals: Iterable[Path] = ()) -> list[Path]:
        """The files that are new or different, but for those of further `rivals`."""
        before = set(record["fingerprints"])
        return [
            file
            for file, (fingerprint, status) in self._files(rivals).items()
            # A search that was cut short may have missed a file that was there all along.
            if fingerprint not in before
            and (record["whole"] or status.st_ctime_ns > record["time_ns"])
        ]

    def _files(self, rivals: Iterable[Path] = ()) -> dict[Path, tuple[str, os.stat_result]]:
        around = self._surroundings
        files = set(around.nearby(self._rivals.union(rivals)) if around else ())
        with contextlib.suppress(OSError):
            added = (file for file in walk(self._program) if file not in self._counted)
            files.update(itertools.islice(added, MOST_ENTRIES))
        found = {}
        for file in sorted(files - self._counted):
            with contextlib.suppress(OSError):
                status = file.stat(follow_symlinks=not is_bare_link(self._program, file))
                if file not in self._known or self._known[file][0] != status.st_ctime_ns:
                    self._known[file] = status.st_ctime_ns, self._fingerprint(file, status)
                found[file] = self._known[file][1], status
        return found

    def _fingerprint(self, file: Path, status: os.stat_result) -> str:
        # Files such as /proc/meminfo claim to be empty, and differ at every reading.
        small = stat.S_ISREG(status.st_mode) and 0 < status.st_size <= _LARGEST_READ
        stamp = status.st_size and (status.st_size, status.st_mtime_ns)
        state = file.read_bytes() if small else repr(stamp).encode()
        name = os.fsencode(os.path.relpath(file, self._program.folder))
        return hashlib.blake2s(name + b"\0" + state, digest_size=6).hexdigest()
