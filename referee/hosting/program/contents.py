"""Which files a bot consists of, and the version that they give it."""

from __future__ import annotations

import fnmatch
import hashlib
import json
import os
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from referee.errors import InputError
from referee.hosting.program.description import Program

CACHES_AND_LOGS = (
    *("__pycache__", "*.pyc", ".cache", ".*_cache", ".hypothesis", ".ipynb_checkpoints"),
    *("*.log", "logs", ".git", ".hg", ".idea", ".vscode", ".DS_Store", "*.swp", "*~"),
)


class Contents:
    """A bot's files as they were when this was made."""

    def __init__(self, program: Program) -> None:
        self.program = program
        try:
            self.files = sorted(set(walk(program)))
            self._stamps = [self._stamp(file) for file in self.files]
            self.version = self._hash()
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}"
            raise InputError(f'cannot read the files of "{program.name}": {cause}') from None

    @property
    def size(self) -> int:
        return sum(size for size, _ in self._stamps)

    def changed_file(self) -> Path | None:
        """A file that has been edited or removed since. One that was only touched is not."""
        for file, stamp in zip(self.files, self._stamps, strict=True):
            try:
                if self._stamp(file) != stamp:
                    stamps = [self._stamp(file) for file in self.files]
                    if self._hash() != self.version:
                        return file
                    self._stamps = stamps
                    break
            except OSError:
                return file
        return None

    def _stamp(self, file: Path) -> tuple[int, int]:
        status = file.lstat() if is_bare_link(self.program, file) else file.stat()
        return status.st_size, status.st_ctime_ns

    def _hash(self) -> str:
        program = self.program
        digests = _released_digests(program.folder) if program.builtin else {}
        for file in self.files:
            is_built_in = program.builtin and file.is_relative_to(program.folder)
            if not is_built_in or file.suffix == ".npz":  # Weights that were trained anew count.
                digests[file] = self._digest(file)
        whole = hashlib.sha256(json.dumps(program.command).encode())
        for file, digest in sorted(digests.items()):
            whole.update(os.fsencode(os.path.relpath(file, program.folder)) + b"\0" + digest)
        return whole.hexdigest()[:16]

    def _digest(self, file: Path) -> bytes:
        if is_bare_link(self.program, file):
            return os.fsencode(file.readlink())
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").digest()


def _released_digests(folder: Path) -> dict[Path, bytes]:
    text = Path(__file__).with_name("builtin_digests.toml").read_text(encoding="utf-8")
    digests = tomllib.loads(text)[folder.name]
    return {folder / name: bytes.fromhex(digest) for name, digest in digests.items()}


def is_bare_link(program: Program, path: Path) -> bool:
    """A stranger's link is never followed: it could lead to the organiser's files."""
    confined = program.submitted or program.sandboxed
    return confined and path.is_symlink() and path not in program.paths


def ignored_by(patterns: Iterable[str]) -> Callable[[str], object]:
    """A test of whether a name or a relative path is a cache, a log or one of these."""
    tidy = [pattern.removeprefix("./").strip("/") for pattern in patterns]
    return re.compile("|".join(map(fnmatch.translate, [*CACHES_AND_LOGS, *tidy]))).match


def holds_other_things(folder: Path) -> bool:
    """Whether it is a virtual environment or a tournament's results."""
    return any((folder / mark).exists() for mark in ("pyvenv.cfg", "results.sqlite"))


def walk(program: Program) -> Iterator[Path]:
    """The bot's files as they are now."""
    # All that a stranger hands in may matter to their bot, whatever it is called.
    ignored = (
        re.compile("__pycache__").fullmatch if program.submitted else ignored_by(program.ignore)
    )
    hidden = set(program.hidden)

    def below(folder: Path, prefix: str, above: frozenset[Path]) -> Iterator[Path]:
        for path in folder.iterdir():
            relative = prefix + path.name
            if ignored(path.name) or ignored(relative) or path in hidden:
                continue
            if is_bare_link(program, path) or path.is_file():
                yield path
            elif path.is_dir() and (real := path.resolve()) not in above and is_own(path):
                yield from below(path, f"{relative}/", above | {real})

    def is_own(folder: Path) -> bool:
        return program.submitted or not holds_other_things(folder)

    for path in program.paths:
        if path.is_dir():
            yield from below(path, "", frozenset({path.resolve()}))
        elif not ignored(path.name):
            yield path
