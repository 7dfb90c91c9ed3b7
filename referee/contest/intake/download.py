"""Dividing a whole class's download into the submission of each entrant."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import stat
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from referee.contest.entries.inspection import Refusal
from referee.contest.entries.wording import some_of
from referee.contest.intake import platforms
from referee.contest.intake.members import (
    ARCHIVE,
    UNREADABLE,
    Member,
    archive_members,
    folder_members,
    without_environments,
)
from referee.contest.intake.platforms import ItemKind, Label
from referee.contest.intake.submission import PYTHON, SCRIPT, Submission, stem
from referee.errors import InputError
from referee.files import text_of
from referee.hosting.program.manifest import MANIFEST

_LISTS = (".csv", ".tsv", ".xls", ".xlsx", ".ods")
_RECEIPT_BYTES = 1000
_SOURCE_BYTES = 200_000

_Items = dict[str, list[Member]]
"""The members under each file or folder at the top, by its name, with which their paths begin."""


@contextlib.contextmanager
def submissions_in(download: Path, warn: Callable[[str], None]) -> Iterator[list[Submission]]:
    """Yield a download's submissions, still packed. They can be read until the block ends."""
    # Only closed, so that an error in the caller's block is not taken for damage to the zip.
    with contextlib.closing(contextlib.ExitStack()) as stack:
        try:
            items = _top_items(_list(download, stack))
        except Refusal as refusal:
            cause = refusal.reason.replace("Zip it again.", "Download it again.")
            raise InputError(f"{download}: {cause}") from None
        labels = _labels(items)
        if not platforms.labels(list(items)) and (MANIFEST in items or SCRIPT in items):
            raise InputError(f"{download}: is one bot, not a download of many. Leave out --each.")
        if not labels:
            raise InputError(f"{download}: holds no submissions.")
        if skipped := [name for name in items if name not in labels]:
            warn(f"{download}: left out {some_of(skipped)}, as nobody's submission")
        owned: dict[str, dict[str, Label]] = defaultdict(dict)
        for name, label in labels.items():
            owned[label.owner][name] = label
        submissions = [_submission(own, items) for own in owned.values()]
        yield sorted(submissions, key=lambda each: (each.name.casefold(), each.platform_id))


def _list(download: Path, stack: contextlib.ExitStack) -> list[Member]:
    if download.is_dir():
        members = list(folder_members(download, environments=True))
        if members and not members[0].parts:
            raise Refusal(members[0].problem)
        return members
    if download.is_file() and download.suffix.lower() == ".zip":
        return stack.enter_context(archive_members(download, download.name))
    raise Refusal("--each takes a download as a .zip or a folder, and this is neither.")


def _top_items(members: Sequence[Member]) -> _Items:
    """Return the items at the top of a download, or of the one folder that it was unpacked into."""
    while True:
        items: _Items = defaultdict(list)
        for member in members:
            if member.parts[0] == ".." or not member.parts[0].startswith("."):
                items[member.parts[0]].append(member)
        if len(items) != 1 or platforms.labels(list(items)):
            return dict(items)
        members = _inside(*items.values())
        if not members or any(member.parts in ((MANIFEST,), (SCRIPT,)) for member in members):
            return dict(items)


def _inside(members: Sequence[Member]) -> list[Member]:
    return [member._replace(parts=member.parts[1:]) for member in members if member.parts[1:]]


def _is_folder(members: Sequence[Member]) -> bool:
    return all(member.parts[1:] or stat.S_ISDIR(member.mode) for member in members)


def _labels(items: _Items) -> dict[str, Label]:
    """Return each item's label. An item that no platform named may be a submission by itself."""
    labels = platforms.labels(list(items))
    from_platform = bool(labels)
    for name, members in items.items():
        if name in labels:
            continue
        if _is_folder(members):
            labels[name] = Label(f"/{name}", name, "")
        elif (
            ARCHIVE.search(name) or PYTHON.search(name)
            if from_platform
            else not name.lower().endswith(_LISTS)
        ):
            labels[name] = Label(f"/{stem(name)}", stem(name), name)
    return labels


def _submission(labels: dict[str, Label], items: _Items) -> Submission:
    """Return the submission made of one entrant's items, from their last attempt."""
    uploads = {name: label for name, label in labels.items() if label.kind is ItemKind.UPLOAD}
    last = max((uploads or labels).values(), key=lambda label: label.attempt)
    taken = {
        name: each for name, each in (uploads or labels).items() if each.attempt == last.attempt
    }
    remarks = ["late"] if any(label.late for label in taken.values()) else []
    if (attempts := len({label.attempt for label in uploads.values()})) > 1:
        remarks.append(f"the last of {attempts} attempts")
    for name, label in labels.items():
        if label.kind is ItemKind.RECEIPT and label.attempt == last.attempt:
            person, user = platforms.named_in_receipt(_start_of(items[name][0], _RECEIPT_BYTES))
            last = dataclasses.replace(last, name=person or last.name, id=user or last.id)

    members = []
    taken = _without_copy_numbers(taken, items)
    uses = Counter(label.file for label in taken.values())
    for name, label in taken.items():
        if not label.file and _is_folder(items[name]):
            members += _inside(items[name])
            members += [each for each in items[name] if each.problem and not each.parts[1:]]
        else:
            # Two files that would get one name both keep the platform's.
            own = label.file if uses[label.file] == 1 and label.file.strip(".") else name
            members += [each._replace(parts=(own, *each.parts[1:])) for each in items[name]]
    return Submission(
        name=_as_text(last.name),
        source=min(taken),
        members=lambda: contextlib.nullcontext(without_environments(members)),
        from_download=True,
        platform_id=_as_text(last.id),
        id_lasts=last.id_lasts,
        remarks=tuple(remarks),
    )


def _without_copy_numbers(labels: dict[str, Label], items: _Items) -> dict[str, Label]:
    """Take the platform's numbers off the files' names.

    A number is the entrant's own if it tells two files apart, or another file names it.
    """
    numbered = {
        name: each for name, each in labels.items() if each.unnumbered not in ("", each.file)
    }
    if not numbered:
        return labels
    uses = Counter(label.unnumbered for label in labels.values())
    named = set()
    for name in labels:
        text = _start_of(items[name][0], _SOURCE_BYTES)
        named |= {each for each, label in numbered.items() if each != name and label.file in text}
    return labels | {
        name: dataclasses.replace(label, file=label.unnumbered)
        for name, label in numbered.items()
        if uses[label.unnumbered] == 1 and name not in named
    }


def _start_of(member: Member, size: int) -> str:
    if member.problem or not stat.S_ISREG(member.mode):
        return ""
    with contextlib.suppress(OSError, *UNREADABLE), member.open() as stream:
        return text_of(stream.read(size))
    return ""


def _as_text(name: str) -> str:
    """Return a file's name as text. `unzip` leaves one that is not UTF-8 in the zip's code page."""
    try:
        name.encode()
    except UnicodeEncodeError:
        return os.fsencode(name).decode("cp437")
    return name
