"""Takes the organiser's paths and commands out of what a bot said, so that it can be published."""

from __future__ import annotations

import re
from pathlib import Path

from referee.store.reader import Store

# Python quotes the paths in a traceback, so these may hold spaces.
_QUOTED_FOLDERS = re.compile(r"""(?<=["'])/[^"'\n]*/(?=[^"'/\n]*["'])""")
_START = r"(?:(?:file|unix)://|(?<![\w./<…]))"
_FOLDERS = re.compile(rf"""{_START}/(?:[^/\s"':]+/)+""")
_NUMBERS = re.compile(r"[\d/.,]+")
_BUILD_COMMAND = re.compile(r"(?<=could not be built: )`.*`", re.DOTALL)


class Redactor:
    """A filter that makes paths in a bot's folder relative, and cuts others to their last name."""

    def __init__(self, store: Store) -> None:
        self._own: dict[str, list[str]] = {}
        for bot in store.bots.values():
            self._own.setdefault(bot.name, []).append(bot.program.get("folder", ""))
        known = [store.folder.absolute(), Path(store.settings.file or "/").parent, Path.home()]
        self._known = [str(folder) for folder in known if folder.name]

    def __call__(self, bot: str, text: str) -> str:
        for folder in self._own.get(bot, []):
            if Path(folder).name:
                text = _within(folder).sub("", text)
        for folder in self._known:
            # Known folders go by name, because the pattern for the rest stops at a space.
            text = _within(folder).sub("/-/", text)
        text = _BUILD_COMMAND.sub("its build command", text)
        return _FOLDERS.sub(_cut, _QUOTED_FOLDERS.sub(_cut, text))


def _cut(folders: re.Match[str]) -> str:
    """Return "…/" in place of a path's folders, unless they are the numbers of a sum or a date."""
    return folders[0] if _NUMBERS.fullmatch(folders[0]) else "…/"


def _within(folder: str) -> re.Pattern[str]:
    return re.compile(rf"{_START}{re.escape(folder)}/")
