"""Paths as people type them, and writing a file whole or not at all."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from referee.errors import InputError, RefereeError


def at_home(path: str | os.PathLike[str]) -> Path:
    """`path` with a leading ~ expanded. Unlike pathlib, it leaves an unknown ~name as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


@contextlib.contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path to write to. It takes the place of `target` only if the block ends well."""
    target = at_home(target)
    if target.is_dir() or not target.parent.is_dir():
        cause = "it is a folder" if target.is_dir() else f"there is no folder {target.parent}"
        raise InputError(f"cannot write {target}: {cause}")
    if target.exists() and not target.is_file():
        yield target  # A pipe or a device, such as /dev/stdout.
        return
    real = target.resolve()
    draft = real.with_name(f".{real.name}.{os.getpid()}.part")
    try:
        yield draft
        draft.replace(real)
    except OSError as error:
        raise RefereeError(f"cannot write {target}: {error.strerror or error}") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
