"""The file in which a run's Python bots note what they use, by way of `process/startup`.

An entry is a tag, a kind, a stamp and a name with spaces between, and ends with a zero byte.

| Kind | The bot |
|---|---|
| file, module | opened or looked for this file; a module is one that an import did not find |
| date, link | asked when this file was changed, or where this link leads |
| listing | listed what this glob pattern matches |
| variable | read this environment variable |
| write, scratch | wrote this file, or made this temporary folder |
| update | opened this file in a way that lets it write too |
| library, program | loaded installed native code, or ran native code or a program of its own |
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

VARIABLE = "REFEREE_JOURNAL"
"""The variable that gives a bot its tag and the journal's path, with a colon between."""
INPUTS = ("file", "module", "date", "link", "listing", "variable")


class Entry(NamedTuple):
    tag: str
    """The tag of the bot that made the entry."""
    kind: str
    stamp: str
    """The file's stamp at that moment, or one of those in `relay.py`."""
    name: str


class Journal:
    def __init__(self, file: Path) -> None:
        self.file = file
        self._position = 0
        file.unlink(missing_ok=True)
        file.touch(0o600)

    def address(self, tag: str) -> str:
        """Return the value of VARIABLE for a bot."""
        return f"{tag}:{self.file}"

    def read(self) -> list[Entry]:
        """Return the entries that were added since the last call, each once."""
        with self.file.open("rb") as stream:
            stream.seek(self._position)
            *whole, unfinished = (added := stream.read()).split(b"\0")
        self._position += len(added) - len(unfinished)
        fields = (os.fsdecode(entry).split(" ", 3) for entry in dict.fromkeys(whole))
        return [Entry(*each) for each in fields if len(each) == len(Entry._fields)]


def append(address: str, entries: Iterable[Entry]) -> None:
    """Add entries in the name of the bot that has this address."""
    tag, _, file = address.partition(":")
    with Path(file).open("ab") as stream:
        stream.writelines(os.fsencode(" ".join([tag, *each[1:]]) + "\0") for each in entries)
