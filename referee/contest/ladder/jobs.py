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
    """Whatever a method has written outlasts the process. Any thread may call one."""

    def adopt(self, entries: Collection[str]) -> None:
        """These have folders. Some may have been entered by `referee submit`."""

    def lease_upload(self, held: Collection[int]) -> UploadJob | None:
        """The next that waits, or whose lease has run out, other than those still `held`."""

    def renew(self, upload: int, output: str = "") -> None: ...

    def reserve_version(self, upload: int, version: int) -> None: ...

    def accept(self, upload: int, remarks: str, size: int) -> None: ...

    def refuse(self, upload: int, reason: str, output: str) -> None: ...

    def give_back(self, upload: int) -> None:
        """The server failed to judge it."""

    def challenges(self) -> list[ChallengeJob]:
        """Those that wait, the oldest first."""

    def challenge_taken(self, challenge: int, block: int | None) -> None:
        """With no block, it cannot be played."""

    def final(self) -> FinalJob | None:
        """If one has been started."""

    def final_progress(self, final: int, played: int, total: int) -> None: ...

    def final_ended(self, final: int, error: str = "") -> None: ...

    def analysis_ended(self, final: int, error: str = "") -> None: ...
