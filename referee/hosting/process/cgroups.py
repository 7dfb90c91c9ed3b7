"""The limits on processor time and memory that Linux control groups put on this process.

A limit binds a group and all below it, so each group from the process's own upwards is read. A
machine may mix versions 1 and 2, whose files have different names. Other systems have no groups.
"""

from __future__ import annotations

import functools
import math
import os
import re
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import psutil


class _MemoryFiles(NamedTuple):
    limits: tuple[str, ...]
    usage: str
    cache: tuple[str, ...]
    """The keys of memory.stat that count droppable cache. `file` and `cache` include tmpfs."""


_MEMORY_FILES = (
    _MemoryFiles(
        ("memory.limit_in_bytes",),
        "memory.usage_in_bytes",
        ("total_active_file", "total_inactive_file"),
    ),
    # Above memory.high nothing is killed, but the group is slowed so much that bots would time out.
    _MemoryFiles(("memory.max", "memory.high"), "memory.current", ("active_file", "inactive_file")),
)


def cpu_quota(root: Path = Path("/")) -> float:
    """Return how many cores' worth of time this process may use, or infinity with no limit."""
    tightest = math.inf
    for group in _groups("cpu", root):
        words = _read(group / "cpu.max").split() or [
            _read(group / name) for name in ("cpu.cfs_quota_us", "cpu.cfs_period_us")
        ]
        if all(map(str.isdecimal, words)):  # No quota is written as "max" or -1.
            quota, period = map(int, words)
            tightest = min(tightest, quota / period)
    return tightest


def memory(root: Path = Path("/")) -> tuple[int, int]:
    """Return the bytes that this process could still get, and the most that it could have."""
    machine = psutil.virtual_memory()
    available, total = machine.available, machine.total
    for group in _groups("memory", root):
        for files in _MEMORY_FILES:
            written = (_read(group / name) for name in files.limits)
            limit = min(map(int, filter(str.isdecimal, written)), default=machine.total)
            if limit < machine.total:
                available = min(available, limit - _held(group, files))
                total = min(total, limit)
    return max(0, available), total


def _held(group: Path, files: _MemoryFiles) -> int:
    """Return the memory in use, less the page cache that the kernel gives up on demand."""
    counters = dict(re.findall(r"(\w+) (\d+)", _read(group / "memory.stat")))
    cache = sum(int(counters.get(key, 0)) for key in files.cache)
    return max(0, int(_read(group / files.usage) or 0) - cache)


@functools.cache  # Limits may change during a run, but a process stays where it was started.
def _groups(controller: str, root: Path) -> tuple[Path, ...]:
    """Return the mounted folders of this process's group and of those above it."""
    memberships = re.findall(r"^\d+:([^:\n]*):(.*)$", _read(root / "proc/self/cgroup"), re.M)
    paths = {name: PurePosixPath(path) for names, path in memberships for name in names.split(",")}
    # Version 2 lists no controllers, and has those that no hierarchy of version 1 has taken.
    version_1 = controller in paths
    if not (own := paths.get(controller if version_1 else "")):
        return ()
    mounts = _mounts(controller if version_1 else None, root)
    folders: list[Path] = []
    for top, folder in mounts:
        if own.is_relative_to(top) and ".." not in (below := own.relative_to(top)).parts:
            folders += [folder / each for each in (below, *below.parents)]
    # A container may know its group by a name that no mount shows. Then the mount is all it has.
    return tuple(dict.fromkeys(folders or [folder for _, folder in mounts]))


def _mounts(controller: str | None, root: Path) -> list[tuple[str, Path]]:
    """Return the top group and the folder of each mount of a version 1 controller or version 2."""
    mounts = []
    pattern = r"^\S+ \S+ \S+ (\S+) (\S+) .* - (cgroup2?) \S* (\S+)$"
    for top, at, kind, options in re.findall(pattern, _read(root / "proc/self/mountinfo"), re.M):
        if controller in options.split(",") if controller else kind == "cgroup2":
            mounts.append((_unescape(top), root / _unescape(at).lstrip("/")))
    return mounts


def _unescape(path: str) -> str:
    return re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), path)


def _read(file: Path) -> str:
    try:
        return os.fsdecode(file.read_bytes()).strip()
    except OSError:
        return ""
