"""The files of a submission that could be its bot, and how likely each is."""

from __future__ import annotations

import codecs
import re
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

from referee.contest.entries.inspection import Refusal, files_in
from referee.contest.intake import notebooks
from referee.contest.intake.submission import PYTHON, stem
from referee.files import text_of
from referee.hosting.program.manifest import MANIFEST

_LARGEST_SOURCE = 32 * 2**20
_NOT_THE_AUTHORS = re.compile(r"\..*|node_modules|site-packages")
_STARTS = re.compile(
    r"\bsdk\.run(_batch)?\b|^from referee\.sdk import .*\brun(_batch)?\b|REFEREE_ADDRESS",
    re.MULTILINE,
)
_RESEMBLES = re.compile(r"^(from|import) referee\b|^def choose", re.MULTILINE)
_COMMENT = re.compile(r"#.*")
_USUAL_NAMES = ("bot", "main")


class Sign(IntEnum):
    """How strongly a file's text suggests that it is a bot."""

    NONE = 0
    RESEMBLES_A_BOT = 1
    STARTS_A_BOT = 2


@dataclass(frozen=True)
class Candidate:
    path: Path
    shown: str
    """Its path in the submission."""
    sign: Sign

    @property
    def rank(self) -> tuple[int, ...]:
        """Return a sort key that is higher the likelier this file is to be the bot."""
        name = stem(self.path.name).lower()
        return (
            self.sign,
            not name.startswith("test"),
            -len(self.path.parts),
            self.path.name == MANIFEST,
            name == "bot",
            name == "main",
            self.path.suffix.lower() == ".py",
        )

    @property
    def lateness(self) -> tuple[bool, list[str]]:
        """Return a sort key that is higher for a name with "final" or with a higher number."""
        words = re.split(r"([0-9]+)", stem(self.shown).lower())
        return "final" in self.shown.lower(), [w.zfill(20) if w.isdecimal() else w for w in words]


def authors_files(folder: Path) -> list[Path]:
    return [
        file
        for file in files_in(folder)
        if not any(map(_NOT_THE_AUTHORS.fullmatch, file.relative_to(folder).parts))
    ]


def candidates_in(folder: Path) -> list[Candidate]:
    """Return the files in a folder that could be its bot, the likeliest first."""
    found = [
        Candidate(file, str(file.relative_to(folder)), _sign_of(file))
        for file in authors_files(folder)
        if file.name == MANIFEST or PYTHON.search(file.name)
    ]
    return sorted(found, key=lambda each: (each.rank, each.lateness), reverse=True)


def python_in(file: Path) -> bytes:
    """Return the code of a script or a notebook, as the bytes of a file that Python can run."""
    if file.stat().st_size > _LARGEST_SOURCE:
        raise Refusal(f'"{file.name}" is over the limit of {_LARGEST_SOURCE >> 20} MB for code')
    data = file.read_bytes()
    if file.suffix.lower() != ".ipynb":
        # Python reads no UTF-16, which Notepad may have saved. All else is for Python to decode.
        is_utf_16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return text_of(data).encode(errors="replace") if is_utf_16 else data
    try:
        scripts = notebooks.scripts_in(data)
    except ValueError as error:
        cure = "Save it again, or submit a .py file."
        raise Refusal(f'"{file.name}" cannot be read as a notebook ({error}). {cure}') from None
    return max(reversed(scripts), key=_sign_in).encode(errors="replace")


def _sign_of(file: Path) -> Sign:
    if file.name == MANIFEST:
        return Sign.STARTS_A_BOT
    try:
        sign = _sign_in(python_in(file).decode(errors="replace"))
    except Refusal:
        sign = Sign.NONE
    return max(sign, Sign(stem(file.name).lower() in _USUAL_NAMES))


def _sign_in(code: str) -> Sign:
    code = _COMMENT.sub("", code)
    return Sign.STARTS_A_BOT if _STARTS.search(code) else Sign(bool(_RESEMBLES.search(code)))
