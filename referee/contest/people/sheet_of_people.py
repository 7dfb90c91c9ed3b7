"""Reading a CSV file with a row for each person, as a spreadsheet or a platform saves it."""

from __future__ import annotations

import contextlib
import csv
import io
import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from referee.errors import InputError
from referee.files import text_of

MOST_BYTES = 10_000_000
_DELIMITERS = ",;\t|"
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
    """The same in words."""

    def read(self, file: str, data: bytes, warn: Callable[[str], None]) -> Sheet:
        """Return the file's header, which may follow a title, and its rows. Raises InputError."""
        text = _text_of(file, data, warn)
        for delimiter in _DELIMITERS:
            lines = io.StringIO(text, newline="")
            rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
            with contextlib.suppress(csv.Error):
                header = next((row for row in rows if self._columns(row)), [])
                # A lone heading is a header whatever the delimiter, so it must be the whole line.
                if len(header) > 1 or (header and not set(header[0]) & set(_DELIMITERS)):
                    break
        else:
            raise InputError(f"{file}: needs a header with {self.needs}.")
        return Sheet(header, self._columns(header), self._rows(file, header, rows))

    def _rows(
        self, file: str, header: list[str], rows: Any
    ) -> Iterator[tuple[str, dict[str, str]]]:
        columns, delimiter = self._columns(header), rows.dialect.delimiter
        while True:
            place = f"{file}: row {rows.line_num + 1}"
            unclosed = InputError(
                f"{place}: a quotation mark is not closed on that line. Close it."
            )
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
            found = {name: cells[at].strip() for name, at in columns.items() if at < len(cells)}
            if re.search(r"[\r\n]", "".join(found.values())):
                raise unclosed
            if any(found.values()) and cells != header:
                yield place, {name: " ".join(found.get(name, "").split()) for name in self.headings}

    def _columns(self, row: list[str]) -> dict[str, int]:
        """Empty unless the row is a header."""
        keys = list(map(key_of, row))
        found = {
            name: keys.index(word)
            for name, words in self.headings.items()
            for word in reversed(words)
            if word in keys
        }
        return found if any(found.keys() >= set(each) for each in self.enough) else {}


def key_of(text: str) -> str:
    """Canvas writes "Family, Given" as familygiven, so only letters and digits are compared."""
    text = unicodedata.normalize("NFKC", text).casefold().strip()
    number = _NUMBER.fullmatch(text)
    return number[1] if number else re.sub(r"[\W_]", "", text)


def _text_of(file: str, data: bytes, warn: Callable[[str], None]) -> str:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{file}: is a workbook or a zip file. Save the names as CSV.")
    return text_of(data, lambda doubt: warn(f"{file} {doubt}")).rstrip("\0\x1a")
