"""Reading a CSV file with a row for each person, as a spreadsheet or a platform saves it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from referee import csvfile
from referee.errors import InputError

MOST_BYTES = 10_000_000
# Moodle's worksheet says "Participant 12345", and a spreadsheet may add ".0" or drop a first 0.
_NUMBER = re.compile(r"(?:participant ?)?0*([0-9]+)(?:[.,]0+)?")


class Sheet(NamedTuple):
    header: list[str]
    columns: dict[str, int]
    """Where each column of the layout is in the header, if it is there."""
    rows: Iterator[tuple[str, dict[str, str]]]
    """The place and the cells of each row below the header."""


@dataclass(frozen=True)
class SheetLayout:
    headings: Mapping[str, Sequence[str]]
    """For each column, the `key_of` its possible headings, in order of preference."""
    enough: Sequence[Collection[str]]
    """A header has all the columns of one of these."""
    needs: str
    """What `enough` asks for, in words."""

    def read(self, file: str, data: bytes, warn: Callable[[str], None]) -> Sheet:
        """Return the file's header, which may follow a title, and its rows. Raises InputError."""
        text = csvfile.decode(file, data, warn).rstrip("\0\x1a")
        table = csvfile.find_table(file, text, lambda row: bool(self._columns(row)))
        if not (columns := self._columns(table.header)):
            raise InputError(f"{file}: needs a header with {self.needs}.")
        return Sheet(table.header, columns, self._rows(table, columns))

    def _rows(
        self, table: csvfile.Table, columns: dict[str, int]
    ) -> Iterator[tuple[str, dict[str, str]]]:
        for number, cells in table.rows(columns.values()):
            found = {name: cells[at].strip() for name, at in columns.items()}
            if re.search(r"[\r\n]", "".join(found.values())):
                raise table.error(number, csvfile.OPEN_QUOTE)
            if any(found.values()):
                row = {name: " ".join(found.get(name, "").split()) for name in self.headings}
                yield f"{table.file}: row {number}", row

    def _columns(self, row: list[str]) -> dict[str, int]:
        """Return where each column is in the row, or nothing if the row is not a header."""
        if len(row) == 1 and set(row[0]) & set(csvfile.DELIMITERS):
            return {}  # A lone heading is a header whatever the delimiter, so it must be the line.
        keys = list(map(key_of, row))
        found = {
            name: keys.index(word)
            for name, words in self.headings.items()
            for word in reversed(words)
            if word in keys
        }
        return found if any(found.keys() >= set(each) for each in self.enough) else {}


def key_of(text: str) -> str:
    """Return only the letters and digits, since Canvas writes "Family, Given" as familygiven."""
    text = unicodedata.normalize("NFKC", text).casefold().strip()
    number = _NUMBER.fullmatch(text)
    return number[1] if number else re.sub(r"[\W_]", "", text)
