"""Where a game's code is, loading it, and telling whether it has changed."""

from __future__ import annotations

import functools
import hashlib
import importlib
import inspect
import linecache
import os
import re
import sys
import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from referee.games.options import letters, suggest
from referee.games.outside.interface import Game

ENTRY_POINTS = "referee.games"
OPENSPIEL = "openspiel:"
_FILE = re.compile(r"(?P<path>.*\.py)(:(?P<attribute>\w+))?", re.IGNORECASE | re.DOTALL)
_OWN_CODE = "__referee_code__"


@dataclass(frozen=True)
class GameSource:
    reference: str
    """The game's name, module or absolute path, which means the same in any folder."""
    code: bytes | None = None
    """The contents of the game's file, if it is one. They are sent to the workers."""


def names_code(reference: str) -> bool:
    """Return whether a reference is a path or a module, which only a user may have imported."""
    is_module = ":" in reference and not reference.lower().startswith(OPENSPIEL)
    return is_module or "/" in reference or bool(_FILE.fullmatch(reference))


def source_named(reference: str, folder: Path | str) -> GameSource:
    """Return the source of a game, with a path relative to `folder`. Raises ValueError."""
    file = _FILE.fullmatch(reference)
    if not file:
        if "/" in reference:
            raise ValueError(f'"{reference}" is no game. Name its .py file.')
        return GameSource(reference)
    path = Path(os.path.abspath(Path(folder, os.path.expanduser(file["path"]))))  # noqa: PTH100, PTH111
    try:
        code = path.read_bytes()
    except OSError as error:
        raise ValueError(f'the game "{file["path"]}" cannot be read: {error.strerror}.') from None
    return GameSource(f"{path}:{file['attribute']}" if file["attribute"] else str(path), code)


@functools.cache
def load(source: GameSource) -> type:
    """Import a game and return its class. Raises ValueError if it cannot be loaded."""
    reference = source.reference
    if reference.lower().startswith(OPENSPIEL):
        from referee.games.outside.openspiel import game_named

        return game_named(reference[len(OPENSPIEL) :])
    if source.code is None:
        name, _, attribute = (reference if ":" in reference else _installed(reference)).partition(
            ":"
        )
    else:
        file = _FILE.fullmatch(reference)
        assert file
        name, attribute = file["path"], file["attribute"]
    try:
        module = importlib.import_module(name) if source.code is None else _run(name, source.code)
    except (Exception, SystemExit) as error:
        if source.code and isinstance(error, ModuleNotFoundError):
            error.add_note("A game in a file cannot import files beside it. Make them a package.")
        raise ValueError(
            f'the game "{reference}" cannot be loaded:\n{own_traceback(error)}'
        ) from None
    return _game_in(module, attribute, reference)


def installed_names() -> list[str]:
    return list(_entry_points())


def name_of(game: type[Game]) -> str:
    return game.name or re.sub(r"(?<=[a-z0-9])(?=[A-Z])|_", "-", game.__name__).lower()


def file_stem(reference: str) -> str:
    file = _FILE.fullmatch(reference)
    return Path(file["path"]).stem if file else ""


def games_in_this_process(above: type[Game] = Game) -> Iterator[type[Game]]:
    """Yield the games that have been imported or loaded, the latest first."""
    for game in reversed(above.__subclasses__()):
        yield from games_in_this_process(game)
        yield game


@functools.cache
def version_of(game: type[Game]) -> str:
    """Return a game's `version`, or else a hash of its file or of its package's Python files."""
    if game.version:
        return str(game.version)
    digest = hashlib.sha256()
    bases = (base for base in game.__mro__ if issubclass(base, Game) and base is not Game)
    for name in dict.fromkeys(base.__module__ for base in bases):
        for code in _code_of(sys.modules.get(name)):
            digest.update(hashlib.sha256(code.replace(b"\r\n", b"\n")).digest())
    return digest.hexdigest()[:16]


def own_traceback(error: BaseException) -> str:
    """Return an error's traceback, without the frames that come before the game's own code."""
    frames = error.__traceback__
    while frames and re.match(
        r"referee\.|importlib", frames.tb_frame.f_globals.get("__name__", "")
    ):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames)).rstrip()


def _code_of(module: ModuleType | None) -> list[bytes]:
    if hasattr(module, _OWN_CODE):
        return [getattr(module, _OWN_CODE)]
    if not module or not (name := getattr(module, "__file__", None)):
        return []
    files = Path(name).parent.rglob("*.py") if module.__package__ else [Path(name)]
    return [file.read_bytes() for file in sorted(files) if file.is_file()]


@functools.cache
def _entry_points() -> dict[str, str]:
    from importlib import metadata  # Not at the top, where every bot would pay for it.

    return {each.name: each.value for each in metadata.entry_points(group=ENTRY_POINTS)}


def _installed(name: str) -> str:
    for known, reference in _entry_points().items():
        if letters(known) == letters(name):
            return reference
    raise LookupError(name)


def _run(path: str, code: bytes) -> ModuleType:
    """Run a file as a module with a unique name, so that `random.py` replaces no other module."""
    module = ModuleType(f"referee_game_{hashlib.sha256(path.encode() + code).hexdigest()[:12]}")
    vars(module).update({"__file__": path, _OWN_CODE: code})
    sys.modules[module.__name__] = module
    # For tracebacks, since on another machine there is no such file.
    linecache.cache[path] = len(code), None, code.decode(errors="replace").splitlines(True), path
    exec(compile(code, path, "exec", dont_inherit=True), vars(module))
    return module


def _game_in(module: ModuleType, attribute: str | None, reference: str) -> type:
    games = {
        name: value
        for name, value in vars(module).items()
        if inspect.isclass(value)
        and issubclass(value, Game)
        and value.__module__ == module.__name__
    }
    if not attribute and not hasattr(module, "GAME"):
        if len(games) == 1:
            return next(iter(games.values()))
        cure = f"Add a line such as: GAME = {next(iter(games))}" if games else "It needs one."
        raise ValueError(f'"{reference}" has {len(games)} subclasses of referee.Game. {cure}')
    if not inspect.isclass(found := getattr(module, attribute or "GAME", None)):
        hint = f" {suggest(attribute, games)}" if attribute and games else ""
        raise ValueError(f'"{reference}" has no class {attribute or "GAME"}.{hint}')
    return found
