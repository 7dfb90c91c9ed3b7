"""The built-in bots as functions in this process."""

from __future__ import annotations

import functools
import importlib
import sys
from collections.abc import Callable

from referee import bundle
from referee.games.options import suggest
from referee.games.turn import AnyTurn

Player = Callable[[AnyTurn], object]


def player(bot: Player | str) -> Player:
    """A `choose` function as it is, or that of the built-in bot with this name."""
    return _load(bot) if isinstance(bot, str) else bot


@functools.cache
def _load(name: str) -> Player:
    if name not in bundle.BUILTIN_BOTS:
        raise ValueError(f'no bot "{name}" is built in. {suggest(name, bundle.BUILTIN_BOTS)}')
    folder = bundle.BOTS / name
    # Its modules have the same names as other bots', and perhaps as the caller's own.
    own = [file.stem for file in folder.glob("*.py")]
    set_aside = {module: sys.modules.pop(module) for module in own if module in sys.modules}
    sys.path.insert(0, str(folder))
    try:
        choose: Player = importlib.import_module("bot").choose
    finally:
        sys.path.remove(str(folder))
        for module in own:
            sys.modules.pop(module, None)
        sys.modules.update(set_aside)
    return choose
