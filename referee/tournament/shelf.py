"""Where accepted submissions are kept.

`submissions/<stem>/<entry>/entry.json` gives an entry's name and its current version, whose files
are in `v1`, `v2` and so on beside it. Writing that one file is what enters a version.
"""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from pathlib import Path

from referee.errors import InputError
from referee.hosting.program import file_name
from referee.tournament.plan import submissions_folder

FORMAT = 1
_ENTRY = "entry.json"


@dataclass(frozen=True)
class Entry:
    name: str
    version: int
    folder: Path


def entries(file: Path) -> list[Entry]:
    """The current version of everything that was submitted to this tournament file."""
    return [_read(each) for each in sorted(submissions_folder(file).absolute().glob(f"*/{_ENTRY}"))]


def version_holding(path: Path) -> Path | None:
    """The folder of the submitted version, current or not, that a path lies in."""
    versions = (each for each in (path, *path.parents) if re.fullmatch(r"v[0-9]+", each.name))
    # The outermost, since a stranger may put any names inside their own folder.
    return min((each for each in versions if each.with_name(_ENTRY).is_file()), default=None)


def enter(file: Path, name: str, staged: Path) -> Entry:
    """Move a checked folder, on the shelf's file system, into place as a new version of `name`."""
    home = submissions_folder(file).absolute() / file_name(name)
    home.mkdir(parents=True, exist_ok=True)
    taken = [int(old.name[1:]) for old in home.glob("v*") if old.name[1:].isdecimal()]
    version = max(taken, default=0) + 1
    folder = staged.rename(home / f"v{version}")
    draft = home / f"{_ENTRY}.new"
    draft.write_text(json.dumps({"format": FORMAT, "name": name, "version": version}) + "\n")
    draft.replace(home / _ENTRY)
    return Entry(name, version, folder)


def _read(file: Path) -> Entry:
    try:
        data = json.loads(file.read_bytes())
        if data["format"] > FORMAT:
            raise InputError(f"{file} was written by a newer Referee. Upgrade to use it.")
        return Entry(str(data["name"]), data["version"], file.with_name(f"v{data['version']:d}"))
    except (OSError, ValueError, KeyError, TypeError):
        cure = "Remove it and submit that bot again; its old versions stay."
        raise InputError(f"{file} is damaged. {cure}") from None
