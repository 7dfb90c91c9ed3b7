"""Listing what a folder, a zip or a tar holds, without trusting it."""

from __future__ import annotations

import bz2
import contextlib
import functools
import gzip
import io
import itertools
import lzma
import re
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from referee.contest.entries import inspection
from referee.contest.entries.inspection import DEEPEST, Refusal

# Canvas and browsers number a second upload before its last dot: bot.tar-1.gz.
ARCHIVE = re.compile(r"\.(zip|tgz|tar|tar(-\d+| ?\(\d+\))?\.(gz|bz2|xz))\Z", re.IGNORECASE)
UNREADABLE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    gzip.BadGzipFile,
    lzma.LZMAError,
    zlib.error,
    EOFError,
    ValueError,
    OverflowError,
    RecursionError,
    NotImplementedError,
)
"""What the standard library raises for a damaged archive."""

# What people's tools leave in a folder. A virtual environment is as useless on another machine.
_LITTER = re.compile(r"__MACOSX|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|__pycache__|\.git|\.hg")
_MARK_OF_AN_ENVIRONMENT = "pyvenv.cfg"
_LARGEST_INDEX = 16 * 2**20
_LARGEST_TAR_HEADER = 2**16
_MOST_TAR_ENTRIES = 100_000
# Python would unpack the other methods, but with no bound on the memory that it takes.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ENCRYPTED, _UTF_8 = 0x1, 0x800
_DECOMPRESSORS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.GzipFile,
    b"BZh": bz2.BZ2File,
    b"\xfd7zXZ": lzma.LZMAFile,
}


class Member(NamedTuple):
    """A file, folder or link that is to be copied. Reading a link gives its target."""

    parts: tuple[str, ...]
    mode: int
    open: Callable[[], IO[bytes]] = io.BytesIO
    problem: str = ""
    """Why it cannot be copied. In a download, that must cost only the submission that it is in."""


def folder_members(
    folder: Path, above: tuple[str, ...] = (), environments: bool = False
) -> Iterator[Member]:
    try:
        modes = {path: path.lstat().st_mode for path in sorted(folder.iterdir())}
    except OSError as error:
        yield Member(above, stat.S_IFDIR, problem=f'cannot copy "{folder.name}": {error.strerror}')
        return
    if above:
        if not environments and folder / _MARK_OF_AN_ENVIRONMENT in modes:
            return
        yield Member(above, stat.S_IFDIR)
    for path, mode in modes.items():
        parts = (*above, path.name)
        if _LITTER.fullmatch(path.name):
            continue
        if stat.S_ISLNK(mode):
            yield Member(parts, mode, functools.partial(io.BytesIO, bytes(path.readlink())))
        # A download's own folders lie above those that count, and copying refuses what is deeper.
        elif stat.S_ISDIR(mode) and len(parts) <= 2 * DEEPEST:
            yield from folder_members(path, parts, environments)
        else:
            yield Member(parts, mode, functools.partial(io.FileIO, path))


@contextlib.contextmanager
def archive_members(file: Path, name: str) -> Iterator[list[Member]]:
    """Yield the members of an archive called `name`. Damage found inside the block is refused."""
    is_zip = name.lower().endswith(".zip")
    try:
        with (_zip_members if is_zip else _tar_members)(file) as members:
            yield [m for m in members if m.parts and not any(map(_LITTER.fullmatch, m.parts))]
    except UNREADABLE as error:
        kind = "zip" if is_zip else "tar"
        raise Refusal(f"it cannot be read as a {kind} ({error}). Zip it again.") from None


def without_environments(members: Iterable[Member]) -> list[Member]:
    members = list(members)
    marked = {m.parts[:-1] for m in members if m.parts[1:][-1:] == (_MARK_OF_AN_ENVIRONMENT,)}
    return [
        member
        for member in members
        if not marked or not any(member.parts[: depth + 1] in marked for depth in range(DEEPEST))
    ]


