"""Runs in a Python bot before its first line, and notes in a journal what the bot uses.

`hosting/program/journal.py` reads the journal, and explains its entries. Each is written before the
bot gets what it asked for, and so before any move can depend on that.

Functions are wrapped, since an audit hook would be called for every `id()`, which halves the speed
of `copy.deepcopy`. Only modules that Python has loaded already are imported here: others would cost
time, and would hide a bot's own modules of their names.
"""

# ruff: noqa: PTH100, PTH109, PTH118, PTH120, SIM102, SIM105
from __future__ import annotations

import _imp
import _io
import builtins
import io
import os
import stat
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import FrameType
    from typing import Any

_TAG, _, _JOURNAL = os.environ.get("REFEREE_JOURNAL", "").partition(":")
_STARTED = str(time.time_ns())
_REFEREE = os.path.realpath(f"{os.path.dirname(__file__)}/../../..")
_STANDARD_LIBRARY = os.path.dirname(os.__file__)
_SEARCH_PATH = [
    os.path.abspath(entry) for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep)[1:]
]
_SDK_FOLDERS = [entry for entry in sys.path if os.path.realpath(f"{entry}/referee") == _REFEREE]
_NOT_THE_BOTS = (
    *(f"{folder}/" for folder in (_REFEREE, _STANDARD_LIBRARY, "/dev", "/proc", "/sys")),
    *(f"{folder}/referee/" for folder in _SDK_FOLDERS),
    *(f"{top}/{part}/python" for top in (sys.prefix, sys.base_prefix) for part in ("bin", "lib")),
)
_THE_SYSTEMS = ("/etc/", "/usr/share/", f"{sys.base_prefix}/bin/")
"""The folders whose files count only if the bot's own code asks for them."""
_READ_THROUGH_PYTHON = {
    *("google", "grpc", "numpy", "scipy", "pandas", "sklearn", "torch", "nvidia", "jaxlib"),
    *("numba", "llvmlite", "pydantic_core", "yaml", "PIL", "pyspiel"),
}
"""Installed packages whose native code, and that of what they import, loads no unseen model."""
_GLOBBING = {("pathlib", "glob"), ("pathlib", "rglob")}
_MODULE_ENDINGS = ("", ".py", "/__init__.py", ".so", _imp.extension_suffixes()[0])

_open, _stat, _unlink = os.open, os.stat, os.unlink
_noted: set[tuple[str, str]] = set()
_being_copied: list[str] = []
"""The variables that an iteration over the environment has yet to read, the next one last."""


def _note(kind: str, name: str = "", stamp: str = "") -> None:
    if (kind, name) in _noted:
        return
    try:
        # It is opened each time, as the bot may close descriptors that it does not know.
        journal = _open(_JOURNAL, os.O_WRONLY | os.O_APPEND)
    except FileNotFoundError:
        return  # The run is over.
    try:
        os.write(journal, os.fsencode(f"{_TAG} {kind} {stamp or '-'} {name}\0"))
    finally:
        os.close(journal)
    _noted.add((kind, name))


def _note_path(kind: str, path: str | None) -> None:
    if path and (kind, path) not in _noted and not _is_installed(path):
        if not path.startswith(_THE_SYSTEMS) or _bot_is_calling():
            _note(kind, path, _stamp(path))


def _stamp(path: str) -> str:
    try:
        status = _stat(path)
    except OSError:
        return "absent"
    if stat.S_ISREG(status.st_mode):
        return f"{status.st_ino},{status.st_size},{status.st_ctime_ns}"
    return "folder" if stat.S_ISDIR(status.st_mode) else "other"


def _absolute(path: Any, dir_fd: int | None = None) -> str | None:
    if isinstance(path, int) or dir_fd is not None:
        return None
    name = os.fsdecode(path)
    if "\0" in name:
        return None
    return name if name.startswith("/") else f"{os.getcwd()}/{name}"


def _is_installed(path: str) -> bool:
    if path.startswith(_NOT_THE_BOTS):
        return not path.startswith("/dev/shm/")
    return "/site-packages" in path or "/dist-packages" in path


def _callers() -> Iterator[FrameType]:
    """Yield the frames that led here, up to the first one outside the standard library."""
    frame: FrameType | None = sys._getframe()
    while frame:
        file = frame.f_code.co_filename
        if file != __file__:
            yield frame
            if not file.startswith((_STANDARD_LIBRARY, "<frozen ")) or "-packages/" in file:
                return
        frame = frame.f_back


