"""The figures that the site shows, from one fit of all versions' games."""

from __future__ import annotations

import contextlib
import itertools
import time
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pydantic import BaseModel, ValidationError

from referee.files import replacing
from referee.ladder.players import entry_and_version

if TYPE_CHECKING:
    from referee.ratings import Ratings

_FILE = "board.json"


class Gain(NamedTuple):
    """Of a version over the latest before it that has a rating."""

    earlier: int
    elo: float
    margin: float


class Rating(NamedTuple):
    elo: float
    margin: float | None
    """Half the width of the 95% interval."""
    deals: int
    games: int
    win_rate: float
    mean_score: float | None
    forfeits: int
    provisional: bool
    bound: str
    gain: Gain | None


class Meeting(NamedTuple):
    opponent: str
    wins: float
    draws: float
    losses: float

    @property
    def win_rate(self) -> float:
        return (self.wins + self.draws / 2) / (self.wins + self.draws + self.losses)


class Board(BaseModel):
    """Both mappings are by player. One that no chain of games links to the anchor is in neither."""

    ratings: dict[str, Rating] = {}
    meetings: dict[str, list[Meeting]] = {}
    """Among those that were playing."""
    games: int = 0
    time: float = 0


def stored_board(folder: Path) -> Board:
    """That of the latest fit, to show until there is a new one."""
    with contextlib.suppress(OSError, ValidationError):
        return Board.model_validate_json((folder / _FILE).read_bytes())
    return Board()


def refit(folder: Path, playing: Collection[str]) -> Board:
    from referee import ratings
    from referee.report.standings import plain_rows
    from referee.results.dataframes import seat_frame
    from referee.results.store.reader import open_store

    began = time.time()
    with open_store(folder) as store:
        seats = seat_frame(store)[["game", "deal", "side", "bot", *ratings.RESULT_COLUMNS]]
        anchor, pinned = store.settings["anchor"]
    rated = ratings.rate(seats, anchor=(anchor, pinned))
    table = rated.table[rated.table["elo"].notna()]
    table = table[table["group"].isin(table["group"][table["bot"] == anchor])]
    if seats["withdrawn"].any():  # A paused version, against which no result counts.
        seats = seats[~seats["withdrawn"]]
        codes = seats["bot"].cat.codes.groupby(seats["deal"])
        seats = seats[codes.transform("min") != codes.transform("max")]
    by_bot = seats.groupby("bot", observed=True)
    deals, forfeits = by_bot["deal"].nunique().to_dict(), by_bot["forfeit"].sum().to_dict()
    gains = _gains(rated, list(table["bot"]))

    board = Board(games=seats["game"].nunique(), time=began)
    for row in plain_rows(table):
        bot, high = row["bot"], row["elo_high"]
        board.ratings[bot] = Rating(
            **{key: row[key] for key in Rating._fields if key in row},
            margin=None if high is None else high - row["elo"],
            deals=deals[bot],
            forfeits=forfeits[bot],
            gain=gains.get(bot),
        )
    met, shown = rated.head_to_head, board.ratings.keys() & playing
    for row in plain_rows(met[met["bot"].isin(shown) & met["opponent"].isin(shown)]):
        meeting = Meeting(*(row[key] for key in Meeting._fields))
        board.meetings.setdefault(row["bot"], []).append(meeting)
    with replacing(folder / _FILE) as draft:
        draft.write_text(board.model_dump_json(), encoding="utf-8")
    return board


def _gains(rated: Ratings, players: Collection[str]) -> dict[str, Gain]:
    versions = sorted((*found, bot) for bot in players if (found := entry_and_version(bot)))
    steps = [(old, new) for old, new in itertools.pairwise(versions) if old[0] == new[0]]
    leads = rated.differences([(new[2], old[2]) for old, new in steps])
    return {
        new[2]: Gain(old[1], lead.elo, lead.high - lead.elo)
        for (old, new), lead in zip(steps, leads, strict=True)
        if lead and lead.high is not None
    }
