"""Finds the table in a CSV file as people and spreadsheets save it."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

import filetype

from referee.errors import InputError
from referee.files import text_of

DELIMITERS = ",;\t|"
PADDING = " \t\xa0\x00\x1a"
MAX_COLUMNS = 10_000
HEADER_WITHIN_ROWS = 100

_UTF_16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_FORMATS: dict[str | None, str] = {
    **dict.fromkeys(("zip", "xlsx", "xls", "ods"), "a workbook or a zip file"),
    "gz": "compressed",
    None: "not text",
}
OPEN_QUOTE = "a quotation mark is never closed."


@dataclass(frozen=True)
class Table:
    """The part of a CSV file from its header on."""

    file: str
    utf_8: bytes
    """The whole file. Reading lines from a string would take four times the memory."""
    delimiter: str
    start: int
    """The number of the header's row, from 1."""
    header: list[str]

    def error(self, row: int, cause: str) -> InputError:
        return InputError(f"{self.file}: row {row}: {cause}")

    def rows(self, read: Collection[int]) -> Iterator[tuple[int, list[str]]]:
        """Yield the number and cells of each row that is neither blank nor the header again.

        A row has at least as many cells as the header. Columns outside `read` may hold free text.
        """
        width, number = len(self.header), self.start
        below = islice(_rows(self.utf_8, self.delimiter), self.start, None)
        try:
            for number, cells in enumerate(below, self.start + 1):
                text = "".join(cells).strip(PADDING)
                if "\n" in text and self._hides_rows(cells, read):
                    raise self.error(number, OPEN_QUOTE)
                if "".join(cells[width:]).strip(PADDING):
                    raise self.error(
                        number,
                        f"has {len(cells)} cells, but the header has {width}. "
                        f"Put quotation marks around a cell that holds {self.delimiter!r}.",
                    )
                if text and cells != self.header:
                    yield number, cells + [""] * (width - len(cells))
        except csv.Error:
            raise self.error(number + 1, OPEN_QUOTE) from None

    def _hides_rows(self, cells: list[str], read: Collection[int]) -> bool:
        """Return whether a stray quotation mark has turned the rows after it into one cell."""
        width = len(self.header)
        for at, cell in enumerate(cells):
            like_rows = [line.count(self.delimiter) == width - 1 for line in cell.splitlines()[1:]]
            # In free text, such as a prompt, some lines have that many commas by chance.
            free_text = len(cells) == width and at not in read
            if sum(like_rows) > (len(like_rows) / 2 if free_text else 0):
                return True
        return False


def decode(file: str, data: bytes, warn: Callable[[str], None]) -> str:
    """Return a file's text. Raises InputError for a workbook or any other binary file."""
    kind = filetype.guess_extension(data)
    # A signature alone proves nothing, since some are so short that a heading can begin with one.
    controls = re.findall(rb"[\x00-\x08\x0e-\x19]", data[: 8192 if kind else 32].rstrip(b"\0"))
    if len(controls) > 1 and not data.startswith(_UTF_16_MARKS):
        what = _FORMATS.get(kind, f"not text, but a .{kind} file")
        raise InputError(f"{file}: is {what}. Save it as CSV.")
    return text_of(data, lambda doubt: warn(f"{file} {doubt}"))


def find_table(file: str, text: str, likeness: Callable[[list[str]], Any]) -> Table:
    """Return the table under the first of the top rows that has the greatest `likeness`.

    Each row is tried with every delimiter. Raises InputError if the file is empty or too wide.
    """
    utf_8 = text.encode(errors="replace")
    # An arena's file holds whole conversations.
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    tables = []
    for delimiter in DELIMITERS:
        with suppress(csv.Error):
            for number, cells in enumerate(islice(_rows(utf_8, delimiter), HEADER_WITHIN_ROWS), 1):
                if "".join(cells[:MAX_COLUMNS]).strip(PADDING + DELIMITERS):
                    tables.append(Table(file, utf_8, delimiter, number, cells[: MAX_COLUMNS + 1]))
                if len(cells) > MAX_COLUMNS:
                    break
    if not tables:
        raise InputError(f"{file}: is empty. It needs a header, and rows below it.")
    table = max(tables, key=lambda each: (likeness(each.header), -each.start))
    if any(table.header[MAX_COLUMNS:]):
        raise table.error(table.start, f"has more than the limit of {MAX_COLUMNS:,} columns.")
    return table


def _rows(utf_8: bytes, delimiter: str) -> Iterator[list[str]]:
    lines = io.TextIOWrapper(io.BytesIO(utf_8), "utf-8", newline="")
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
