"""The files that a Python bot is seen to use, from its code and all that this imports."""

from __future__ import annotations

import contextlib
import fnmatch
import functools
import itertools
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from referee import bundle
from referee.hosting.program.description import Program
from referee.hosting.program.source import UNKNOWN, Source

_MOST_SOURCES = 200
_MOST_NAMES_LISTED = 10_000


class FilesUsed:
    def __init__(self, program: Program) -> None:
        self._folder = program.folder
        self._sources: dict[Path, Source] = {}
        self._names_in = functools.cache(_names_in)
        words = [word for word in program.command if word.endswith(".py")]
        scripts = list(self._existing(words))
        # Python imports from the folder that a script really lies in.
        scripts += [script.resolve() for script in scripts if script.is_symlink()]
        self.import_folders = {script.parent for script in scripts} or {program.folder}
        self.read: set[Path] = set(scripts)
        """The modules that it imports, and the files and folders that it reads by name."""
        pairs = itertools.pairwise(program.command)
        self._imports = {f"{module}.__main__" for flag, module in pairs if flag == "-m"}
        while unread := self._unread():
            for file in unread:
                self._take_in(file)

    def may_write(self, file: Path) -> bool:
        """Only names are compared, since the bot may change its working folder.

        Code is seldom written by a bot, so a module is in doubt only if it is named in full.
        """
        written = {Path(path).name for source in self._sources.values() for path in source.written}
        if file.suffix == ".py":
            return file.name in written
        parts = file.relative_to(self._folder).parts
        return any(_matches(part, name) for part in parts for name in written)

    def mentions(self, file: Path) -> bool:
        """Whether the code has that file's name, or a part of it to be completed at run time."""
        paths = (path for each in self._sources.values() for path in each.read | each.written)
        names = (Path(path).name for path in paths)
        return file in self.read or any(_matches(file.name, n) for n in names if n.strip(UNKNOWN))

    def _unread(self) -> list[Path]:
        for folder, name in itertools.product(self.import_folders, self._imports):
            self.read.update(self._modules(folder, name))
        files = sorted(file for file in self.read - self._sources.keys() if file.suffix == ".py")
        return files[: _MOST_SOURCES - len(self._sources)]

    def _take_in(self, file: Path) -> None:
        source = self._sources[file] = Source(file)
        for name in source.imports:
            if dots := len(name) - len(name.lstrip(".")):
                self.read.update(self._modules(file.parents[:dots][-1], name[dots:]))
            else:
                self._imports.add(name)
        self.import_folders.update(self._existing(source.import_folders))
        self.read.update(self._existing(source.read))

    def _modules(self, folder: Path, dotted: str) -> Iterator[Path]:
        """The files that importing a name from a folder loads."""
        for name in itertools.takewhile(str.isidentifier, dotted.split(".")):
            compiled = re.compile(rf"{name}(\.[\w-]+)?\.so").fullmatch
            names = [f"{name}.py", f"{name}/__init__.py", *filter(compiled, self._names_in(folder))]
            if folder / name == bundle.PACKAGE:
                return
            yield from filter(os.path.isfile, map(folder.joinpath, names))
            folder /= name

    def _existing(self, paths: Iterable[str]) -> Iterator[Path]:
        return filter(os.path.exists, (self._absolute(p) for p in paths if UNKNOWN not in p))

    def _absolute(self, path: str) -> Path:
        return Path(os.path.normpath(self._folder / path))


def _names_in(folder: Path) -> list[str]:
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        return [entry.name for entry in itertools.islice(entries, _MOST_NAMES_LISTED)]
    return []


def _matches(name: str, pattern: str) -> bool:
    return fnmatch.fnmatchcase(name, pattern.replace("[", "[[]"))
