"""Which files a bot consists of, and the version that they give it."""

from __future__ import annotations

import fnmatch
import functools
import hashlib
import json
import os
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from referee import bundle
from referee.errors import InputError
from referee.hosting.program.description import Program

CACHES = (
    *("__pycache__", "*.pyc", ".cache", ".*_cache", ".hypothesis", ".ipynb_checkpoints"),
    *(".git", ".hg", ".idea", ".vscode", ".DS_Store", "*.swp", "*~"),
)
_LOGS = ("*.log", "logs")


class Contents:
    """A bot's files as they were when this was made."""

    def __init__(self, program: Program) -> None:
        self.program = program
        try:
            self.files = sorted(set(walk(program)))
            self.version = self._hash()
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}"
            raise InputError(f'cannot read the files of "{program.name}": {cause}') from None

    def _hash(self) -> str:
        program = self.program
        digests = dict(_released_digests(program.folder)) if program.builtin else {}
        for file in self.files:
            if not is_declared_by_its_version(program, file):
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


@functools.cache
def _released_digests(folder: Path) -> dict[Path, bytes]:
    text = Path(__file__).with_name("builtin_digests.toml").read_text(encoding="utf-8")
    digests = tomllib.loads(text)[folder.name]
    return {folder / name: bytes.fromhex(digest) for name, digest in digests.items()}


def is_declared_by_its_version(program: Program, file: Path) -> bool:
    """Return whether it is a built-in bot's code. Its weights count, as they can be retrained."""
    return program.builtin and file.is_relative_to(program.folder) and file.suffix != ".npz"


def is_bare_link(program: Program, path: Path) -> bool:
    """A stranger's link is never followed: it could lead to the organiser's files."""
    confined = program.submitted or program.sandboxed
    return confined and path.is_symlink() and path not in program.paths


def matcher(patterns: Iterable[str]) -> Callable[[str], object]:
    """Return a test of whether a name or a relative path matches one of these patterns."""
    tidy = [pattern.removeprefix("./").strip("/") for pattern in patterns]
    return re.compile("|".join(map(fnmatch.translate, tidy)) or "(?!)").match


def modules_beside(program: Program) -> list[Path]:
    """Return the modules and packages that a lone script could import, other than hidden ones."""
    if not program.portable or program.folder in program.paths or not program.paths:
        return []
    packages = (file.parent for file in program.folder.glob("*/__init__.py"))
    found = {*program.folder.glob("*.py"), *packages} - {*program.hidden, *program.paths}
    return sorted(path for path in found if path.exists() and path.resolve() != bundle.PACKAGE)


def visible_paths(program: Program) -> tuple[Path, ...]:
    """Return what a sandbox shows to a bot."""
    return (*program.paths, *modules_beside(program))


def holds_other_things(folder: Path) -> bool:
    """Whether it is a virtual environment or a tournament's results."""
    return any((folder / mark).exists() for mark in ("pyvenv.cfg", "results.sqlite"))


def walk(program: Program, leave_out: Callable[[Path], bool] | None = None) -> Iterator[Path]:
    """Yield the bot's files, without those to `leave_out`, or else without caches and logs."""
    # All that a stranger hands in may matter to their bot, whatever it is called.
    patterns = ["__pycache__"] if program.submitted else [*CACHES, *_LOGS, *program.ignore]
    ignored = matcher(() if leave_out else patterns)
    hidden = set(program.hidden)

    def below(folder: Path, prefix: str, above: frozenset[Path]) -> Iterator[Path]:
        for path in folder.iterdir():
            relative = prefix + path.name
            if ignored(path.name) or ignored(relative) or path in hidden:
                continue
            if leave_out and leave_out(path):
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