def _member(name: str, mode: int, read: Callable[[], IO[bytes]], problem: str = "") -> Member:
    name = unicodedata.normalize("NFC", name).replace("\\", "/")
    parts = tuple(part for part in name.split("/") if part not in ("", "."))
    if ".." in parts or (parts and re.match("/|[A-Za-z]:/", name)):
        problem = f'the path "{name[:200]}" leaves its folder'
    return Member(parts, mode, read, problem)


class _ShortReads(io.BufferedReader):
    """A file that refuses long reads, since `zipfile` loads an archive's whole index at once."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _LARGEST_INDEX:
            raise Refusal(f"its list of files is over the limit of {_LARGEST_INDEX >> 20} MB")
        return super().read(size)


@contextlib.contextmanager
def _zip_members(file: Path) -> Iterator[list[Member]]:
    with _ShortReads(io.FileIO(file)) as stream, zipfile.ZipFile(stream) as archive:
        yield [_zip_member(archive, entry) for entry in archive.infolist()]


def _zip_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Member:
    name, mode, problem = entry.filename, entry.external_attr >> 16, ""
    if not entry.flag_bits & _UTF_8:
        with contextlib.suppress(UnicodeError):  # Many tools write UTF-8 without saying so.
            name = name.encode("cp437").decode("utf-8")
    if entry.flag_bits & _ENCRYPTED:
        problem = "it is encrypted. Zip it again without a password."
    elif entry.compress_type not in _METHODS:
        problem = "it is compressed by an unusual method. Zip it again with Deflate."
    if name.endswith(("/", "\\")):
        mode = stat.S_IFDIR
    elif not stat.S_IFMT(mode):
        mode |= stat.S_IFREG  # As Windows writes them.
    return _member(name, mode, functools.partial(archive.open, entry), problem)


class _ShortTar(io.BufferedReader):
    """A tar has no index. To list it is to decompress it all, and to read each header whole."""

    listed = False

    def read(self, size: int | None = -1, /) -> bytes:
        if not self.listed and not 0 <= (size or 0) <= _LARGEST_TAR_HEADER:
            raise tarfile.ReadError("a header is too long")
        self._require_within(self.tell())
        return super().read(size)

    def seek(self, position: int, whence: int = 0, /) -> int:
        self._require_within(position)
        return super().seek(position, whence)

    def _require_within(self, position: int) -> None:
        if position > inspection.MOST_BYTES:
            raise inspection.too_large()


@contextlib.contextmanager
def _tar_members(file: Path) -> Iterator[list[Member]]:
    with file.open("rb") as plain:
        start = plain.read(8)
    opener = next((o for mark, o in _DECOMPRESSORS.items() if start.startswith(mark)), io.FileIO)
    with _ShortTar(opener(file)) as stream, tarfile.TarFile(fileobj=stream) as archive:
        entries = list(itertools.islice(archive, _MOST_TAR_ENTRIES + 1))
        if len(entries) > _MOST_TAR_ENTRIES:
            raise Refusal(f"its list of files is over the limit of {_MOST_TAR_ENTRIES:,}")
        stream.listed = True
        yield [_tar_member(archive, entry) for entry in entries]


def _tar_member(archive: tarfile.TarFile, entry: tarfile.TarInfo) -> Member:
    def read() -> IO[bytes]:
        if entry.issym():
            return io.BytesIO(entry.linkname.encode(errors="surrogateescape"))
        with contextlib.suppress(KeyError):  # A hard link is read from its twin in the archive.
            if stream := archive.extractfile(entry):
                return stream
        raise Refusal(f'the link "{entry.name[:200]}" leaves its folder. Submit a copy instead.')

    if entry.isreg() or entry.islnk():
        kind = stat.S_IFREG
    else:
        kind = stat.S_IFDIR if entry.isdir() else stat.S_IFLNK if entry.issym() else stat.S_IFIFO
    return _member(entry.name, kind | entry.mode & 0o777, read)
