"""The files around a bot: those that should count towards its version, and those in doubt."""

from __future__ import annotations

import contextlib
import itertools
import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from referee.hosting.program.contents import holds_other_things, ignored_by
from referee.hosting.program.description import Program
from referee.hosting.program.imports import FilesUsed

MOST_ENTRIES = 2000
"""How many files and folders one search looks at. A script may lie in a home folder."""
_RUN_OUTPUT = ("results.sqlite*", "standings.csv", "report.html", "nohup.out", "slurm-*.out")


class Surroundings:
    def __init__(self, program: Program, others: Sequence[Program]) -> None:
        """For a bot that is not in the sandbox, and so can read more than its own files."""
        self._program = program
        self._usage = FilesUsed(program)
        self._ignored = ignored_by([*program.ignore, *_RUN_OUTPUT])
        self._rivals = self._apart(path for other in others for path in _entry_points(other))
        self._hidden = self._apart(Path(os.path.normpath(path)) for path in program.hidden)
        self.searched_all = True
        """Whether the last search ended before MOST_ENTRIES."""

    def used(self) -> list[Path]:
        """The files in the folder of a script or a command that it surely uses and never writes."""
        folder = self._program.folder
        if folder in self._program.paths:
            return []
        files: set[Path] = set()
        for path in self._usage.read - {folder}:
            if path.is_relative_to(folder):
                found = list(self._search([path]))
                files.update(found if self.searched_all else ())
        return sorted(
            file
            for file in files
            if os.access(file, os.R_OK)
            and not _is_in(file, self._rivals)
            and not self._usage.may_write(file)
        )

    def nearby(self, rivals_files: Iterable[Path]) -> Iterator[Path]:
        """Every file that the bot might use, the likeliest first, but not another bot's."""
        program, usage = self._program, self._usage
        # An absolute path in a command is likely an interpreter, among many other programs.
        relative = [word for word in program.command if not word.startswith("/")]
        homes = {file.parent for file in _named_files(relative, program.folder)}
        places = [*sorted(usage.read), *sorted({program.folder, *usage.import_folders, *homes})]
        if program.folder in program.paths:
            places = [path for path in places if not path.is_relative_to(program.folder)]
        rivals = self._rivals | self._apart(rivals_files)
        for file in self._search(places):
            if not _is_in(file, rivals) or usage.mentions(file):
                yield file

    def link_into(self, copy: Path) -> None:
        """Let a copy of the bot's counted files find the others that lay beside them."""
        for file in self.nearby(()):
            # It fails for a file that is outside the folder, or is in the copy already.
            with contextlib.suppress(ValueError, OSError):
                link = copy / file.relative_to(self._program.folder)
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(file)

    def _apart(self, paths: Iterable[Path]) -> set[Path]:
        """Those that do not hold the bot itself."""
        return set(paths) - {self._program.folder, *self._program.folder.parents}

    def _search(self, places: list[Path]) -> Iterator[Path]:
        """The files at or under these places, level by level."""
        ahead, seen, left = deque(places), set(), MOST_ENTRIES
        while ahead:
            path = ahead.popleft()
            if path in seen or self._is_left_out(path):
                continue
            seen.add(path)
            with contextlib.suppress(OSError):
                if path.is_file():
                    yield path
                elif path.is_dir() and (path in places or self._is_worth_entering(path)):
                    with os.scandir(path) as entries:
                        inside = sorted(map(Path, itertools.islice(entries, left)))
                    ahead += inside
                    left -= len(inside)
        self.searched_all = left > 0

    def _is_left_out(self, path: Path) -> bool:
        parts = Path(os.path.relpath(path, self._program.folder)).parts
        names = [*parts, *itertools.accumulate(parts, lambda above, name: f"{above}/{name}")]
        return any(map(self._ignored, names)) or _is_in(path, self._hidden)

    def _is_worth_entering(self, folder: Path) -> bool:
        unlikely = folder.name.startswith(".") or folder in self._rivals
        return not unlikely and not holds_other_things(folder)


def _entry_points(program: Program) -> list[Path]:
    """Its folder, or the files that its command names. Its other files may be shared."""
    if program.folder in program.paths:
        return [program.folder]
    return list(_named_files(program.command, program.folder))


def _named_files(words: Iterable[str], folder: Path) -> Iterator[Path]:
    return map(Path, filter(os.path.isfile, (os.path.normpath(folder / word) for word in words)))


def _is_in(path: Path, places: set[Path]) -> bool:
    return path in places or not places.isdisjoint(path.parents)
