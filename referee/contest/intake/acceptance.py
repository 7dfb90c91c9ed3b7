"""Keeping the verdict on a submission. `referee submit` and the site's uploads both end here.

Whoever calls these holds `storage.locked`.
"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from referee.contest.entries import storage
from referee.contest.entries.record import Accepted, EntryRecord, Refused, changing_record
from referee.contest.intake.trial import Passed

_SAME_CODE = "it is the same code as that version, and so has its games and its rating"


class Admission(NamedTuple):
    """The version that plays once a submission has been accepted."""

    version: int
    is_new: bool
    remarks: list[str]


def accept(
    file: Path, name: str, passed: Passed, reserve: Callable[[int], None] = lambda version: None
) -> Admission:
    """Make a checked bot its entry's current version. Code that is known gets no new one.

    `reserve` is told the number just before that version begins to play.
    """
    home = storage.home_of(file, name)
    entrant = storage.entrant_at(home)
    current = entrant.version if entrant else None
    with changing_record(home, name) as record:
        record.refusal = None
        known = _version_like(passed.facts, record, home, current)
        version = known or storage.next_version(home)
        if not known:
            record.versions[version] = passed.facts.model_copy(update={"replaces": current})
    reserve(version)
    if known:
        storage.make_current(home, name, version)
        return Admission(version, False, [_SAME_CODE])
    storage.enter(file, name, passed.folder)
    return Admission(version, True, passed.facts.remarks)


def refuse(file: Path, name: str, refusal: Refused) -> None:
    """Remember why a submission was refused. The entry's current version stays."""
    with changing_record(storage.home_of(file, name), name) as record:
        record.refusal = refusal


def _version_like(
    new: Accepted, record: EntryRecord, home: Path, current: int | None
) -> int | None:
    """Return the entry's version with the same code: the current one, or else the first."""
    alike = [
        version
        for version, old in sorted(record.versions.items())
        if (old.player_digest == new.player_digest or old.digest == new.digest)
        and not storage.damage_to(home / f"v{version}")
    ]
    return current if current in alike else min(alike, default=None)
