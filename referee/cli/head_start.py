"""Getting a command that plays under way, before even its options have been read."""

from __future__ import annotations

import contextlib
import gc
from collections.abc import Iterator, Sequence

_PLAYING = ("duel", "tournament")
_WITHOUT_WORKERS = frozenset({"-h", "--help", "--dry-run", "--scheduler"})


@contextlib.contextmanager
def head_start(arguments: Sequence[str]) -> Iterator[None]:
    """Workers then load their modules while the command loads its own. A wrong guess is cheap."""
    options = {word.partition("=")[0] for word in arguments}
    if not arguments or arguments[0] not in _PLAYING or options & _WITHOUT_WORKERS:
        yield
        return
    from referee.workers.launch import spare_workers

    gc.set_threshold(50_000)  # Modules and finished games are no garbage.
    with spare_workers():
        yield
