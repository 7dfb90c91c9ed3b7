"""Telling when two submissions are the same."""

from __future__ import annotations

import codecs
import hashlib
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from referee.contest.entries.inspection import files_in
from referee.contest.entries.wording import some_of

# Two copies of one bot differ in these: the report, and the name and author in bot.toml.
_NO_CODE = re.compile(
    r"\..*|readme.*|.*\.(pdf|docx?|odt|rtf|md|html?|png|jpe?g|ipynb)", re.IGNORECASE
)
_DOCUMENT = re.compile(r"readme(\.(md|txt|rst))?|.*\.(pdf|docx?|odt|rtf)|\.DS_Store", re.IGNORECASE)
_SIGNATURE = re.compile(rb"^[ \t]*(name|author)[ \t]*=.*\n?", re.MULTILINE)


def digest(folder: Path) -> str:
    """Return a digest of every name, byte and link in a folder."""
    total = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        total.update(bytes(path.relative_to(folder)) + b"\0")
        if path.is_symlink():
            total.update(bytes(path.readlink()) + b"\0")
        elif path.is_file():
            with path.open("rb") as stream:
                total.update(hashlib.file_digest(stream, "sha256").digest())
    return total.hexdigest()


def code_digest(folder: Path) -> str:
    """Return a digest of a bot's code and data that ignores file names and line endings."""
    digests = []
    for file in files_in(folder):
        if not _NO_CODE.fullmatch(file.name):
            data = plain(file.read_bytes())
            data = _SIGNATURE.sub(b"", data) if file.name == "bot.toml" else data
            digests.append(hashlib.sha256(data).digest())
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()


def player_digest(folder: Path) -> str:
    """Return a digest of all that can bear on how a bot plays, with the names of its files.

    It is stricter than `code_digest`, since a submission with a known digest is not kept.
    """
    total = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.is_symlink():
            data = b"link to " + bytes(path.readlink())
        elif path.is_file() and not _DOCUMENT.fullmatch(path.name):
            data = path.read_bytes()
            data = plain(data) if path.suffix == ".py" else data
            data = _SIGNATURE.sub(b"", data) if path.name == "bot.toml" else data
        else:
            continue
        total.update(bytes(path.relative_to(folder)) + b"\0" + hashlib.sha256(data).digest())
    return total.hexdigest()


def plain(code: bytes) -> bytes:
    """Return the code without what an editor may change merely by saving it."""
    return code.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").strip()


def sharing(name: str, digests: Mapping[str, str]) -> tuple[str, ...]:
    """Return the other names that have the same digest as `name`, if it has a digest."""
    own = digests[name]
    return tuple(sorted(n for n, other in digests.items() if own and other == own and n != name))


def identical_remark(names: Sequence[str]) -> list[str]:
    return [f"identical to {some_of(names)}"] if names else []