def _calls() -> list[tuple[str, str]]:
    return [(frame.f_globals.get("__name__", ""), frame.f_code.co_name) for frame in _callers()]


def _is_own(frame: FrameType) -> bool:
    file = frame.f_code.co_filename
    return not file.startswith("<frozen ") and not _is_installed(file)


def _bot_is_calling() -> bool:
    return any(
        _is_own(frame) or frame.f_code.co_name == "_run_module_as_main" for frame in _callers()
    )


def _bot_is_importing() -> bool:
    callers = (f for f in _callers() if "importlib" not in f.f_globals.get("__name__", ""))
    return (importer := next(callers, None)) is not None and _is_own(importer)


def _is_searching() -> bool:
    """Return whether this call is a step of a glob, or of a search for installed packages."""
    searchers = ("glob", "importlib.metadata", "importlib_metadata", "pkg_resources")
    return any(call[0] in searchers or call in _GLOBBING for call in _calls())


def _on_open(file: Any, mode: str = "r", *_: object, opener: object = None, **__: object) -> None:
    if opener:
        return  # It calls os.open, perhaps with another name.
    if "w" in mode or "x" in mode or ("a" in mode and "+" not in mode):
        _note_path("write", _absolute(file))
    elif "+" in mode:
        _note_update(_absolute(file))
    else:
        _note_read(_absolute(file))


def _on_os_open(path: Any, flags: int, mode: int = 0, *, dir_fd: int | None = None) -> None:
    if flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
        _note_path("write", _absolute(path, dir_fd))
    elif flags & os.O_RDWR:
        _note_update(_absolute(path, dir_fd))
    else:
        _note_read(_absolute(path, dir_fd))


def _note_update(path: str | None) -> None:
    if path:
        _note_path("write" if _stamp(path) == "absent" else "update", path)
        _note_path("file", path)


def _note_read(path: str | None) -> None:
    if not path or ("file", path) in _noted or _is_installed(path):
        return
    folder, name = os.path.split(path)
    if folder.endswith("/__pycache__"):
        cached, path = path, f"{os.path.dirname(folder)}/{name.partition('.')[0]}.py"
        _note_module(path)
        # Python itself misses an edit that keeps the size of a source and the second of its date.
        if _stat(path).st_ctime_ns > _stat(cached).st_mtime_ns:
            _unlink(cached)
    elif name.endswith(".py"):
        _note_module(path)
    elif _stamp(path) != "folder":
        if any(module == "dbm" for module, _ in _calls()):  # Native code writes its files.
            _note_path("update", path)
        _note_path("file", path)


def _note_module(path: str) -> None:
    _note_path("file", path)
    if any(path.startswith(f"{folder}/") for folder in _SEARCH_PATH):
        _note("variable", "PYTHONPATH")


def _on_look(path: Any, *_: object, dir_fd: int | None = None, **__: object) -> None:
    """Note a file that the bot looks at as read, since native code may open it next."""
    name = _absolute(path, dir_fd)
    if name and ("file", name) not in _noted and not _is_installed(name):
        if _stamp(name) != "folder" and not _is_searching():
            _note_path("file", name)


def _on_stat(path: Any, *, dir_fd: int | None = None, **_: object) -> None:
    _on_look(path, dir_fd=dir_fd)
    for frame in _callers():
        if _is_own(frame):  # It gets the date itself, perhaps to choose the newest checkpoint.
            _note_path("date", _absolute(path, dir_fd))
        elif frame.f_code.co_name not in ("getmtime", "getctime", "stat", "lstat"):
            return


def _on_list(path: Any = None) -> None:
    if (folder := _absolute("." if path is None else path)) and not _is_searching():
        _note_pattern(folder, "*")


def _on_glob(pathname: Any, *, root_dir: Any = None, **_: object) -> None:
    _note_pattern(_absolute(root_dir or "."), os.fsdecode(pathname))


def _note_pattern(folder: str | None, pattern: str) -> None:
    if not folder:
        return
    escaped = "".join(f"[{letter}]" if letter in "*?[" else letter for letter in folder)
    whole = os.path.join(escaped, pattern)
    if ("listing", whole) not in _noted and not _is_installed(whole):
        try:
            date = _stat(whole.partition("*")[0].rpartition("/")[0]).st_ctime_ns
        except OSError:
            date = 0
        _note("listing", whole, str(date))


