"""Listing a tournament's entrants, and taking one out of the field or putting it back."""

from __future__ import annotations

import dataclasses
import difflib
import unicodedata
from pathlib import Path

from referee.contest.entries import storage
from referee.contest.entries.storage import Entrant, EntryState
from referee.errors import InputError
from referee.tomlfile import locate


def tournament_file(written: Path) -> Path:
    """Return the file's path without reading it, so that a mistake in it blocks no withdrawal."""
    file = locate(str(written), Path.cwd())
    if file.is_dir():
        raise InputError(f"{written} is a folder. Name the tournament's .toml file.")
    return file


def withdraw(file: Path, name: str, why: str, told: str) -> Entrant:
    with storage.locked(file):
        entrant = _find(file, name)
        storage.withdraw(entrant, why, told)
        return _find(file, entrant.name)


def restore(file: Path, name: str) -> Entrant:
    with storage.locked(file):
        entrant = _find(file, name)
        if entrant.state is not EntryState.WITHDRAWN:
            raise InputError(f'"{entrant.name}" is {entrant.state}, not withdrawn.')
        storage.restore(entrant)
        return _find(file, entrant.name)


def _find(file: Path, written: str) -> Entrant:
    name = unicodedata.normalize("NFC", written).strip()
    entrants = storage.entrants(file)
    for entrant in entrants:
        if entrant.name == name:
            return entrant
    # Of an old entry without its entry.json, only the folder's simplified name is left.
    for entrant in entrants:
        if entrant.home == storage.home_of(file, name) and entrant.name == entrant.home.name:
            return dataclasses.replace(entrant, name=name)
    names = {each.name.casefold(): each.name for each in entrants}
    close = difflib.get_close_matches(name.casefold(), names, 1)
    hint = f'Did you mean "{names[close[0]]}"?' if close else "`referee entries` lists who has."
    raise InputError(f'nobody called "{name}" has submitted to {file.name}. {hint}')
