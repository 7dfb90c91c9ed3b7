"""From a submission, through however many archives, to a folder that is a bot."""

from __future__ import annotations

import contextlib
import json
import os
import stat
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from referee.contest.entries import likeness
from referee.contest.entries.inspection import Allowance, Refusal, inspect
from referee.contest.entries.wording import some_of
from referee.contest.intake import platforms
from referee.contest.intake.candidates import (
    Candidate,
    Sign,
    authors_files,
    candidates_in,
    python_in,
)
from referee.contest.intake.copying import copy
from referee.contest.intake.members import (
    ARCHIVE,
    UNREADABLE,
    archive_members,
    without_environments,
)
from referee.contest.intake.submission import PYTHON, SCRIPT, Submission, stem
from referee.errors import InputError
from referee.hosting.program.manifest import MANIFEST, program_at

MOST_ARCHIVES = 10
"""The most archives that are opened inside one submission, beside or within one another."""
_OTHER_ARCHIVES = (".rar", ".7z")
_OTHER_LANGUAGES = (".js", ".ts", ".java", ".c", ".cc", ".cpp", ".go", ".rs", ".cs", ".sh")


@dataclass(frozen=True)
class Found:
    folder: Path
    digest: str
    """The digest of the submission as it arrived."""
    remarks: tuple[str, ...] = ()
    in_doubt: str = ""
    """The file, if it was taken for its name or place alone and there are others to look at."""


def unpack(submission: Submission, folder: Path, by_name: bool = True) -> Found:
    """Copy a submission into the new `folder`, and find the folder in it that holds the bot.

    Unless it is `by_name`, only a file that is seen to start a bot is taken.
    Raises Refusal, and then leaves it to the caller to remove what had been copied.
    """
    try:
        return _Search(submission, folder, by_name).run()
    except UNREADABLE as error:  # Of a download, which stays open for the other submissions.
        raise Refusal(f"its part of the download is damaged ({error})") from None
    except OSError as error:
        name = f' "{Path(os.fsdecode(error.filename)).name}"' if error.filename else ""
        raise Refusal(f"cannot copy{name}: {error.strerror or error}") from None


class _Search:
    def __init__(self, submission: Submission, folder: Path, by_name: bool) -> None:
        self._submission = submission
        self._folder = folder
        self._by_name = by_name
        self._allowance = Allowance()
        self._opened = 0
        with submission.members() as members:
            copy(members, folder, self._allowance)
        self._digest = likeness.digest(folder)

    def run(self) -> Found:
        while True:
            top = _without_enclosing_folders(self._folder)
            candidates = candidates_in(self._folder)
            starting = [each for each in candidates if each.sign is Sign.STARTS_A_BOT]
            archives = [file for file in authors_files(self._folder) if ARCHIVE.search(file.name)]
            if self._by_name and (named := _named_at(top)):
                doubt = bool(starting or archives) and all(each.path != named for each in starting)
                return self._take(named, starting, archives, doubt)
            _require_one_entrant(top)
            if starting or not archives:
                return self._take(self._likeliest(candidates), starting, archives)
            for archive in archives:
                self._open(archive)

    def _open(self, archive: Path) -> None:
        """Put a folder of the same name in an archive's place."""
        self._opened += 1
        if self._opened > MOST_ARCHIVES:
            raise Refusal(f"it has more than the limit of {MOST_ARCHIVES} archives in it")
        place = archive.relative_to(self._folder)
        aside = archive.rename(self._folder.with_name(f"{self._folder.name}.archive"))
        try:
            with archive_members(aside, archive.name) as members:
                copy(without_environments(members), archive, self._allowance, place.parts)
        except Refusal as refusal:
            raise Refusal(f"{place}: {refusal}") from None
        finally:
            aside.unlink()

    def _likeliest(self, candidates: Sequence[Candidate]) -> Path:
        least = Sign.RESEMBLES_A_BOT if self._by_name else Sign.STARTS_A_BOT
        alone = self._by_name and len(candidates) == 1
        if not candidates or (candidates[0].sign < least and not alone):
            raise Refusal(_nothing_found(self._folder))
        equals = sorted(each.shown for each in candidates if each.rank == candidates[0].rank)
        if len(equals) > 1 and not self._submission.from_download:
            raise InputError(
                f"it has no bot at its top, and {some_of(equals)} are equally likely. Name the one "
                "that you mean. If they are different people's, add --each."
            )
        return candidates[0].path

    def _take(
        self,
        file: Path,
        starting: Sequence[Candidate],
        archives: Sequence[Path],
        in_doubt: bool = False,
    ) -> Found:
        home = file.parent
        inspect(home)
        runs = _script_run_by(file) if file.name == MANIFEST else file
        others = [each.path for each in starting if each.path not in (file, runs)]
        if runs.name == MANIFEST:  # Its command may start any of its folder's files.
            others = [path for path in others if not path.is_relative_to(home)]
        others += [path for path in archives if not path.is_relative_to(home)]
        shown = [str(path.relative_to(self._folder)) for path in (runs, *others)]
        remarks = []
        if others and not runs.exists():
            remarks.append(f"found {some_of(shown[1:])}")
        elif others:
            remarks.append(f'took "{shown[0]}", not {some_of(shown[1:])}')
        elif file != _named_at(_without_enclosing_folders(self._folder)):
            remarks.append(f'took "{shown[0]}"')
        if file.name != MANIFEST:
            _make_runnable(file)
        return Found(home, self._digest, tuple(remarks), shown[0] if in_doubt else "")


