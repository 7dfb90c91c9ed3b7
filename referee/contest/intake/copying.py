"""Writing a stranger's files into a folder, and nowhere else."""

from __future__ import annotations

import codecs
import os
import stat
from collections.abc import Iterable
from pathlib import Path

from referee.contest.entries.inspection import Allowance, Refusal, require_plain
from referee.contest.intake.members import Member

_CHUNK_BYTES = 2**20
_LONGEST_LINK = 1024
_PROGRAM_MARKS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")  # Linux's and macOS's


def copy(
    members: Iterable[Member], folder: Path, allowance: Allowance, above: tuple[str, ...] = ()
) -> None:
    """Fill the new `folder`, which lies at `above` in its submission."""
    folder.mkdir()
    links = []
    for member in members:
        if member.problem:
            raise Refusal(member.problem)
        require_plain(member.parts, member.mode)
        allowance.add_path((*above, *member.parts))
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
