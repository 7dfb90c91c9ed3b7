"""Copying what a stranger handed in (a .py file, a folder or a .zip) into a folder of its own."""

from __future__ import annotations

import codecs
import contextlib
import functools
import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

from referee.hosting.program.manifest import MANIFEST
from referee.submissions.inspection import (
    DEEPEST,
    Allowance,
    Refusal,
    inspect,
    require_plain,
)

SCRIPT = "bot.py"

# What people's tools leave in a folder. A virtual environment is as useless on another machine.
_LITTER = re.compile(r"__MACOSX|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|__pycache__|\.git|\.hg")
_MARK_OF_AN_ENVIRONMENT = "pyvenv.cfg"
_CHUNK_BYTES = 2**20
_LONGEST_LINK = 1024
_LARGEST_INDEX = 16 * 2**20
# Python would unpack the other methods, but with no bound on the memory that it takes.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ENCRYPTED, _UTF_8 = 0x1, 0x800
_PROGRAM_MARKS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")  # Linux's and macOS's


class _Member(NamedTuple):
    """A file, folder or link that is to be copied. Reading a link gives its target."""

    parts: tuple[str, ...]
    mode: int
    open: Callable[[], IO[bytes]]


def unpack(source: Path, folder: Path) -> Path:
    """Copy a submission into the new `folder`, and return the folder in it that holds the bot.

    Raises Refusal, and then leaves it to the caller to remove what had been copied.
    """
    try:
        with _members_of(source) as members:
            _copy(members, folder)
        home = _without_enclosing_folders(folder)
        inspect(home)
        _name_lone_script(home)
    except OSError as error:
        name = f' "{Path(os.fsdecode(error.filename)).name}"' if error.filename else ""
        raise Refusal(f"cannot copy{name}: {error.strerror or error}") from None
    return home


@contextlib.contextmanager
def _members_of(source: Path) -> Iterator[Iterator[_Member]]:
    mode, suffix = source.lstat().st_mode, source.suffix.lower()
    if stat.S_ISLNK(mode):
        raise Refusal("it is a link. If you trust where it leads, name that instead.")
    if stat.S_ISDIR(mode):
        yield _folder_members(source, ())
    elif stat.S_ISREG(mode) and suffix == ".py":
        yield iter([_Member((SCRIPT,), mode, functools.partial(io.FileIO, source))])
    elif stat.S_ISREG(mode) and suffix == ".zip":
        try:
            with _ShortReads(io.FileIO(source)) as file, zipfile.ZipFile(file) as archive:
                yield _zip_members(archive)
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
            raise Refusal(f"it cannot be read as a zip ({error}). Zip it again.") from None
    else:
        raise Refusal("it is not a .py file, a folder or a .zip")


def _folder_members(folder: Path, above: tuple[str, ...]) -> Iterator[_Member]:
    for path in sorted(folder.iterdir()):
        parts, mode = (*above, path.name), path.lstat().st_mode
        if _LITTER.fullmatch(path.name):
            continue
        if stat.S_ISLNK(mode):
            yield _Member(parts, mode, functools.partial(io.BytesIO, bytes(path.readlink())))
        elif not stat.S_ISDIR(mode):
            yield _Member(parts, mode, functools.partial(io.FileIO, path))
        elif not (path / _MARK_OF_AN_ENVIRONMENT).exists():
            yield _Member(parts, mode, io.BytesIO)
            yield from _folder_members(path, parts)


