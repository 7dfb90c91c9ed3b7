"""Reads results from anywhere: a CSV file with one row per seat, or a win table."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from referee.errors import InputError
from referee.results.outside import cells
from referee.results.outside.sheet import Sheet, read_sheet

MAX_BOTS = 2000
MAX_COMPARISONS_IN_A_DEAL = 5_000_000

SEAT_COLUMNS = ("game", "table", "deal", "seat", "side", "bot", "score", "place")
WIN_COLUMNS = ("player_a", "player_b", "wins_a", "wins_b")
_HEADINGS = {
    **{name.replace("_", ""): name for name in (*SEAT_COLUMNS, *WIN_COLUMNS)},
    **{name: name for name in ("forfeit", "withdrawn", "draws")},
    **{"bota": "player_a", "botb": "player_b", "draw": "draws", "ties": "draws"},
}
# Blanks, colour codes, markup and closing punctuation, as copying and typing leave them in a name.
_SLIPS = re.compile(r"\x1b\[[\d;]*m|</?\w+>|[\s\x00-\x1f\u200b*`]|[.,;:]$")


@dataclass(frozen=True)
class OutsideResults:
    rows: pd.DataFrame
    """What `rate_wins` takes if this is a win table, else what `rate` takes."""
    is_win_table: bool
    bots: list[str]
    warnings: tuple[str, ...]


def read_results(path: Path) -> OutsideResults:
    """Raises InputError with the row and the cause, for whatever cannot be read with certainty."""
    sheet = read_sheet(path, _HEADINGS, _objection)
    is_win_table = all(name in sheet.columns for name in WIN_COLUMNS)
    rows = _win_table(sheet) if is_win_table else _seats(sheet)
    columns = ("player_a", "player_b") if is_win_table else ("bot",)
    bots = sorted({bot for column in columns for bot in rows[column].unique()})
    if len(bots) > MAX_BOTS:
        raise InputError(f"{path}: has {len(bots):,} bots, and at most {MAX_BOTS:,} can be rated.")
    return OutsideResults(rows, is_win_table, bots, (*sheet.warnings, *_lookalikes(bots)))


def _objection(columns: Collection[str]) -> str:
    for_wins = [name for name in WIN_COLUMNS if name not in columns]
    for_seats = [name for name in ("game", "bot") if name not in columns]
    if "score" not in columns and "place" not in columns:
        for_seats.append("score or place")
    if not (for_wins and for_seats):
        return ""
    missing = ", ".join(for_wins if len(for_wins) < len(for_seats) else for_seats)
    return (
        f"{f'the header lacks {missing}' if any(columns) else 'there is no header'}. Results need "
        f"the columns game, bot and score or place; a win table needs {', '.join(WIN_COLUMNS)}."
    )


def _win_table(sheet: Sheet) -> pd.DataFrame:
    table = pd.DataFrame({name: cells.names(sheet, name) for name in ("player_a", "player_b")})
    _refuse(sheet, table["player_a"] == table["player_b"], "player_a and player_b are the same.")
    for name in ("wins_a", "wins_b", "draws"):
        counts = cells.numbers(sheet, name)
        table[name] = np.nan_to_num(counts) if name == "draws" else counts
        _refuse(sheet, table[name].isna(), f"{name} is missing. Write 0 for no wins.")
        _refuse(sheet, table[name] < 0, f"{name} is negative.")
    return table


def _seats(sheet: Sheet) -> pd.DataFrame:
    def labels(column: str, otherwise: ArrayLike) -> ArrayLike:
        filled = any(cell.strip() for cell in sheet.columns.get(column, ()))
        return cells.labels(sheet, column) if filled else otherwise

    game = cells.labels(sheet, "game")
    seat = labels("seat", np.arange(len(game)))
    seats = pd.DataFrame(
        {
            "game": game,
            "table": labels("table", 0),
            "deal": labels("deal", game),
            "side": labels("side", seat),
            "bot": pd.Categorical(cells.names(sheet, "bot")),
            "score": cells.numbers(sheet, "score"),
            "place": cells.numbers(sheet, "place"),
            "forfeit": cells.flags(sheet, "forfeit"),
            "withdrawn": cells.flags(sheet, "withdrawn"),
        }
    )
    for name in ("table", "deal"):
        strays = seats[name] != seats.groupby("game")[name].transform("first")
        _refuse(sheet, strays, f"its game is also in another {name}. Number all games differently.")
    twice = seats[["game"]].assign(seat=np.asarray(seat)).duplicated()
    _refuse(sheet, twice, "this seat of this game is also in an earlier row.")

    seats["withdrawn"] = seats.groupby("bot", observed=True)["withdrawn"].transform("any")
    seats["place"] = _places(sheet, seats)
    _check_contests(sheet, seats)
    return seats


def _places(sheet: Sheet, seats: pd.DataFrame) -> pd.Series:
    """Each side's place as given or, where no places are, by the mean score of its seats."""
    sides = seats.groupby(["game", "side"])
    played = ~sides["forfeit"].transform("any")
    if seats["place"].isna().all():
        _refuse(sheet, played & seats["score"].isna(), "there is neither a score nor a place.")
        return -sides["score"].transform("mean")
    _refuse(sheet, played & seats["place"].isna(), "place is missing, though other rows have one.")
    apart = played & (seats["place"] != sides["place"].transform("first"))
    _refuse(sheet, apart, "its place differs from that of its partner on the same side.")
    return seats["place"]


def _check_contests(sheet: Sheet, seats: pd.DataFrame) -> None:
    alone = ~seats["game"].duplicated(keep=False)
    if seats["score"].notna().any():
        unscored = alone & seats["score"].isna() & ~seats["forfeit"]
        _refuse(sheet, unscored, "score is missing, and games of one seat are compared by score.")

    contest = seats["game"].where(~alone, -1 - seats["deal"])
    rivals = contest.groupby(contest).transform("size") - 1
    if alone.all() and "deal" not in sheet.columns:
        raise sheet.error(
            0,
            "no two rows share a game. Give the seats of a game the same number, or add a deal "
            "column, within which games of one seat are compared.",
        )
    if 0 < (unmatched := np.flatnonzero(rivals == 0)).size < len(seats):
        more = f", like {len(unmatched) - 1} more," if len(unmatched) > 1 else ""
        row = sheet.rows[unmatched[0]]
        sheet.warnings.append(f"{sheet.path}: row {row}{more} has no opponent in its game or deal.")
    _refuse(
        sheet,
        rivals.groupby(seats["deal"]).transform("sum") > 2 * MAX_COMPARISONS_IN_A_DEAL,
        f"its deal makes over {MAX_COMPARISONS_IN_A_DEAL:,} comparisons. Check the game and deal.",
    )


def _refuse(sheet: Sheet, wrong: pd.Series, cause: str) -> None:
    if wrong.any():
        raise sheet.error(int(wrong.argmax()), cause)


def _lookalikes(bots: Iterable[str]) -> Iterable[str]:
    """Names that may be one bot typed in two ways. They may also be two, so they stay apart."""
    first: dict[str, str] = {}
    for bot in bots:
        plain = _SLIPS.sub("", unicodedata.normalize("NFKC", bot)).casefold()
        twin = first.setdefault(plain, bot)
        if twin != bot:
            yield f'"{twin}" and "{bot}" are rated as two bots. If they are one, spell them alike.'
