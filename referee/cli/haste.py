"""Shortening the start and the end of the commands that play."""

from __future__ import annotations

import atexit
import contextlib
import gc
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from referee.games.base import AnyRules

_PLAYING = ("duel", "tournament")
_WITHOUT_WORKERS = frozenset({"-h", "--help", "--dry-run", "--scheduler"})


@contextlib.contextmanager
def head_start(arguments: Sequence[str]) -> Iterator[None]:
    """Start workers before even the options are read, so that they load while the command does."""
    options = {word.partition("=")[0] for word in arguments}
    if not arguments or arguments[0] not in _PLAYING or options & _WITHOUT_WORKERS:
        yield
        return
    from referee.workers.launch import spare_workers

    gc.set_threshold(50_000)  # Modules and finished games are no garbage.
    with spare_workers():
        yield


def exit_untidily(rules: AnyRules) -> None:
    """Skip the last collection of garbage, unless a user's game may need it to close its files."""
    from referee.games.registry import is_built_in

    if is_built_in(rules):
        atexit.register(gc.freeze)
