"""Reads a sheet that has one row per seat."""

from __future__ import annotations

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from referee.ratings.files import cells
from referee.ratings.files.sheet import Sheet

MAX_COMPARISONS_IN_A_DEAL = 5_000_000


def read_seats(sheet: Sheet) -> pd.DataFrame:
    """The rows as `rate` takes them."""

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
            "place": _by_result(sheet)
            if "result" in sheet.columns
            else cells.numbers(sheet, "place"),
            "forfeit": cells.flags(sheet, "forfeit"),
            "withdrawn": cells.flags(sheet, "withdrawn"),
        }
    )
    if "same_as" in sheet.columns:
        seats["same_as"] = np.asarray(labels("same_as", seats["deal"]))
    for name in seats.columns.intersection(["table", "deal", "same_as"]):
        strays = seats[name] != seats.groupby("game")[name].transform("first")
        sheet.refuse(strays, f"its game is also in another {name}. Number all games differently.")
    twice = seats[["game"]].assign(seat=np.asarray(seat)).duplicated()
    sheet.refuse(twice, "this seat of this game is also in an earlier row.")
    _check_repeated_names(sheet, seats)
    if "side" in sheet.header.guessed:
        _check_guessed_side(sheet, seats)
    if "place" in sheet.header.guessed:
        _check_guessed_place(sheet, seats)

    seats["withdrawn"] = seats.groupby("bot", observed=True)["withdrawn"].transform("any")
    seats["place"] = _places(sheet, seats)
    _check_contests(sheet, seats)
    return seats


def _by_result(sheet: Sheet) -> NDArray[np.float64]:
    """Return places for results such as "win" and "loss"."""
    shares = {cell: cells.share_won(cell) for cell in set(sheet.columns["result"])}
    places = np.array([1 - shares[cell] for cell in sheet.columns["result"]])
    sheet.refuse(
        np.isnan(places),
        f"{sheet.header.name('result')} is none of win, draw and loss, or 1, 0.5 and 0. If it is a "
        f"score or a place, add {sheet.header.flag('score', 'result')} or the like.",
    )
    return places


def low_score_wins(sheet: Sheet) -> bool:
    """Whether such places as can be read go to the lower scores."""
    if not {"place", "score"} <= sheet.columns.keys():
        return False
    rows = pd.DataFrame({role: sheet.columns[role] for role in ("place", "score")})
    rows = rows.apply(pd.to_numeric, errors="coerce")
    games = rows.groupby(np.array(sheet.columns["game"]))
    gaps = (rows - games.transform("mean"))[rows["place"] <= games["place"].transform("size")]
    agreement = np.sign(gaps["place"] * gaps["score"])
    return bool(agreement.sum() > np.abs(agreement).sum() * 0.6)


def _check_repeated_names(sheet: Sheet, seats: pd.DataFrame) -> None:
    """A bot may hold several seats, but more often `game` holds a title, such as Hearts."""
    if "seat" in sheet.columns:
        return
    again = seats.duplicated(["game", "bot"])
    if "date" in sheet.columns:
        dated = seats[["game", "bot"]].assign(date=sheet.columns["date"])
        sheet.refuse(
            again & ~dated.duplicated(),
            f'one name has several rows in one game, and "{sheet.header.name("date")}" differs '
            "between them. Give each game its own label, or name the column that has one, as in "
            f"{sheet.header.flag('game', 'date')}.",
        )
    sheet.warn(
        again & ~seats.duplicated(["game", "bot", "side"]),
        "repeats a name within its game, and was read as another seat. If it is another game, "
        "give each game its own label.",
    )


def _check_guessed_side(sheet: Sheet, seats: pd.DataFrame) -> None:
    """A "team" may be a club, whose members meet by chance and as opponents."""
    games = seats.groupby("game")["side"]
    sides, size = games.transform("nunique"), games.transform("size")
    sheet.refuse(
        ((sides == 1) & (size > 1)) | ((sides == size) & (size > 2) & bool((sides < size).any())),
        f'"{sheet.header.name("side")}" does not split this game into partnerships. If it is the '
        f"side all the same, add {sheet.header.flag('side', 'side')}.",
    )


def _check_guessed_place(sheet: Sheet, seats: pd.DataFrame) -> None:
    """A "rank" may be a seeding. Real places mostly follow the scores, upwards or downwards."""
    scores = seats.groupby(["game", "side"])["score"].transform("mean")
    ranked = seats.assign(score=scores).sort_values("place").groupby("game")
    steps = np.sign(ranked["score"].diff())[ranked["place"].diff() > 0]
    rises, falls = (steps > 0).sum(), (steps < 0).sum()
    games = seats.groupby("game")["place"]
    sheet.refuse(
        (games.transform("min") > games.transform("size")) | (min(rises, falls) > len(steps) / 5),
        f'"{sheet.header.name("place")}" does not look like the place in a game. If it is, add '
        f"{sheet.header.flag('place', 'place')}.",
    )


def _places(sheet: Sheet, seats: pd.DataFrame) -> pd.Series:
    """Each side's place as given or, where no places are, by the mean score of its seats."""
    sides = seats.groupby(["game", "side"])
    played = ~sides["forfeit"].transform("any")
    if seats["place"].isna().all():
        sheet.refuse(played & seats["score"].isna(), "there is neither a score nor a place.")
        return -sides["score"].transform("mean")
    sheet.refuse(played & seats["place"].isna(), "place is missing, though other rows have one.")
    apart = played & (seats["place"] != sides["place"].transform("first"))
    sheet.refuse(apart, "its place differs from that of its partner on the same side.")
    return seats["place"]


def _check_contests(sheet: Sheet, seats: pd.DataFrame) -> None:
    alone = ~seats["game"].duplicated(keep=False)
    if seats["score"].notna().any():
        unscored = alone & seats["score"].isna() & ~seats["forfeit"]
        sheet.refuse(unscored, "score is missing, and games of one seat are compared by score.")

    contest = seats["game"].where(~alone, -1 - seats["deal"])
    rivals = contest.groupby(contest).transform("size") - 1
    if alone.all() and "deal" not in sheet.columns:
        raise sheet.error(
            0,
            "no two rows share a game. Give the seats of a game the same number, or add a deal "
            "column, within which games of one seat are compared.",
        )
    if rivals.any():
        sheet.warn(rivals == 0, "has no opponent in its game or deal.")
    sheet.refuse(
        rivals.groupby(seats["deal"]).transform("sum") > 2 * MAX_COMPARISONS_IN_A_DEAL,
        f"its deal makes over {MAX_COMPARISONS_IN_A_DEAL:,} comparisons. Check the game and deal.",
    )
