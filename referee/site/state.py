"""What one server shares between its requests."""

from __future__ import annotations

import threading

from referee.ladder.service import Ladder
from referee.site.publisher import Publisher
from referee.site.replays import Replays
from referee.site.throttle import Throttle

KEY = "referee.site"
"""Under which each request's environment has it."""


class Site:
    def __init__(self, ladder: Ladder) -> None:
        self.ladder = ladder
        self.publisher = Publisher(ladder)
        self.replays = Replays(ladder.folder, ladder.plan.rules)
        self.throttle = Throttle()
        self.drawing = threading.Semaphore()
        """Held while a page is drawn. Threads that draw at once only fight over the interpreter."""
