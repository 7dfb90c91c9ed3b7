"""Finds the table in a CSV file as people and spreadsheets save it."""

from __future__ import annotations

import csv
import io
import re
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from referee.errors import InputError
from referee.files import encoding_of, read_small

MAX_BYTES = 500_000_000
HEADER_WITHIN_ROWS = 100
DELIMITERS = ",;\t|"
ROWS_AT_ONCE = 20_000

_PADDING = " \t\xa0\x00\x1a"
_OPEN_QUOTE = "a quotation mark is never closed."
_OTHER_FORMATS = {
    b"PK\x03\x04": "a workbook or a zip file",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"\x1f\x8b": "compressed",
    b"PAR1": "a Parquet file",
    b"SQLite format": "a database",
}


@dataclass
class Sheet:
    """The cells under the headings that were asked for, as text."""

    path: Path
    delimiter: str = ","
    columns: dict[str, list[str]] = field(default_factory=dict)
    rows: list[int] = field(default_factory=list)
    """Each row's number in the file, from 1."""
    warnings: list[str] = field(default_factory=list)

    def error(self, index: int, cause: str) -> InputError:
        return self.error_in_row(self.rows[index], cause)

    def error_in_row(self, number: int, cause: str) -> InputError:
        return InputError(f"{self.path}: row {number}: {cause}")


def read_sheet(
    path: Path, headings: Mapping[str, str], objection: Callable[[Collection[str]], str]
) -> Sheet:
    """Read the table under the row that looks most like its header.

    `headings` gives the column that each heading means, for headings in lower case with nothing
    between their words. `objection` says what is wrong with a choice of columns, if anything.
    """
    sheet = Sheet(path)
    data = _read(path)
    encoding = _encoding(data, sheet)

    def rows(delimiter: str) -> Iterator[list[str]]:
        text = io.TextIOWrapper(io.BytesIO(data), encoding, "replace", newline="")
        return csv.reader(text, delimiter=delimiter, skipinitialspace=True)

    candidates: list[tuple[int, str, list[str]]] = [(1, ",", [])]
    for delimiter in DELIMITERS:
        with suppress(csv.Error):
            for number, cells in enumerate(islice(rows(delimiter), HEADER_WITHIN_ROWS), 1):
                names = [headings.get(re.sub(r"[\W_]", "", cell.casefold()), "") for cell in cells]
                candidates.append((number, delimiter, names))
    start, sheet.delimiter, names = max(
        candidates, key=lambda row: (not objection(row[2]), len(set(row[2]) - {""}), -row[0])
    )
    if cause := objection(names):
        raise sheet.error_in_row(start, cause)
    for name in filter(None, names):
        if names.count(name) > 1:
            raise sheet.error_in_row(start, f'two columns mean "{name}". Remove or rename one.')

    body = _body(sheet, islice(rows(sheet.delimiter), start - 1, None), start)
    sheet.columns = {name: [] for name in names if name}
    while chunk := list(islice(body, ROWS_AT_ONCE)):
        for name, column in sheet.columns.items():
            at = names.index(name)
            # Most cells repeat, and a million rows of separate strings would fill the memory.
            column.extend([sys.intern(cells[at]) for cells in chunk])
    if not sheet.rows:
        raise sheet.error_in_row(start, "there are no results below this header.")
    return sheet


def _read(path: Path) -> bytes:
    data = read_small(path, MAX_BYTES)
    for start, kind in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise InputError(f"{path}: is {kind}. Save the results as CSV.")
    return data


def _encoding(data: bytes, sheet: Sheet) -> str:
    encoding = encoding_of(data)
    if encoding == "cp1252":
        sheet.warnings.append(
            f"{sheet.path} is not UTF-8, so it was read as Windows-1252. "
            "If names look wrong, save it as UTF-8."
        )
    return encoding


def _body(sheet: Sheet, rows: Iterator[list[str]], start: int) -> Iterator[list[str]]:
    """The results under the header, which is row `start`. Their numbers go to `sheet.rows`."""
    header = next(rows)
    width = len(header)
    number = start
    try:
        for number, cells in enumerate(rows, start + 1):
            text = "".join(cells).strip(_PADDING)
            if not text or cells == header:
                continue
            if "\n" in text and _holds_rows(cells, sheet.delimiter, width):
                raise sheet.error_in_row(number, _OPEN_QUOTE)
            if text == cells[0].strip(_PADDING):
                if not text.startswith("#"):
                    sheet.warnings.append(f"{sheet.path}: row {number}: skipped as a note.")
                continue
            if len(cells) > width and "".join(cells[width:]).strip(_PADDING):
                raise sheet.error_in_row(
                    number,
                    f"has {len(cells)} cells, but the header has {width}. "
                    f"Put quotation marks around a cell that holds {sheet.delimiter!r}.",
                )
            sheet.rows.append(number)
            yield cells + [""] * (width - len(cells))
    except csv.Error:
        raise sheet.error_in_row(number + 1, _OPEN_QUOTE) from None


def _holds_rows(cells: list[str], delimiter: str, width: int) -> bool:
    """A stray quotation mark turns the rows after it into one cell, where they would be lost."""
    return any(
        line.count(delimiter) == width - 1 for cell in cells for line in cell.splitlines()[1:]
    )
