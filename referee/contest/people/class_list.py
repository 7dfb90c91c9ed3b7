"""A roster: who is in a class, and in which team."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from referee.contest.people.sheet_of_people import SheetLayout
from referee.errors import InputError
from referee.tomlfile import check_name

MOST_STUDENTS = 5000
# The later headings are those of the platforms' own lists of a class.
_LAYOUT = SheetLayout(
    headings={
        "name": ("name", "fullname", "student"),
        "given": ("firstname", "givenname"),
        "family": ("lastname", "surname", "familyname"),
        "username": ("username", "login", "loginid", "sisloginid", "email", "emailaddress"),
        "id": ("id", "identifier", "idnumber", "studentid"),
        "team": ("team", "group", "groupname", "groups"),
    },
    enough=[["name"], ["given", "family"], ["username"]],
    needs='the column "name", and perhaps "username", "id" and "team"',
)
_NOT_A_STUDENT = "Points Possible"
"""The second row of Canvas's gradebook."""


class Student(NamedTuple):
    place: str
    name: str
    username: str
    platform_id: str
    team: str


def read_class_list(file: str, data: bytes, warn: Callable[[str], None]) -> list[Student]:
    students: dict[str, Student] = {}
    for place, cells in _LAYOUT.rows(file, data, warn):
        name = cells["name"] or f"{cells['given']} {cells['family']}".strip() or cells["username"]
        if not name:
            warn(f"{place}: skipped, as it has no name.")
        elif name != _NOT_A_STUDENT:
            student = _student(place, name, cells)
            earlier = students.setdefault(student.username, student)
            if earlier is not student:
                cause = f'two rows would have the username "{student.username}"'
                raise InputError(f'{place}: {cause}. Remove one, or give them a "username" each.')
        if len(students) > MOST_STUDENTS:
            raise InputError(f"{file}: has more than {MOST_STUDENTS:,} rows. Split it.")
    if not students:
        raise InputError(f"{file}: there are no names below its header.")
    return list(students.values())


def _student(place: str, name: str, cells: dict[str, str]) -> Student:
    written = unicodedata.normalize("NFKC", cells["username"] or cells["id"] or name).casefold()
    username = re.sub(r"[^\w@+.-]+", ".", written).strip(".")
    try:
        team = cells["team"] and check_name(cells["team"])
        return Student(place, check_name(name), check_name(username), cells["id"], team)
    except ValueError as error:
        raise InputError(f"{place}: {error}, and so is a username or a team.") from None
