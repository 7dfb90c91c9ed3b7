"""What the threads of a ladder share."""

from __future__ import annotations

import threading

from referee.contest.ladder.board import Board
from referee.contest.ladder.field import Field
from referee.contest.ladder.jobs import ChallengeJob, FinalJob, Jobs


class SharedState:
    """Copies of a ladder's state, so that the games never wait for the database of jobs."""

    def __init__(self, field: Field, jobs: Jobs, board: Board) -> None:
        self.field = field
        self.jobs = jobs
        self.board = board
        self.challenges: list[ChallengeJob] = []
        self.final: FinalJob | None = None
        self.resumed: set[str] = set()
        """Paused players that are to be tried again."""
        self.games_changed = 1
        """A counter that grows whenever the ratings may have changed."""
        self.trouble = ""
        """Why no games can be played just now."""
        self._lock = threading.Lock()

    def refresh(self, changed_entry: str = "") -> None:
        self.field.refresh(self.jobs.adopt, changed_entry)
        with self._lock:
            self.challenges, self.final = self.jobs.challenges(), self.jobs.final()

    def challenge_taken(self, challenge: ChallengeJob, block: int | None) -> None:
        with self._lock:
            self.jobs.challenge_taken(challenge.id, block)
            self.challenges = [each for each in self.challenges if each != challenge]
