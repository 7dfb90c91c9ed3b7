"""Reads results from anywhere: a PGN file, or a CSV file of seats, matches or counted wins."""

from __future__ import annotations

import re
import sys
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from referee import csvfile
from referee.errors import InputError
from referee.files import read_small
from referee.ratings.files import cells, pgn
from referee.ratings.files.headings import Header, interpret, key_of, listed, objection_to
from referee.ratings.files.matches import read_matches
from referee.ratings.files.seats import read_seats
from referee.ratings.files.sheet import Sheet
from referee.ratings.files.vocabulary import KNOWN, MEANINGFUL, ORDINALS, FileKind
from referee.ratings.repeats import count_copies, repeat_warnings

MAX_BYTES = 500_000_000
MAX_BOTS = 2000

# Blanks, colour codes, markup and closing punctuation, as copying and typing leave them in a name.
_SLIPS = re.compile(r"\x1b\[[\d;]*m|</?\w+>|[\s\x00-\x1f\u200b*`]|[.,;:]$")


@dataclass(frozen=True)
class FileResults:
    rows: pd.DataFrame
    """The rows as `rate_wins` takes them if this is a win table, else as `rate` takes them."""
    is_win_table: bool
    bots: list[str]
    reading: str
    """A sentence that says which columns were read as what."""
    warnings: tuple[str, ...]


def read_results(path: Path, chosen: Mapping[str, str] | None = None) -> FileResults:
    """Read a file of results. `chosen` gives the heading for a role, or "" to leave the role out.

    Raises InputError with the row and the cause, for whatever cannot be read with certainty.
    """
    warnings: list[str] = []
    text = csvfile.decode(str(path), read_small(path, MAX_BYTES), warnings.append)
    sheet = _pgn_sheet(path, text) if pgn.is_pgn(text) else _csv_sheet(path, text, chosen or {})
    del text
    header = sheet.header
    is_win_table = header.shape.kind is FileKind.WINS
    rows = _READERS[header.shape.kind](sheet)
    columns = ("player_a", "player_b") if is_win_table else ("bot",)
    bots = sorted({bot for column in columns for bot in rows[column].unique()})
    if len(bots) > MAX_BOTS:
        raise InputError(f"{path}: has {len(bots):,} bots, and at most {MAX_BOTS:,} can be rated.")
    warnings += sheet.warnings
    if "same_as" in rows:
        rows["copies"] = count_copies(rows)
        warnings += repeat_warnings(rows)
    doubtful = [h for h in header.unread if key_of(h) in KNOWN or MEANINGFUL.search(key_of(h))]
    if doubtful:
        warnings.append(
            f"{path}: {listed(doubtful)} may bear on the results, but "
            f"{'were' if doubtful[1:] else 'was'} not read. To use a column, add --column "
            "ROLE=HEADING."
        )
    warnings += _lookalikes(bots)
    return FileResults(rows, is_win_table, bots, f"{path}: {_reading(header)}", tuple(warnings))


def _csv_sheet(
    path: Path, text: str, chosen: Mapping[str, str], ignored: Collection[int] = ()
) -> Sheet:
    table = csvfile.find_table(str(path), text, lambda row: interpret(row, chosen).likeness)
    header = interpret(table.header, chosen, ignored)
    if objection := objection_to(header):
        _refuse_other_shapes(table, text)
        raise table.error(table.start, objection)
    sheet = Sheet(str(path), header, table.delimiter, {role: [] for role in header.roles}, [], [])
    for number, row in table.rows(header.roles.values()):
        if "".join(row[1:]).strip(csvfile.PADDING):
            sheet.rows.append(number)
            for role, at in header.roles.items():
                # Most cells repeat, and a million rows of separate strings would fill the memory.
                sheet.columns[role].append(sys.intern(row[at]))
        elif not row[0].lstrip(csvfile.PADDING).startswith("#"):
            sheet.warnings.append(f"{path}: row {number}: skipped as a note.")
    if not sheet.rows:
        raise table.error(table.start, "there are no results below this header.")
    # A column such as "home_team" may turn out to say only yes or no.
    guesses = list(filter(header.is_guess, ("bot", "player_a", "player_b")))
    if guesses and not ignored and all(_are_flags(sheet.columns[role]) for role in guesses):
        return _csv_sheet(path, text, chosen, [header.roles[role] for role in guesses])
    return sheet


def _are_flags(column: list[str]) -> bool:
    # The last row may hold totals, and single letters may well be names.
    words = set(map(cells.word, set(column[:-1] or column)))
    return words <= (cells.YES | cells.NO | cells.MISSING) - set("ytxnf")


def _refuse_other_shapes(table: csvfile.Table, text: str) -> None:
    """Raise an error that says how to recast the file, if it has a shape that is not read."""
    keys, opponents = set(map(key_of, table.header)), set(map(str.strip, table.header[1:]))
    below = (row[0].strip() for _, row in islice(table.rows(()), len(opponents)))
    if text.lstrip().startswith(("{", "[")):
        cause = "looks like JSON. Save the results as CSV, one row per match."
    elif any(ordinals <= keys for ordinals in ORDINALS):
        cause = (
            "has a finishing order in each row. Write one row per player and game instead, "
            "under game, bot and place."
        )
    elif len(opponents) > 1 and opponents == set(below):
        cause = (
            "is a cross table, whose cells could be wins, losses or points. Write one row per "
            "pair instead, under player_a, player_b, wins_a and wins_b."
        )
    else:
        return
    raise InputError(f"{table.file}: {cause}")


def _pgn_sheet(path: Path, text: str) -> Sheet:
    header, games = interpret(pgn.HEADINGS, {}), list(pgn.games_in(text))
    columns = {role: [game.cells[at] for game in games] for role, at in header.roles.items()}
    deals, firsts = pgn.deals_of(games)
    columns["deal"] = list(map(str, deals))
    if firsts != deals:
        columns["same_as"] = list(map(str, firsts))
    return Sheet(str(path), header, ",", columns, [game.line for game in games], [])


def _win_table(sheet: Sheet) -> pd.DataFrame:
    table = pd.DataFrame({role: sheet.names(role) for role in ("player_a", "player_b")})
    sheet.refuse(table["player_a"] == table["player_b"], "player_a and player_b are the same.")
    for role in ("wins_a", "wins_b", "draws"):
        table[role] = np.nan_to_num(sheet.numbers(role)) if role == "draws" else sheet.numbers(role)
        sheet.refuse(table[role].isna(), "is missing. Write 0 for no wins.", role)
        sheet.refuse(table[role] < 0, "is negative.", role)
    return table


_READERS = {FileKind.SEATS: read_seats, FileKind.MATCHES: read_matches, FileKind.WINS: _win_table}


def _reading(header: Header) -> str:
    read = ", ".join(
        role if header.name(role) == role else f'"{header.name(role)}" as {role}'
        for role in sorted(header.roles, key=header.roles.__getitem__)
    )
    rest = f" Not read: {listed(header.unread)}." if header.unread else ""
    return f"{header.shape.kind.value}, from {read}.{rest}"


def _lookalikes(bots: Iterable[str]) -> Iterable[str]:
    """Yield a warning for each name that may be another bot's, typed in a different way."""
    first: dict[str, str] = {}
    for bot in bots:
        plain = _SLIPS.sub("", unicodedata.normalize("NFKC", bot)).casefold()
        twin = first.setdefault(plain, bot)
        if twin != bot:
            yield f'"{twin}" and "{bot}" are rated as two bots. If they are one, spell them alike.'
