"""The organiser's CSV file of what to call each entry."""

from __future__ import annotations

import contextlib
import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from referee.errors import InputError
from referee.files import encoding_of, read_small
from referee.submissions.hand_in import HandIn
from referee.tomlfile import check_name

_MOST_BYTES = 10_000_000
_DELIMITERS = ",;\t|"
# In order of preference. The later headings are those of the platforms' own lists of a class.
_ID = ("id", "identifier", "username")
_NAME = ("name", "fullname", "student")
# Moodle's worksheet says "Participant 12345", and a spreadsheet may add ".0" or drop a first 0.
_NUMBER = re.compile(r"(?:participant ?)?0*([0-9]+)(?:[.,]0+)?")


@dataclass(frozen=True)
class NameList:
    file: Path
    names: dict[str, str]
    """By the `_key` of an id or of a name on the platform."""

    def name_for(self, hand_in: HandIn) -> str | None:
        keys = map(_key, (hand_in.platform_id, hand_in.name))
        return next((self.names[key] for key in keys if key in self.names), None)


def read_names(file: Path, warn: Callable[[str], None]) -> NameList:
    names: dict[str, str] = {}
    for place, written, name in _pairs(file, _text_of(file, warn)):
        if not (key := _key(written)) or not name:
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


def _text_of(file: Path, warn: Callable[[str], None]) -> str:
    data = read_small(file, _MOST_BYTES)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{file}: is a workbook or a zip file. Save the names as CSV.")
    if (encoding := encoding_of(data)) == "cp1252":
        warn(f"{file} is not UTF-8, so it was read as Windows-1252. Check the names.")
    return data.decode(encoding, "replace").rstrip("\0\x1a")


def _pairs(file: Path, text: str) -> Iterator[tuple[str, str, str]]:
    """The place, id and name of each row below the header, which may follow a title."""
    for delimiter in _DELIMITERS:
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        with contextlib.suppress(csv.Error):
            header = next((row for row in rows if _columns(row)), [])
            if header:
                break
    else:
        raise InputError(
            f'{file}: needs a header with the columns "id" (the id or the name on the platform) '
            'and "name" (what to call the entry).'
        )
    columns = _columns(header)
    while True:
        place = f"{file}: row {rows.line_num + 1}"
        unclosed = InputError(f"{place}: a quotation mark is not closed on that line. Close it.")
        try:
            cells = next(rows)
        except StopIteration:
            return
        except csv.Error:
            raise unclosed from None
        if "".join(cells[len(header) :]).strip():
            raise InputError(
                f"{place}: has {len(cells)} cells, but the header has {len(header)}. "
                f"Put quotation marks around a cell that holds {delimiter!r}."
            )
        pair = [cells[at].strip() if at < len(cells) else "" for at in columns]
        if re.search(r"[\r\n]", "".join(pair)):
            raise unclosed
        if any(pair) and cells != header:
            yield place, pair[0], " ".join(pair[1].split())


def _columns(row: list[str]) -> list[int]:
    """Those of the id and the name, if the row is a header."""
    keys = list(map(_key, row))
    found = [[keys.index(word) for word in words if word in keys] for words in (_ID, _NAME)]
    return [columns[0] for columns in found] if all(found) else []


def _key(text: str) -> str:
    """Canvas writes "Family, Given" as familygiven, so only letters and digits are compared."""
    text = unicodedata.normalize("NFKC", text).casefold().strip()
    number = _NUMBER.fullmatch(text)
    return number[1] if number else re.sub(r"[\W_]", "", text)
