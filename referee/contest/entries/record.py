"""What is remembered of an entrant's submissions, in `record.json`. No game depends on it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, ValidationError

from referee.files import replacing

RECORD = "record.json"


class Refused(BaseModel):
    reason: str
    """One line."""
    output: str = ""
    """What the bot or its build printed."""


class Accepted(BaseModel):
    digest: str = ""
    """Of the bot's files as they arrived, before any build."""
    code_digest: str = ""
    """Of its code alone, which is the same for a copy with another report beside it."""
    player_digest: str = ""
    """Of all that bears on its play, by which the same code is known again."""
    replaces: int | None = None
    """The version that was current when this one was accepted."""
    remarks: list[str] = []
    seconds_a_game: float | None = None
    """For one seat in its check. A ladder sizes its first block by that."""


class EntryRecord(BaseModel):
    name: str = ""
    platform_id: str = ""
    download_digest: str = ""
    """Of their submission in the last download that was judged."""
    versions: dict[int, Accepted] = {}
    refusal: Refused | None = None
    """Of the latest submission. One that is accepted clears it."""


def read_record(home: Path) -> EntryRecord:
    """An empty one where there is none to read, as for entries from before records were kept."""
    with contextlib.suppress(OSError, ValidationError):
        return EntryRecord.model_validate_json((home / RECORD).read_bytes())
    return EntryRecord()


@contextlib.contextmanager
def changing_record(home: Path, name: str) -> Iterator[EntryRecord]:
    """Yield an entry's record, and write it back if the block ends well."""
    record = read_record(home)
    record.name = name
    yield record
    home.mkdir(parents=True, exist_ok=True)
    with replacing(home / RECORD) as draft:
        draft.write_text(record.model_dump_json(indent=2) + "\n", encoding="utf-8")
