"""Finds the table in a CSV file as people and spreadsheets save it."""

from __future__ import annotations

import csv
import io
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from referee.errors import InputError
from referee.files import read_small, text_of
from referee.ratings.files import pgn, unreadable
from referee.ratings.files.headings import Header, interpret

MAX_BYTES = 500_000_000
MAX_COLUMNS = 10_000
HEADER_WITHIN_ROWS = 100
DELIMITERS = ",;\t|"
ROWS_AT_ONCE = 20_000

_PADDING = " \t\xa0\x00\x1a"
_OPEN_QUOTE = "a quotation mark is never closed."


@dataclass
class Sheet:
    """The cells of the columns that have a role, as text."""

    path: Path
    header: Header
    delimiter: str
    columns: dict[str, list[str]] = field(default_factory=dict)
    """By role."""
    rows: list[int] = field(default_factory=list)
    """Each row's number in the file, from 1."""
    warnings: list[str] = field(default_factory=list)

    def error(self, index: int, cause: str) -> InputError:
        return self.error_in_row(self.rows[index], cause)

    def error_in_row(self, number: int, cause: str) -> InputError:
        return InputError(f"{self.path}: row {number}: {cause}")

    def refuse(self, wrong: ArrayLike, cause: str) -> None:
        """Raise for the first row that is wrong, if any is."""
        if np.any(wrong):
            raise self.error(int(np.argmax(wrong)), cause)

    def warn(self, rows: ArrayLike, cause: str) -> None:
        """Warn once for all the rows that are marked, if any is."""
        if (marked := np.flatnonzero(rows)).size:
            more = f", like {len(marked) - 1:,} more," if len(marked) > 1 else ""
            self.warnings.append(f"{self.path}: row {self.rows[marked[0]]}{more} {cause}")


def read_sheet(path: Path, chosen: Mapping[str, str], flags: Collection[int] = ()) -> Sheet:
    """Read the table under the row that looks most like its header.

    `chosen` gives the heading for each role that the user has settled, and the columns in
    `flags` get no role.
    """
    data = read_small(path, MAX_BYTES)
    if cause := unreadable.binary_format(data):
        raise InputError(f"{path}: {cause}")
    warnings: list[str] = []
    text = text_of(data, lambda doubt: warnings.append(f"{path} {doubt}"))
    if pgn.is_pgn(text):
        return _pgn_sheet(path, text, warnings)
    utf_8 = text.encode(errors="replace")  # To read lines from text takes four times the memory.
    del text
    csv.field_size_limit(MAX_BYTES)  # An arena's file holds whole conversations.

    def rows(delimiter: str) -> Iterator[list[str]]:
        lines = io.TextIOWrapper(io.BytesIO(utf_8), "utf-8", newline="")
        return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)

    candidates: list[tuple[int, str, Header]] = []
    for delimiter in DELIMITERS:
        with suppress(csv.Error):
            for number, cells in enumerate(islice(rows(delimiter), HEADER_WITHIN_ROWS), 1):
                if "".join(cells[:MAX_COLUMNS]).strip(_PADDING + DELIMITERS):
                    header = interpret(cells[: MAX_COLUMNS + 1], chosen, flags)
                    candidates.append((number, delimiter, header))
                if len(cells) > MAX_COLUMNS:
                    break
    if not candidates:
        raise InputError(f"{path}: is empty. It needs a header, and results below it.")
    start, delimiter, header = max(candidates, key=lambda row: (row[2].likeness, -row[0]))
    sheet = Sheet(path, header, delimiter, warnings=warnings)
    if any(header.headings[MAX_COLUMNS:]):
        raise sheet.error_in_row(start, f"has more than the limit of {MAX_COLUMNS:,} columns.")
    if header.objection:
        top = [row[2].headings for row in candidates if row[1] == delimiter]
        if cause := unreadable.other_shape(data, top):
            raise InputError(f"{path}: {cause}")
        raise sheet.error_in_row(start, header.objection)

    body = _body(sheet, islice(rows(delimiter), start - 1, None), start)
    sheet.columns = {role: [] for role in header.roles}
    while chunk := list(islice(body, ROWS_AT_ONCE)):
        for column, part in zip(sheet.columns.values(), zip(*chunk, strict=True), strict=True):
            column.extend(part)
    if not sheet.rows:
        raise sheet.error_in_row(start, "there are no results below this header.")
    return sheet


def _pgn_sheet(path: Path, text: str, warnings: list[str]) -> Sheet:
    sheet = Sheet(path, interpret(pgn.HEADINGS, {}), ",", warnings=warnings)
    games = list(pgn.games_in(text))
    sheet.rows = [game.line for game in games]
    sheet.columns = {
        role: [game.cells[at] for game in games] for role, at in sheet.header.roles.items()
    }
    deals, firsts = pgn.deals_of(games)
    sheet.columns["deal"] = list(map(str, deals))
    if firsts != deals:
        sheet.columns["same_as"] = list(map(str, firsts))
    return sheet


def _body(sheet: Sheet, rows: Iterator[list[str]], start: int) -> Iterator[list[str]]:
    """Yield the cells that have a role, of each row below `start`. Add it to `sheet.rows`."""
    header = next(rows)
    width, with_a_role = len(header), list(sheet.header.roles.values())
    number = start
    try:
        for number, cells in enumerate(rows, start + 1):
            text = "".join(cells).strip(_PADDING)
            if not text or cells == header:
                continue
            if "\n" in text and _holds_rows(cells, sheet):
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
            # Most cells repeat, and a million rows of separate strings would fill the memory.
            yield [sys.intern(cells[at]) if at < len(cells) else "" for at in with_a_role]
    except csv.Error:
        raise sheet.error_in_row(number + 1, _OPEN_QUOTE) from None


def _holds_rows(cells: list[str], sheet: Sheet) -> bool:
    """A stray quotation mark turns the rows after it into one cell, where they would be lost."""
    width = len(sheet.header.headings)
    for at, cell in enumerate(cells):
        like_rows = [line.count(sheet.delimiter) == width - 1 for line in cell.splitlines()[1:]]
        # In free text, such as a prompt, some lines have that many commas by chance.
        free_text = len(cells) == width and at not in sheet.header.roles.values()
        if sum(like_rows) > (len(like_rows) / 2 if free_text else 0):
            return True
    return False
