"""How Moodle, Canvas and Blackboard name the files and folders of a download."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from statistics import median

# Family, Given_12345_assignsubmission_file, a folder, which some versions end with an underscore.
# Without "download submissions in folders", a file's own name follows that underscore.
_MOODLE = re.compile(
    r"(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_(?P<kind>[a-z0-9]+)(_(?P<file>.*))?"
)
# familygiven_LATE_12345_678901_bot.py, from after the name. The second number is the file's.
_CANVAS = re.compile(
    r"(?P<late>(LATE|late)_)?(?P<id>\d+|anon_[a-zA-Z0-9]+)_"
    r"((?P<number>\d+)_(?P<file>.+)|(?P<typed>(text|link)\.html))"
)
# Canvas keeps letters, marks and digits. It leaves a number after an underscore only at the end.
_CANVAS_NAME = re.compile(r"(?!.*_\d+_|(.*_)?(LATE|late)(_\d+)?\Z)[\w\x80-\U0010ffff]*")
# Canvas numbers a file that was uploaded before, and from the eighth time on gives it a UUID.
_CANVAS_COPY = re.compile(
    r"-([1-9]\d?|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(\.[A-Za-z]\w*)*(\.\w+)?\Z)"
)
# Assignment_user_attempt_2026-03-01-23-59-59_bot.py. The word "attempt" is in the site's language.
_BLACKBOARD = re.compile(
    r"(?P<owner>.+?_(?P<id>[^_]+))_[^\W\d_]+_(?P<time>\d{4}(-\d\d){5})(\.txt|_(?P<file>.+))"
)
_RECEIPT = re.compile(r"[^:：\n]+[:：](?P<name>.+?)(\((?P<id>[^()]+)\))?\s*$", re.MULTILINE)  # noqa: RUF001


class ItemKind(Enum):
    UPLOAD = auto()
    TYPED = auto()
    """Text or a link that was typed into the platform."""
    RECEIPT = auto()


@dataclass(frozen=True)
class Label:
    """What the name of one file or folder in a download says."""

    owner: str
    """A key that is the same for all that one entrant sent, and for nobody else's items."""
    name: str
    file: str
    """What the entrant called it. Empty for a folder that the platform made."""
    id: str = ""
    id_lasts: bool = True
    kind: ItemKind = ItemKind.UPLOAD
    late: bool = False
    attempt: str = ""
    """The time of the attempt, in a form that sorts."""
    unnumbered: str = ""
    """`file` without a number that the platform may have added to it."""


def labels(names: Sequence[str]) -> dict[str, Label]:
    """Return a label for each name at a download's top that a learning platform gave."""
    found = {name: label for name in names if (label := _moodle(name) or _blackboard(name))}
    canvas = _canvas(names)
    # A person might call a file bot_2026_03_final.py too, but hardly most of a class.
    return found or (canvas if 2 * len(canvas) >= len(names) else {})


def count_people(names: Sequence[str]) -> int:
    return len({label.owner for label in labels(names).values()})


def named_in_receipt(text: str) -> tuple[str, str]:
    """Return the name and the user name from Blackboard's line `Name: Given Family (user)`."""
    match = _RECEIPT.match(text.partition("\n")[0])
    return (match["name"].strip(), match["id"] or "") if match else ("", "")


def _moodle(name: str) -> Label | None:
    if not (match := _MOODLE.fullmatch(name)):
        return None
    kind = ItemKind.UPLOAD if match["kind"] == "file" else ItemKind.TYPED
    number = match["id"] or ""  # It is the participant's in this one assignment.
    owner = f"{match['name']}_{number}"
    return Label(owner, match["name"], match["file"] or "", number, id_lasts=False, kind=kind)


def _canvas(names: Sequence[str]) -> dict[str, Label]:
    """Label the names that Canvas could have given.

    In team_1_101_9001_bot.py the first number may end the group's name, or the last begin the
    file's. The files of one download have numbers of about one size, and larger than people's.
    """
    readings = {name: found for name in names if (found := _canvas_readings(name))}
    sure = [found[0]["number"] for found in readings.values() if len(found) == 1]
    usual = median([len(number) for number in sure if number] or [math.inf])

    def misfit(match: re.Match[str]) -> tuple[float, int]:
        number = match["number"]
        return (abs(len(number) - usual), -int(number)) if number else (-1, 0)

    return {name: _canvas_label(min(found, key=misfit)) for name, found in readings.items()}


def _canvas_readings(name: str) -> list[re.Match[str]]:
    starts = [0, *(found.end() for found in re.finditer("_", name))]
    matches = filter(None, (_CANVAS.fullmatch(name, start) for start in starts))
    return [each for each in matches if _CANVAS_NAME.fullmatch(_name_before(each))]


def _name_before(match: re.Match[str]) -> str:
    return match.string[: match.start()].removesuffix("_")


def _canvas_label(match: re.Match[str]) -> Label:
    person, file = _name_before(match) or match["id"], match["typed"] or match["file"]
    return Label(
        f"{person}_{match['id']}",
        person,
        file,
        match["id"],
        kind=ItemKind.TYPED if match["typed"] else ItemKind.UPLOAD,
        late=bool(match["late"]),
        unnumbered=_CANVAS_COPY.sub("", file, count=1),
    )


def _blackboard(name: str) -> Label | None:
    if not (match := _BLACKBOARD.fullmatch(name)):
        return None
    kind = ItemKind.UPLOAD if match["file"] else ItemKind.RECEIPT
    user, file = match["id"], match["file"] or "receipt.txt"
    return Label(match["owner"], user, file, user, kind=kind, attempt=match["time"])
