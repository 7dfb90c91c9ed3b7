"""What people have asked of a ladder, and the interface to wherever that is kept."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple, Protocol


class UploadJob(NamedTuple):
    id: int
    entry: str
    source: Path
    version: int | None
    """If an earlier attempt passed it, the number under which that was about to enter it."""


class ChallengeJob(NamedTuple):
    """A wish for unrated games."""

    id: int
    entry: str
    opponent: str
    """An entry, or a bot that the file lists."""


class AnalysisJob(NamedTuple):
    """A request that the feedback of a final name each entry's costliest decisions."""

    seconds: int
    """The time that each entry gets."""
    against: str | None
    """The house bot that is asked for its moves, or None for the strongest built-in bot."""


class FinalJob(NamedTuple):
    id: int
    seed: str
    versions: Mapping[str, int]
    aliases: Mapping[str, str]
    deals: int
    tables: int | None
    has_ended: bool
    has_results: bool
    """False while it plays, and if it ended with an error."""
    analysis: AnalysisJob | None
    """The analysis that is due, once the results are published and until it has ended."""


class Jobs(Protocol):
    """A store of jobs that outlasts the process. Any thread may call its methods."""

    def adopt(self, entries: Collection[str]) -> None:
        """Register the entries that have folders, such as those entered by `referee submit`."""

    def lease_upload(self, held: Collection[int]) -> UploadJob | None:
        """Lease the next upload that waits or whose lease has run out, unless it is `held`."""

    def renew(self, upload: int, output: str = "") -> None: ...

    def reserve_version(self, upload: int, version: int) -> None: ...

    def accept(self, upload: int, remarks: str, size: int) -> None: ...

    def refuse(self, upload: int, reason: str, output: str) -> None: ...

    def give_back(self, upload: int) -> None:
        """Take back an upload that the server failed to judge."""

    def challenges(self) -> list[ChallengeJob]:
        """Return the requests for unrated games that wait, the oldest first."""

    def challenge_taken(self, challenge: int, block: int | None) -> None:
        """Record the block that plays a request, or None if the request cannot be played."""

    def final(self) -> FinalJob | None:
        """Return the final, if one has been started."""

    def final_progress(self, final: int, played: int, total: int) -> None: ...

    def final_ended(self, final: int, error: str = "") -> None: ...

    def analysis_ended(self, final: int, error: str = "") -> None: ...
