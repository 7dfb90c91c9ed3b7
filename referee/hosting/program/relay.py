"""Passing on the journal of a bot on a cluster, which runs from a copy of its files."""

from __future__ import annotations

import glob
from collections.abc import Iterable
from pathlib import Path

from referee.hosting.program import journal, states
from referee.hosting.program.journal import INPUTS, Entry

# The stamps of entries that have been passed on.
IN_THE_COPY = "copy"
SAME = "same"
DIFFERENT = "different"


def as_seen_there(entry: Entry, root: Path) -> Entry:
    """Return a journal's entry from a cluster's machine in terms that the coordinator can check.

    A file in the bot's copy under `root` gets its name within that. Any other gets its state there.
    """
    prefix = glob.escape(str(root)) if entry.kind == "listing" else str(root)
    if entry.name.startswith(f"{prefix}/"):
        return entry._replace(stamp=IN_THE_COPY, name=entry.name.removeprefix(prefix))
    return entry._replace(stamp=_state(entry) if entry.kind in INPUTS else "-")


def pass_on(address: str, entries: Iterable[Entry]) -> None:
    """On the referee's machine, add such entries to the journal, with how they compare here."""
    journal.append(address, map(_compared, entries))


def _compared(entry: Entry) -> Entry:
    if entry.stamp == IN_THE_COPY or entry.kind not in INPUTS:
        return entry
    return entry._replace(stamp=SAME if entry.stamp == _state(entry) else DIFFERENT)


def _state(entry: Entry) -> str:
    if entry.kind == "listing":
        return states.short_hash("\0".join(states.matches_of(entry.name)))
    return states.state_of(entry.kind, entry.name)
