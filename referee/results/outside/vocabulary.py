"""The shapes of result files, and the headings that their columns commonly have.

Headings are in lower case with nothing between their words, the likeliest first.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum


class FileKind(Enum):
    SEATS = "one row per seat"
    MATCHES = "one row per match"
    WINS = "a win table"


@dataclass(frozen=True)
class Shape:
    kind: FileKind
    needed: tuple[str, ...]
    optional: tuple[str, ...] = ()


_PLAYERS = ("player_a", "player_b")
_OF_A_SEAT = ("table", "deal", "seat", "side", "forfeit", "withdrawn", "date")

SHAPES = (
    Shape(FileKind.SEATS, ("game", "bot", "score"), ("place", *_OF_A_SEAT)),
    Shape(FileKind.SEATS, ("game", "bot", "place"), ("score", *_OF_A_SEAT)),
    Shape(FileKind.MATCHES, (*_PLAYERS, "winner"), ("score_a", "score_b", "date")),
    Shape(FileKind.MATCHES, (*_PLAYERS, "score_a", "score_b"), ("date",)),
    Shape(FileKind.WINS, (*_PLAYERS, "wins_a", "wins_b"), ("draws",)),
    Shape(FileKind.MATCHES, (*_PLAYERS, "result"), ("date",)),
    Shape(FileKind.MATCHES, ("winner", "loser")),
)
ROLES = tuple(dict.fromkeys(role for shape in SHAPES for role in shape.needed + shape.optional))

OWN_NAMES = {
    **{role: (role.replace("_", ""),) for role in ROLES if role != "date"},
    "player_a": ("playera", "bota"),
    "player_b": ("playerb", "botb"),
    "draws": ("draws", "draw", "ties"),
}
"""These headings are certain. All that follow are guesses, which give way to them."""

HEADINGS = {
    "game": "gameid match matchid gameno gamenumber",
    "bot": "player playername name model agent engine team playerid",
    "score": "points pts goals",
    "place": "rank placing placement finish",
    "side": "team partnership",
    "draws": "drawn tie tied winnertie",
    "winner": "winnername winningteam winnerid wteamid wteam matchwinner preferred",
    "loser": "losername losingteam loserid lteamid lteam",
    "result": "ft ftr outcome score finalscore fulltime res",
    "date": "date day round",
}

SIDES = (
    ("a 1 one", "b 2 two"),
    ("home h", "away visitor visiting road a v"),
    ("white", "black"),
    ("left", "right"),
    ("first", "second"),
    ("red r", "blue b"),
    ("visitor v", "opponent o"),
)
"""Words for the two sides of a match. One takes the place of * in the headings below."""

PAIRED_HEADINGS = {
    "player": "player* *player team* *team model* *model bot* *teamname *name name* player*name "
    "team*name *fighter engine* agent* item* * *neutral *id *teamid player*id team*id",
    "score": "score* *score *teamscore player*score team*score goals* *goals *goal *teamgoals "
    "ft*g *g points* *points pts* *pts *neutralpts *runs",
    "wins": "wins* *wins win* *win player*wins team*wins winnermodel*",
}

MEANINGFUL = re.compile(
    r"score|point|goal|result|outcome|^wins?|wins?$|won|los[ste]|draw|^tie|rank|place|forfeit"
    r"|withdr|disqual|walkover|team|partner|player|opponent|weight|count$|freq|^n$|^games$"
    r"|position"
)
"""In the heading of a column that might have changed the ratings, had it been read."""
