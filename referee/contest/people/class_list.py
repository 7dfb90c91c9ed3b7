"""Reading a roster: who is in a class, and in which team."""

from __future__ import annotations

import re
from typing import NamedTuple

from referee.contest.people.register import folded
from referee.contest.people.sheet_of_people import SheetLayout
from referee.errors import InputError
from referee.tomlfile import check_name

MOST_STUDENTS = 5000
# The later headings are those of the platforms' own lists of a class. Their groups are often lab
# sessions, whose students must not share an entry, so only "team" means a team.
_LAYOUT = SheetLayout(
    headings={
        "name": ("name", "fullname", "student"),
        "given name": ("firstname", "givenname"),
        "family name": ("lastname", "surname", "familyname"),
        "username": ("username", "login", "loginid", "sisloginid", "email", "emailaddress"),
        "id": ("id", "identifier", "idnumber", "studentid"),
        "team": ("team",),
    },
    enough=[["name"], ["given name", "family name"], ["username"]],
    needs='the column "name", and perhaps "username", "id" and "team"',
)
_NOT_A_STUDENT = "Points Possible"
"""The second row of Canvas's gradebook."""


class Row(NamedTuple):
    """What is said of one person, in a roster or on a page. None leaves a fact as it is."""

    place: str = ""
    """Where it stands in its file. It is empty for a row from a page."""
    name: str | None = None
    username: str | None = None
    platform_id: str | None = None
    team: str | None = None
    """The name of their team. It is empty for somebody who has an entry alone."""
    person: int | None = None
    """The key of the account that is meant, where somebody has said so."""
    is_new: bool = False
    """Whether the organiser has said that this is not the known person of that name."""
    entry: str | None = None
    """An existing entry that they move to, which does not become a team by that."""
    absorbs: int | None = None
    """The key of a second account of theirs, which is deleted."""


class ClassList(NamedTuple):
    rows: list[Row]
    read: dict[str, str]
    """What each column was read as, by its heading."""
    unread: list[str]
    warnings: list[str]


def read_class_list(file: str, data: bytes) -> ClassList:
    """Return a roster's rows, and how its columns were read. Raises InputError."""
    rows: list[Row] = []
    warnings: list[str] = []
    sheet = _LAYOUT.read(file, data, warnings.append)
    for place, cells in sheet.rows:
        name = cells["name"] or f"{cells['given name']} {cells['family name']}".strip()
        if not username_from(name + cells["username"]):
            warnings.append(f"{place}: skipped, as it has no name.")
        elif name != _NOT_A_STUDENT:
            rows.append(_row(place, name, cells, "team" in sheet.columns))
        if len(rows) > MOST_STUDENTS:
            raise InputError(f"{file}: has more than {MOST_STUDENTS:,} rows. Split it.")
    if not rows:
        raise InputError(f"{file}: there are no names below its header.")
    meanings = {at: meaning for meaning, at in sheet.columns.items()}
    headings = [(at, text.strip()) for at, text in enumerate(sheet.header) if text.strip()]
    read = {text: meanings[at] for at, text in headings if at in meanings}
    return ClassList(rows, read, [text for at, text in headings if at not in meanings], warnings)


def username_from(text: str) -> str:
    """Return the text in the letters and signs that a username may have."""
    return re.sub(r"[^\w@+.-]+", ".", folded(text)).strip(".")


def _row(place: str, name: str, cells: dict[str, str], has_teams: bool) -> Row:
    texts = name, username_from(cells["username"]), cells["id"], cells["team"]
    try:
        checked, username, platform_id, team = (check_name(t) if t else None for t in texts)
    except ValueError as error:
        raise InputError(
            f"{place}: {error}. The same limit holds for a username, an id and a team."
        ) from None
    return Row(place, checked, username, platform_id, (team or "") if has_teams else None)
