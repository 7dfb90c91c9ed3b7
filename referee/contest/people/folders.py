"""Renaming and deleting the folder of an entry without versions. Hold the submissions' lock."""

from __future__ import annotations

import shutil
from pathlib import Path

from referee.contest.entries import storage
from referee.contest.entries.record import changing_record


def rename_folder(file: Path, old: str, new: str) -> None:
    """Take a refusal or a withdrawal along to the entry's new name."""
    if home := _home_without_versions(file, old):
        with changing_record(home.rename(storage.home_of(file, new)), new):
            pass


def delete_folder(file: Path, name: str) -> None:
    if home := _home_without_versions(file, name):
        shutil.rmtree(home)


def _home_without_versions(file: Path, name: str) -> Path | None:
    home = storage.home_of(file, name)
    return home if home.is_dir() and storage.next_version(home) == 1 else None
