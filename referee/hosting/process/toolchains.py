"""Compilers that lie outside the system's folders, where rustup and SDKMAN put them."""

from __future__ import annotations

import functools
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple


class Toolchain(NamedTuple):
    programs: Path
    """The folder to put on the PATH."""
    paths: tuple[Path, ...]
    """The paths to show in a sandbox. None is a folder that might hold other things too."""


def toolchains(building: bool) -> list[Toolchain]:
    """Return the toolchains on the organiser's PATH. Rust's is needed only for building."""
    return list(filter(None, [_java(), _rust() if building else None]))


@functools.cache
def _java() -> Toolchain | None:
    java = shutil.which("javac") or shutil.which("java")
    home = Path(java).resolve().parent.parent if java else None
    return Toolchain(home / "bin", (home,)) if home and (home / "lib/modules").is_file() else None


@functools.cache
def _rust() -> Toolchain | None:
    """Return Rust's real toolchain, since the `rustc` on the PATH may be only rustup's proxy."""
    try:
        answer = subprocess.run(
            ["rustc", "--print", "sysroot"],
            cwd="/",
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=60,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    home = Path(answer.stdout.strip())
    return Toolchain(home / "bin", (home / "bin", home / "lib")) if home.is_absolute() else None
