"""The built-in bots as functions in this process."""

from __future__ import annotations

import functools
import importlib
import sys
from collections.abc import Callable
from types import ModuleType

from referee.games.options import suggest
from referee.games.turn import AnyTurn

Player = Callable[[AnyTurn], object]


def player(bot: Player | str) -> Player:
    """Return the `choose` function of the built-in bot with this name, such as "greedy".

    A function is returned as it is. Raises ValueError if no bot has the name.
    """
    if not isinstance(bot, str):
        return bot
    _load(bot)
    return functools.partial(_choose_as, bot)


def _choose_as(name: str, turn: AnyTurn, **settings: object) -> object:
    """Call a built-in bot. Pickle can find this function, but not the bot's own."""
    return _load(name)(turn, **settings)


@functools.cache
def _load(name: str) -> Callable[..., object]:
    from referee import bundle  # Not at the top, where every bot would pay for pathlib.

    if name not in bundle.BUILTIN_BOTS:
        raise ValueError(f'no bot "{name}" is built in. {suggest(name, bundle.BUILTIN_BOTS)}')
    folder = bundle.BOTS / name
    # Its modules have the same names as other bots', and perhaps as the caller's own.
    own = {path.stem for path in folder.iterdir() if path.suffix == ".py" or path.is_dir()}
    set_aside = _take_out(own)
    sys.path.insert(0, str(folder))
    try:
        choose: Player = importlib.import_module("bot").choose
    finally:
        sys.path.remove(str(folder))
        _take_out(own)
        sys.modules.update(set_aside)
    return choose


def _take_out(names: set[str]) -> dict[str, ModuleType]:
    """Forget the imported modules and packages with these names, and return them."""
    imported = [module for module in sys.modules if module.partition(".")[0] in names]
    return {module: sys.modules.pop(module) for module in imported}
