"""How Moodle, Canvas and Blackboard name the files and folders of a download."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

# Family, Given_12345_assignsubmission_file, a folder, which some versions end with an underscore.
# Without "download submissions in folders", a file's own name follows that underscore.
_MOODLE = re.compile(
    r"(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_(?P<kind>[a-z0-9]+)(_(?P<file>.*))?"
)
# familygiven_LATE_12345_678901_bot.py, where the second number is the file's.
_CANVAS = re.compile(
    r"((?P<name>(?!LATE_anon_)\w+?)_)??(?P<late>(LATE|late)_)?(?P<id>\d+|anon_[a-zA-Z0-9]+)_"
    r"(\d+_(?P<file>.+)|(?P<typed>(text|link)\.html))"
)
# Canvas numbers a file that was uploaded before, and a module called helpers-1 cannot be imported.
_CANVAS_COPY = re.compile(r"-\d+(?=\.(py|ipynb|toml)\Z)")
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
    """The same for all that one entrant sent, and for nobody else's."""
    name: str
    file: str
    """What the entrant called it. Empty for a folder that the platform made."""
    id: str = ""
    id_lasts: bool = True
    kind: ItemKind = ItemKind.UPLOAD
    late: bool = False
    attempt: str = ""
    """Its time, in a form that sorts."""


def labels(names: Sequence[str]) -> dict[str, Label]:
    """For those of the names at a download's top that a platform gave."""
    found = {name: label for name in names if (label := _moodle(name) or _blackboard(name))}
    canvas = {name: label for name in names if (label := _canvas(name))}
    # A person might call a file bot_2026_03_final.py too, but hardly most of a class.
    return found or (canvas if 2 * len(canvas) >= len(names) else {})


def count_people(names: Sequence[str]) -> int:
    return len({label.owner for label in labels(names).values()})


def named_in_receipt(text: str) -> tuple[str, str]:
    """The name and the user name in Blackboard's first line, `Name: Given Family (user)`."""
    match = _RECEIPT.match(text)
    return (match["name"].strip(), match["id"] or "") if match else ("", "")


def _moodle(name: str) -> Label | None:
    if not (match := _MOODLE.fullmatch(name)):
        return None
    kind = ItemKind.UPLOAD if match["kind"] == "file" else ItemKind.TYPED
    number = match["id"] or ""  # It is the participant's in this one assignment.
    owner = f"{match['name']}_{number}"
    return Label(owner, match["name"], match["file"] or "", number, id_lasts=False, kind=kind)


def _canvas(name: str) -> Label | None:
    if not (match := _CANVAS.fullmatch(name)):
        return None
    file, kind = (
        (match["typed"], ItemKind.TYPED) if match["typed"] else (match["file"], ItemKind.UPLOAD)
    )
    person, file = match["name"] or match["id"], _CANVAS_COPY.sub("", file)
    owner = f"{person}_{match['id']}"
    return Label(owner, person, file, match["id"], kind=kind, late=bool(match["late"]))


def _blackboard(name: str) -> Label | None:
    if not (match := _BLACKBOARD.fullmatch(name)):
        return None
    kind = ItemKind.UPLOAD if match["file"] else ItemKind.RECEIPT
    user, file = match["id"], match["file"] or "receipt.txt"
    return Label(match["owner"], user, file, user, kind=kind, attempt=match["time"])
