"""How a run tells of itself."""

import logging

_log = logging.getLogger("referee")


class Observer:
    """Writes to the `referee` logger. The command line has one that draws a progress bar."""

    def progress(self, played: int, total: int) -> None:
        """Called before the first game, and then a few times a second."""

    def note(self, text: str) -> None:
        _log.info("%s", text)

    def warn(self, text: str) -> None:
        _log.warning("%s", text)