class _ShortReads(io.BufferedReader):
    """`zipfile` reads an archive's index in one piece, and makes an object of every entry."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _LARGEST_INDEX:
            raise Refusal(f"its list of files is over the limit of {_LARGEST_INDEX >> 20} MB")
        return super().read(size)


def _zip_members(archive: zipfile.ZipFile) -> Iterator[_Member]:
    entries = [(_parts_of(entry), entry) for entry in archive.infolist()]
    environments = {
        parts[:-1] for parts, _ in entries if parts[1:][-1:] == (_MARK_OF_AN_ENVIRONMENT,)
    }
    for parts, entry in entries:
        in_environment = any(parts[: depth + 1] in environments for depth in range(DEEPEST))
        if not parts or in_environment or any(map(_LITTER.fullmatch, parts)):
            continue
        if entry.flag_bits & _ENCRYPTED:
            raise Refusal("it is encrypted. Zip it again without a password.")
        if entry.compress_type not in _METHODS:
            raise Refusal("it is compressed by an unusual method. Zip it again with Deflate.")
        mode = entry.external_attr >> 16
        if entry.filename.endswith(("/", "\\")):
            mode = stat.S_IFDIR
        elif not stat.S_IFMT(mode):
            mode |= stat.S_IFREG  # As Windows writes them.
        yield _Member(parts, mode, functools.partial(archive.open, entry))


def _parts_of(entry: zipfile.ZipInfo) -> tuple[str, ...]:
    name = entry.filename
    if not entry.flag_bits & _UTF_8:
        with contextlib.suppress(UnicodeError):  # Many tools write UTF-8 without saying so.
            name = name.encode("cp437").decode("utf-8")
    name = unicodedata.normalize("NFC", name).replace("\\", "/")
    parts = tuple(part for part in name.split("/") if part not in ("", "."))
    if ".." in parts or (parts and re.match("/|[A-Za-z]:/", name)):
        raise Refusal(f'the path "{name[:200]}" leaves its folder')
    return parts


def _copy(members: Iterator[_Member], folder: Path) -> None:
    folder.mkdir()
    allowance = Allowance()
    links = []
    for member in members:
        require_plain(member.parts, member.mode)
        allowance.add_path(member.parts)
        path = folder.joinpath(*member.parts)
        try:
            if stat.S_ISDIR(member.mode):
                path.mkdir(parents=True, exist_ok=True)
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            with member.open() as source, path.open("xb") as target:
                if stat.S_ISLNK(member.mode):
                    links.append((path, source.read(_LONGEST_LINK)))
                    continue
                # What an archive says of its sizes may be a lie, so the bytes are counted.
                while chunk := source.read(_CHUNK_BYTES):
                    allowance.add_bytes(len(chunk))
                    target.write(chunk)
        except (FileExistsError, NotADirectoryError):
            raise Refusal(f'"{"/".join(member.parts)}" clashes with another of its paths') from None
        if _mend_if_script(path) or member.mode & stat.S_IXUSR:
            path.chmod(0o755)
    # Until now an empty file has held each link's place, so nothing was written through one.
    for path, destination in links:
        path.unlink()
        path.symlink_to(os.fsdecode(destination.replace(b"\0", b"") or b"."))


def _mend_if_script(file: Path) -> bool:
    """Undo what Windows does to a script. Returns whether the file is one, or another program."""
    with file.open("rb") as stream:
        start = stream.read(8).removeprefix(codecs.BOM_UTF8)
    is_script = start.startswith(b"#!") or file.suffix == ".sh"
    if is_script or file.name.lower() == "makefile":
        text = file.read_bytes()
        if b"\0" not in text:  # Some scripts carry a binary, in which every byte matters.
            file.write_bytes(text.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n"))
    return is_script or start.startswith(_PROGRAM_MARKS)


def _without_enclosing_folders(folder: Path) -> Path:
    """Go down while there is one way to go. Only hidden files may be left behind."""
    while not any(os.path.lexists(folder / name) for name in (MANIFEST, SCRIPT)):
        visible = [path for path in folder.iterdir() if not path.name.startswith(".")]
        if len(visible) != 1 or not stat.S_ISDIR(visible[0].lstat().st_mode):
            break
        folder = visible[0]
    return folder


def _name_lone_script(folder: Path) -> None:
    """Make the one Python file of a folder its bot, as it would be if handed in alone."""
    if any(os.path.lexists(folder / name) for name in (MANIFEST, SCRIPT)):
        return
    scripts = [path for path in folder.glob("*.py") if path.is_file()]
    if len(scripts) != 1:
        raise Refusal(f"it has no {MANIFEST}, {SCRIPT} or single other .py file at its top")
    scripts[0].rename(folder / SCRIPT)