def _without_enclosing_folders(folder: Path) -> Path:
    """Go down while there is one way to go. Only hidden files may be left behind."""
    while not any(os.path.lexists(folder / name) for name in (MANIFEST, SCRIPT)):
        visible = [path for path in folder.iterdir() if not path.name.startswith(".")]
        if len(visible) != 1 or not stat.S_ISDIR(visible[0].lstat().st_mode):
            break
        folder = visible[0]
    return folder


def _named_at(folder: Path) -> Path | None:
    """Return a folder's bot.toml, or else its bot.py, or else its only Python file."""
    usual = (folder / name for name in (MANIFEST, SCRIPT))
    if file := next(filter(os.path.lexists, usual), None):
        return file
    scripts = [path for path in folder.glob("*.py") if path.is_file()]
    return scripts[0] if len(scripts) == 1 else None


def _script_run_by(manifest: Path) -> Path:
    """Return the script that a bot.toml's command names, or else the bot.toml."""
    with contextlib.suppress(InputError):
        for word in program_at(manifest.parent, submitted=True).command:
            if word.endswith(".py") and Path(word).parent == Path():
                return manifest.with_name(Path(word).name)
    return manifest


def _require_one_entrant(folder: Path) -> None:
    names = [
        path.name
        for path in folder.iterdir()
        if path.is_dir() or PYTHON.search(path.name) or ARCHIVE.search(path.name)
    ]
    if platforms.count_people(names) > 1:
        raise InputError("it is a download of many submissions. Submit it alone, with --each.")


def _make_runnable(file: Path) -> None:
    """Change a script's or a notebook's folder so that, as a bot, it runs that file."""
    home = file.parent
    if file.name == SCRIPT:
        return
    if file == _named_at(home):
        file.rename(home / SCRIPT)
        return
    for other in sorted(home.iterdir()):
        if other != file and other.suffix.lower() != ".ipynb" and _is_misnamed(other):
            _convert(other, f"{stem(other.name)}.py")
    if _is_misnamed(file):
        file = _convert(file, SCRIPT, f"{stem(file.name)}.py", f"{file.name}.py")
    if file.name != SCRIPT:  # It keeps its name, by which its helpers may import it.
        command = json.dumps(["python", f"./{file.name}"], ensure_ascii=False)
        with (home / MANIFEST).open("x", encoding="utf-8") as manifest:
            manifest.write(f"command = {command}\n")


def _is_misnamed(file: Path) -> bool:
    is_plain = stat.S_ISREG(file.lstat().st_mode)
    return is_plain and file.suffix != ".py" and bool(PYTHON.search(file.name))


def _convert(file: Path, *names: str) -> Path:
    """Turn a file into a script under the first of the names that is free."""
    for target in map(file.with_name, names):
        if not os.path.lexists(target):
            if file.suffix.lower() == ".py":
                return file.rename(target)
            target.write_bytes(python_in(file))
            file.unlink()
            return target
    return file


def _nothing_found(folder: Path) -> str:
    files = authors_files(folder)
    if not files:
        return f"it has no bot, as it is empty. Submit a {SCRIPT}."
    suffixes = {file.suffix.lower() for file in files}
    if suffixes.intersection(_OTHER_ARCHIVES):
        cure = "Pack it as a .zip or a .tar.gz."
    elif suffixes.intersection(_OTHER_LANGUAGES):
        cure = f"A bot in another language needs a {MANIFEST} with its command."
    elif any(PYTHON.search(file.name) for file in files):
        cure = f"None calls sdk.run. Rename the file that starts the bot to {SCRIPT}."
    else:
        cure = f"Submit a {SCRIPT}."
    names = [str(file.relative_to(folder)) for file in files]
    return f"it has no bot, only {some_of(names)}. {cure}"
