"""The organiser's CSV file of what to call each entry."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from referee.contest.intake.submission import Submission
from referee.contest.people.sheet_of_people import MOST_BYTES, SheetLayout, key_of
from referee.errors import InputError
from referee.files import read_small
from referee.tomlfile import check_name

# The later headings are those of the platforms' own lists of a class.
_LAYOUT = SheetLayout(
    headings={"id": ("id", "identifier", "username"), "name": ("name", "fullname", "student")},
    enough=[["id", "name"]],
    needs=(
        'the columns "id" (the id or the name on the platform) and "name" (what to call the entry)'
    ),
)


@dataclass(frozen=True)
class NameList:
    file: Path
    names: dict[str, str]
    """The name for each entry, by the `key_of` of its id or its name on the platform."""

    def name_for(self, submission: Submission) -> str | None:
        keys = map(key_of, (submission.platform_id, submission.name))
        return next((self.names[key] for key in keys if key in self.names), None)


def read_names(file: Path, warn: Callable[[str], None]) -> NameList:
    names: dict[str, str] = {}
    for place, cells in _LAYOUT.read(str(file), read_small(file, MOST_BYTES), warn).rows:
        written, name = cells["id"], cells["name"]
        if not (key := key_of(written)) or not name:
            warn(f"{place}: skipped, as it has no {'name' if key else 'id'}.")
            continue
        try:
            name = check_name(name)
        except ValueError as error:
            raise InputError(f"{place}: {error}, without a NUL. Choose another.") from None
        if names.setdefault(key, name) != name:
            cause = f'"{written}" is "{name}" here, but "{names[key]}" above'
            raise InputError(f"{place}: {cause}. Remove one row.")
    if not names:
        raise InputError(f"{file}: there are no names below its header.")
    return NameList(file, names)