def _on_change(*paths: Any, **options: Any) -> None:
    if all(value is None for key, value in options.items() if key.endswith("dir_fd")):
        for path in paths:
            _note_path("write", _absolute(path))


def _on_mkdir(path: Any, mode: int = 0, *, dir_fd: int | None = None) -> None:
    if (name := _absolute(path, dir_fd)) and _stamp(name) == "absent":
        _note_path("scratch" if ("tempfile", "mkdtemp") in _calls() else "write", name)


def _on_native_code(path: str | None) -> None:
    if not path or path.startswith(f"{_STANDARD_LIBRARY}/lib-dynload/"):
        return
    if "/" in path and not _is_installed(own := _absolute(path) or ""):
        _note_module(own)
        _note("program", stamp=_STARTED)
    elif _package_of(path) not in _READ_THROUGH_PYTHON:
        frame: FrameType | None = sys._getframe()
        while frame and _package_of(frame.f_code.co_filename) not in _READ_THROUGH_PYTHON:
            frame = frame.f_back
        if not frame and ("-packages/" in path or _bot_is_calling()):
            _note("library", stamp=_STARTED)


def _package_of(path: str) -> str:
    return path.rpartition("-packages/")[2].split("/")[0].split(".")[0]


def _on_program(args: Any, *_: object, cwd: Any = None, env: Any = None, **__: object) -> None:
    """Note that the bot runs a program, unless that is a Python which keeps the journal itself."""
    words = os.fsdecode(args).split() if isinstance(args, str | bytes | os.PathLike) else args
    if not isinstance(words, list | tuple):
        words = [""]  # An iterator, which must be left for the call itself.
    first, *rest = map(os.fsdecode, words)
    inherits = env is None or env.get("PYTHONPATH") == os.environ.get("PYTHONPATH")
    if first == sys.executable and inherits and not {"-I", "-E", "-S"}.intersection(rest):
        return
    if any(module in ("platform", "ctypes.util", "uuid") for module, _ in _calls()):
        return  # They ask the system about itself.
    for word in [first] * ("/" in first) + rest:
        path = _absolute(os.path.join(os.fsdecode(cwd or ""), word))
        if path and _stamp(path) not in ("absent", "folder"):
            _note_path("update", path)
            _note_path("file", path)
    if _bot_is_calling():
        _note("program", stamp=_STARTED)


def _on_database(database: Any, *_: object, **__: object) -> None:
    name = os.fsdecode(database).removeprefix("file:").partition("?")[0]
    if name not in ("", ":memory:"):
        _note_update(_absolute(name))


def _on_variable(environment: object, key: Any) -> None:
    name = os.fsdecode(key)
    if _being_copied and _being_copied.pop() == name:
        return
    _being_copied.clear()
    if ("variable", name) in _noted or name.startswith("REFEREE_"):
        return
    for frame in _callers():
        plumbing = frame.f_globals.get("__name__") in ("os", "collections.abc", "_collections_abc")
        if not plumbing and frame.f_code.co_name != "expandvars":
            if _is_own(frame):
                _note("variable", name)
            return


def _on_iteration(environment: Any) -> None:
    _being_copied[:] = map(os.fsdecode, reversed(environment._data))


class _Wrapper:
    """A wrapper of a function, which shows its arguments to `before` at each call."""

    def __init__(self, function: Any, before: Callable[..., object]) -> None:
        self.__wrapped__, self._before = function, before
        for name in ("__module__", "__name__", "__qualname__", "__doc__"):
            setattr(self, name, getattr(function, name, None))

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        try:
            self._before(*arguments, **options)
        except (OSError, TypeError, ValueError):
            pass  # The function has its own words for bad arguments.
        try:
            return self.__wrapped__(*arguments, **options)
        except BaseException as error:
            error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
            raise

    def __get__(self, instance: object, owner: object = None) -> Any:
        if instance is None or not hasattr(self.__wrapped__, "__get__"):
            return self
        return type(self.__call__)(self, instance)  # type: ignore[misc]

    def __eq__(self, other: object) -> bool:
        """Return true for the function too, which sets such as `os.supports_dir_fd` hold."""
        return other is self or other is self.__wrapped__

    def __hash__(self) -> int:
        return hash(self.__wrapped__)

    def __reduce__(self) -> str:
        return str(self.__wrapped__.__qualname__)


