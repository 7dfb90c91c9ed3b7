"""Everybody who is owed feedback on a tournament, and how each of them stands in it."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from referee.contest.entries import storage
from referee.contest.entries.record import Refused
from referee.contest.entries.storage import Entrant, EntryState, submissions_folder
from referee.names import natural_key
from referee.store.house import house_bots, latest_versions
from referee.store.reader import Store, StoredBot


class Part(StrEnum):
    PLAYED = "played"
    WITHDRAWN = "withdrawn"
    """The entry was withdrawn by the organiser, or for its faults."""
    REFUSED = "refused"
    DAMAGED = "damaged"
    ABSENT = "absent"
    """The entry was accepted, but is not in this tournament's field."""


@dataclass(frozen=True)
class Participant:
    name: str
    part: Part
    reason: str = ""
    """Why it has not simply played, in words that the entrant may read."""
    has_results: bool = False
    """Whether its games are in the standings."""
    version: int | None = None
    """The submitted version that played, or else the current one."""
    refusal: Refused | None = None
    """The refusal of the latest submission, if it was refused."""
    platform_id: str = ""
    remarks: tuple[str, ...] = ()
    """Remarks on the submission, for the organiser alone."""
    private_reason: str = ""
    """Why the organiser withdrew it, for the organiser alone."""


def participants(store: Store, warn: Callable[[str], None]) -> list[Participant]:
    """Return those who played, and those who submitted to this round or one that it draws on."""
    house = house_bots(store)
    bots = {
        name: bot
        for name, bot in latest_versions(store).items()
        if name not in house and (bot.entered or bot.program.get("submitted"))
    }
    if store.is_final:  # Its versions were frozen, so what became of the entries does not count.
        return [_from_store(name, bot) for name, bot in bots.items()]
    own, *earlier = [storage.entrants(file) for file in _tournament_files(store)] or [[]]
    records: dict[str, list[Entrant]] = {}
    for entrant in (entrant for entrants in (own, *earlier) for entrant in entrants):
        records.setdefault(entrant.name, []).append(entrant)

    everyone, outdated = [], []
    for name in sorted(bots.keys() | records.keys(), key=natural_key):
        bot = bots[name] if name in bots and bots[name].entered else None
        # A listed bot may have the name of somebody who was refused, or who stayed in the heats.
        if name not in records or (bot and not bot.program.get("submitted")):
            everyone.append(_from_store(name, bot))
            continue
        # As in a run, a submission to a later round counts only if it was accepted.
        entrant = next((each for each in records[name] if each.version), records[name][0])
        everyone.append(_from_records(entrant, records[name][0].refusal, bot, entrant in own))
        current = entrant.version if entrant.state is EntryState.ENTERED else None
        if (bot or entrant in own) and current != (bot and _version_of(bot)):
            outdated.append(name)

    if outdated:
        warn(
            f"these entries have changed since the last run: {', '.join(outdated)}. "
            "Run the tournament again, and then this command."
        )
    if lost := [n for n, bot in bots.items() if bot.program.get("submitted") and n not in records]:
        warn(
            f"the submissions of {len(lost):,} of the entrants were not found, so entrants who "
            "were refused may be missing from the feedback. Put the folder `submissions` back "
            "where it was during the run, and run this command again."
        )
    return everyone


def _from_store(name: str, bot: StoredBot | None) -> Participant:
    if not bot:
        return Participant(name, Part.ABSENT, "it was left out of the last run")
    part = Part.WITHDRAWN if bot.withdrawn else Part.PLAYED
    return Participant(name, part, bot.withdrawn, has_results=True, version=_version_of(bot))


def _from_records(
    entrant: Entrant, refusal: Refused | None, bot: StoredBot | None, of_this_round: bool
) -> Participant:
    private_reason = ""
    if entrant.state is EntryState.WITHDRAWN:
        part, reason, private_reason = Part.WITHDRAWN, entrant.told, entrant.reason
    elif bot:
        part, reason = Part.WITHDRAWN if bot.withdrawn else Part.PLAYED, bot.withdrawn
    elif entrant.state is EntryState.ENTERED:
        part = Part.ABSENT
        reason = "it came after the last run" if of_this_round else "it did not reach this round"
    else:
        part, reason = Part(entrant.state), entrant.reason
    version = _version_of(bot) if bot else entrant.version
    facts = refusal, entrant.platform_id, entrant.remarks, private_reason
    return Participant(entrant.name, part, reason, bool(bot), version, *facts)


def _version_of(bot: StoredBot) -> int | None:
    submitted = bot.program.get("submitted")
    return storage.version_in(Path(bot.program.get("folder", ""))) if submitted else None


def _tournament_files(store: Store) -> list[Path]:
    """Return the files of this round and then of earlier rounds, which need not exist any more."""
    if not store.settings.file:
        return []
    file = Path(store.settings.file)
    # The run kept from every bot the file and the submissions of each round, and stored that list.
    hidden = dict.fromkeys(Path(path) for path in store.field[0].program.get("hidden", ()))
    files = dict.fromkeys([file, *(path for path in hidden if submissions_folder(path) in hidden)])
    results = store.folder.resolve()
    if results.parent.name != "results":
        return list(files)
    # A contest that was moved or copied with its results has its submissions in the usual place.
    moved = (results.parents[1] / os.path.relpath(each, file.parent) for each in files)
    return [
        new if submissions_folder(new).is_dir() else old
        for old, new in zip(files, moved, strict=True)
    ]
