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
    """Why the submission was refused, in one line."""
    output: str = ""
    """What the bot or its build printed."""


class Accepted(BaseModel):
    digest: str = ""
    """The digest of the bot's files as they arrived, before any build."""
    code_digest: str = ""
    """The digest of the code alone, which is the same for a copy with another report beside it."""
    player_digest: str = ""
    """The digest of all that bears on the bot's play, by which the same code is known again."""
    replaces: int | None = None
    """The version that was current when this one was accepted."""
    remarks: list[str] = []
    seconds_a_game: float | None = None
    """The time that one seat took in the check. A ladder sizes the first block by it."""


class EntryRecord(BaseModel):
    name: str = ""
    platform_id: str = ""
    download_digest: str = ""
    """The digest of the entrant's submission in the last download that was judged."""
    versions: dict[int, Accepted] = {}
    refusal: Refused | None = None
    """The refusal of the latest submission. An accepted submission clears it."""


def read_record(home: Path) -> EntryRecord:
    """Return an entry's record, or an empty one if it has none that can be read."""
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