def _wrap(owner: Any, names: str, before: Callable[..., object]) -> None:
    for name in names.split():
        wrapper = _Wrapper(getattr(owner, name), before)
        setattr(owner, name, wrapper)
        if owner is os:
            wrapper.__module__ = "os"  # Where pickle finds it.


class _LikeFileIO(type):
    def __instancecheck__(cls, instance: object) -> bool:
        return type.__instancecheck__(_io.FileIO if cls is FileIO else cls, instance)


class FileIO(_io.FileIO, metaclass=_LikeFileIO):  # type: ignore[metaclass]
    def __init__(self, *arguments: Any, **options: Any) -> None:
        _Wrapper(super().__init__, _on_open)(*arguments, **options)


def _wrap_pathlib(module: Any) -> None:
    _wrap(module.Path, "glob", lambda at, pattern, **_: _note_pattern(_absolute(at), str(pattern)))
    _wrap(module.Path, "rglob", lambda at, name, **_: _note_pattern(_absolute(at), f"**/{name}"))


_WRAPPED_ON_IMPORT: dict[str, Callable[[Any], None]] = {
    "ctypes": lambda m: _wrap(m.CDLL, "__init__", lambda _, name, *a, **k: _on_library(name)),
    "glob": lambda m: _wrap(m, "iglob", _on_glob),
    "pathlib": _wrap_pathlib,
    "sqlite3.dbapi2": lambda m: _wrap(m, "connect", _on_database),
    "subprocess": lambda m: _wrap(m.Popen, "__init__", lambda _, *a, **k: _on_program(*a, **k)),
}


def _on_library(name: Any) -> None:
    _on_native_code(name and os.fsdecode(name))


class _FirstFinder:
    """A finder that notes where the bot's imports are looked for, as a file there would count."""

    @staticmethod
    def find_spec(name: str, path: Any = None, target: object = None) -> Any:
        is_standard = name.partition(".")[0] in sys.stdlib_module_names
        if _bot_is_importing() if is_standard else _bot_is_calling():
            for folder in sys.path if path is None else path:
                if isinstance(folder, str) and folder not in _SDK_FOLDERS:
                    _note_search(os.path.join(folder, name.rpartition(".")[2]))
        if name not in _WRAPPED_ON_IMPORT:
            return None
        spec = sys.modules["_frozen_importlib_external"].PathFinder.find_spec(name, path)
        if spec and (spec.origin or "").startswith(_STANDARD_LIBRARY):
            execute = spec.loader.exec_module
            spec.loader.exec_module = lambda m: execute(m) or _WRAPPED_ON_IMPORT[name](m)
        return spec


def _note_search(stem: str) -> None:
    if (path := _absolute(stem)) and not _is_installed(f"{path}/"):
        for ending in _MODULE_ENDINGS:
            if _stamp(path + ending) == "absent":
                _note("module", path + ending, "absent")


class _LastFinder:
    """A finder that notes each failed import, which might succeed with another PYTHONPATH."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if path is None and _bot_is_importing():
            _note("variable", "PYTHONPATH")


def observe() -> None:
    _note_read(_absolute(sys.argv[0]) if _stamp(sys.argv[0]) != "absent" else None)
    _wrap(_io, "open", _on_open)
    builtins.open = io.open = _io.open
    io.FileIO = FileIO  # type: ignore[misc]
    _wrap(os, "open", _on_os_open)
    _wrap(os, "stat lstat", _on_stat)
    _wrap(os, "access", _on_look)
    _wrap(os, "readlink", lambda path, dir_fd=None: _note_path("link", _absolute(path, dir_fd)))
    _wrap(os, "listdir scandir", _on_list)
    _wrap(os, "remove unlink rmdir rename replace", _on_change)
    _wrap(os, "link symlink", lambda source, target, **options: _on_change(target, **options))
    _wrap(os, "mkdir", _on_mkdir)
    _wrap(os, "system", _on_program)
    _wrap(os, "execv execve posix_spawn posix_spawnp", lambda _, words, *a, **k: _on_program(words))
    _wrap(os._Environ, "__getitem__", _on_variable)
    _wrap(os._Environ, "__iter__", _on_iteration)
    _wrap(_imp, "create_dynamic", lambda spec, *_: _on_native_code(spec.origin))
    for name in _WRAPPED_ON_IMPORT.keys() & sys.modules.keys():
        _WRAPPED_ON_IMPORT[name](sys.modules[name])
    sys.meta_path[:] = [_FirstFinder, *sys.meta_path, _LastFinder]
