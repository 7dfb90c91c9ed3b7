"""What a submission's folder may hold, as it arrives and again after its build."""

from __future__ import annotations

import os
import stat
from pathlib import Path

from referee.hosting.program.manifest import MANIFEST

MOST_BYTES = 256 * 2**20
MOST_FILES = 20_000
"""Folders and links count as files for this limit."""
DEEPEST = 40
_LONGEST_CHAIN = 40


class Refusal(Exception):
    """Raised with the reason why a submission is not entered."""

    def __init__(self, reason: str, output: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        self.output = output
        """What the bot or its build printed."""


class Allowance:
    """A count of a submission's files and bytes, which refuses the first that is over a limit."""

    def __init__(self) -> None:
        self._paths: set[tuple[str, ...]] = set()
        self._bytes = 0

    def add_path(self, parts: tuple[str, ...]) -> None:
        if len(parts) > DEEPEST:
            raise Refusal(f"its folders are nested deeper than the limit of {DEEPEST}")
        self._paths.update(parts[: depth + 1] for depth in range(len(parts)))
        if len(self._paths) > MOST_FILES:
            raise Refusal(f"it has more than the limit of {MOST_FILES:,} files and folders")

    def add_bytes(self, count: int) -> None:
        self._bytes += count
        if self._bytes > MOST_BYTES:
            raise too_large()


def too_large() -> Refusal:
    return Refusal(f"its files are larger than the limit of {MOST_BYTES >> 20} MB in all")


def require_plain(parts: tuple[str, ...], mode: int) -> None:
    if stat.S_IFMT(mode) not in (stat.S_IFREG, stat.S_IFDIR, stat.S_IFLNK):
        raise Refusal(f'"{"/".join(parts)}" is a pipe, socket or device. Leave it out.')


def files_in(folder: Path) -> list[Path]:
    """Return the ordinary files in a folder at every depth, without following links."""
    paths = (Path(above, name) for above, _, names in os.walk(folder) for name in names)
    return sorted(path for path in paths if stat.S_ISREG(path.lstat().st_mode))


def inspect(folder: Path) -> None:
    """Refuse a folder that breaks a rule, and give every file in it ordinary permissions."""
    allowance = Allowance()
    unread: list[tuple[str, ...]] = [()]
    links = []
    while unread:
        above = unread.pop()
        folder.joinpath(*above).chmod(0o755)
        with os.scandir(folder.joinpath(*above)) as entries:
            for entry in entries:
                parts, status = (*above, entry.name), entry.stat(follow_symlinks=False)
                require_plain(parts, status.st_mode)
                allowance.add_path(parts)
                if stat.S_ISDIR(status.st_mode):
                    unread.append(parts)
                elif stat.S_ISLNK(status.st_mode):
                    links.append(parts)
                else:
                    allowance.add_bytes(status.st_size)
                    # Above all no set-user-ID bit, for the file belongs to the organiser.
                    Path(entry).chmod(0o755 if status.st_mode & stat.S_IXUSR else 0o644)
    if (MANIFEST,) in links:
        raise Refusal(f"its {MANIFEST} is a link. Hand in the file itself.")
    for parts in links:
        _require_inside(folder, parts)


def _require_inside(folder: Path, link: tuple[str, ...]) -> None:
    """Follow a link step by step. One that goes out and comes back would break when moved."""
    here, ahead, followed = list(link[:-1]), [link[-1]], 0
    while ahead:
        step = ahead.pop()
        if step.startswith("/") or (step == ".." and not here):
            raise Refusal(f'the link "{"/".join(link)}" leaves its folder. Submit a copy instead.')
        if step == "..":
            here.pop()
        elif (path := folder.joinpath(*here, step)).is_symlink():
            followed += 1
            if followed > _LONGEST_CHAIN:
                raise Refusal(f'the link "{"/".join(link)}" goes round in a circle')
            ahead += reversed(path.readlink().parts)
        else:
            here.append(step)
