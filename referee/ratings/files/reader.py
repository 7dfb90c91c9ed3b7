"""Reads results from anywhere: a PGN file, or a CSV file of seats, matches or counted wins."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from referee.errors import InputError
from referee.ratings.counting import counted_seats
from referee.ratings.files import cells
from referee.ratings.files.matches import read_matches
from referee.ratings.files.seats import low_score_wins, read_seats
from referee.ratings.files.sheet import Sheet, read_sheet
from referee.ratings.files.vocabulary import FileKind
from referee.store.dataframes import count_copies, distinct_games
from referee.store.repeats import repeats_notice

MAX_BOTS = 2000

# Blanks, colour codes, markup and closing punctuation, as copying and typing leave them in a name.
_SLIPS = re.compile(r"\x1b\[[\d;]*m|</?\w+>|[\s\x00-\x1f\u200b*`]|[.,;:]$")


@dataclass(frozen=True)
class OutsideResults:
    rows: pd.DataFrame
    """What `rate_wins` takes if this is a win table, else what `rate` takes."""
    is_win_table: bool
    bots: list[str]
    reading: str
    """Says which columns were read as what."""
    warnings: tuple[str, ...]


def read_results(path: Path, chosen: Mapping[str, str] | None = None) -> OutsideResults:
    """`chosen` gives the heading for a role, or "" to leave the role out.

    Raises InputError with the row and the cause, for whatever cannot be read with certainty.
    """
    chosen = chosen or {}
    sheet = read_sheet(path, chosen)
    if flags := _flags_taken_for_names(sheet):
        sheet = read_sheet(path, chosen, flags)
    try:
        rows = _READERS[sheet.header.shape.kind](sheet)
    except InputError as error:
        # A file that is complete under the roles' own names is not refused because of a guess,
        # unless its ratings would be upside down without it.
        if not (sheet.header.certain and sheet.header.guessed) or low_score_wins(sheet):
            raise
        sheet = read_sheet(path, {**chosen, **dict.fromkeys(sheet.header.guessed, "")}, flags)
        rows = _READERS[sheet.header.shape.kind](sheet)
        sheet.warnings.append(f"{error} So only columns that are named after a role were read.")

    if "same_as" in rows:
        rows["copies"] = count_copies(rows)
        counted = rows[counted_seats(rows)]
        if (distinct := distinct_games(counted)) < (played := counted["game"].nunique()):
            sheet.warnings.append(repeats_notice(distinct, played))
    header = sheet.header
    is_win_table = header.shape.kind is FileKind.WINS
    columns = ("player_a", "player_b") if is_win_table else ("bot",)
    bots = sorted({bot for column in columns for bot in rows[column].unique()})
    if len(bots) > MAX_BOTS:
        raise InputError(f"{path}: has {len(bots):,} bots, and at most {MAX_BOTS:,} can be rated.")
    doubts = [f"{path}: {header.doubt}"] if header.doubt else []
    warnings = (*sheet.warnings, *doubts, *_lookalikes(bots))
    return OutsideResults(rows, is_win_table, bots, f"{path}: {header.reading}", warnings)


def _flags_taken_for_names(sheet: Sheet) -> set[int]:
    """Return the columns such as "home_team" that turn out to say only yes or no."""
    guessed = sheet.header.guessed & {"bot", "player_a", "player_b"}
    # The last row may hold totals.
    columns = [sheet.columns[role][:-1] or sheet.columns[role] for role in guessed]
    are_flags = all(map(cells.are_flags, columns))
    return {sheet.header.roles[role] for role in guessed if are_flags}


def _win_table(sheet: Sheet) -> pd.DataFrame:
    table = pd.DataFrame({name: cells.names(sheet, name) for name in ("player_a", "player_b")})
    sheet.refuse(table["player_a"] == table["player_b"], "player_a and player_b are the same.")
    for name in ("wins_a", "wins_b", "draws"):
        counts = cells.numbers(sheet, name)
        table[name] = np.nan_to_num(counts) if name == "draws" else counts
        sheet.refuse(
            table[name].isna(), f"{sheet.header.name(name)} is missing. Write 0 for no wins."
        )
        sheet.refuse(table[name] < 0, f"{sheet.header.name(name)} is negative.")
    return table


_READERS = {FileKind.SEATS: read_seats, FileKind.MATCHES: read_matches, FileKind.WINS: _win_table}


def _lookalikes(bots: Iterable[str]) -> Iterable[str]:
    """Names that may be one bot typed in two ways. They may also be two, so they stay apart."""
    first: dict[str, str] = {}
    for bot in bots:
        plain = _SLIPS.sub("", unicodedata.normalize("NFKC", bot)).casefold()
        twin = first.setdefault(plain, bot)
        if twin != bot:
            yield f'"{twin}" and "{bot}" are rated as two bots. If they are one, spell them alike.'
