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
_PARTNERS = ("partner_a", "partner_b")
_OF_A_MATCH = (*_PARTNERS, "game", "date")
_OF_A_SEAT = ("table", "deal", "same_as", "seat", "side", "forfeit", "withdrawn", "date")

SHAPES = (
    Shape(FileKind.SEATS, ("game", "bot", "score"), ("place", *_OF_A_SEAT)),
    Shape(FileKind.SEATS, ("game", "bot", "place"), ("score", *_OF_A_SEAT)),
    Shape(FileKind.MATCHES, (*_PLAYERS, "winner"), ("score_a", "score_b", *_OF_A_MATCH)),
    Shape(FileKind.MATCHES, (*_PLAYERS, "score_a", "score_b"), _OF_A_MATCH),
    Shape(FileKind.WINS, (*_PLAYERS, "wins_a", "wins_b"), ("draws",)),
    Shape(FileKind.MATCHES, (*_PLAYERS, "result"), _OF_A_MATCH),
    Shape(FileKind.MATCHES, ("winner", "loser"), _PARTNERS),
    Shape(FileKind.SEATS, ("game", "bot", "result"), _OF_A_SEAT),
)
ROLES = tuple(dict.fromkeys(role for shape in SHAPES for role in shape.needed + shape.optional))

OWN_NAMES = {
    **{role: (role.replace("_", ""),) for role in ROLES},
    "player_a": ("playera", "bota"),
    "player_b": ("playerb", "botb"),
    "draws": ("draws", "draw", "ties"),
}
"""The headings that certainly mean each role. All others are guesses, which give way to them."""

SPELLINGS = {
    "game": "gameid match matchid gameno gamenr gamenum gamenumber matchno matchnum matchnumber",
    "bot": "player playername name model agent engine team teamname playerid",
    "score": "points pts goals",
    "place": "rank placing placement finish",
    "side": "team partnership",
    "draws": "drawn tie tied winnertie",
    "winner": "winnername winningteam winnerid wteamid wteam matchwinner preferred",
    "loser": "losername losingteam loserid lteamid lteam",
    "result": "ft ftr outcome score finalscore fulltime res",
    "date": "day round",
}

PLACES = (("home h", "away visitor visiting road a v"), ("white", "black"))
"""The sides for which two rows with the names swapped are always two matches."""
OWN_AND_OPPONENT = ("_ team player own for", "opponent opp against")
"""The sides of a row told by one player. An underscore is no word, as in a bare "score"."""
WINNER_AND_LOSER = ("winner winning w", "loser losing l")
SIDES = (
    ("a 1 one", "b 2 two"),
    *PLACES,
    ("left", "right"),
    ("first", "second"),
    ("red r", "blue b"),
    ("visitor v", "opponent o"),
    OWN_AND_OPPONENT,
)
"""Words for the two sides of a match. One takes the place of * in the headings below."""

PAIRED_HEADINGS = {
    "player": "player* *player team* *team model* *model bot* *teamname *name name* player*name "
    "team*name *fighter engine* agent* item* * *neutral *id *teamid player*id team*id",
    "partner": "partner* *partner player*partner team*partner",
    "first": "team*player1 *player1 team*playera *playera team*p1 t*p1 player*1 team*1 *1name *1",
    "second": "team*player2 *player2 team*playerb *playerb team*p2 t*p2 player*2 team*2 *2name *2",
    "score": "score* *score *teamscore player*score team*score goals* *goals *goal *teamgoals "
    "ft*g *g points* *points pts* *pts *neutralpts *runs",
    "wins": "wins* *wins win* *win player*wins team*wins winnermodel*",
}
"""The forms of the headings that come in pairs. "first" and "second" are a side's two players."""

ORDINALS = ({"1st", "2nd"}, {"first", "second", "third"}, {"place1", "place2"})
"""The headings of a finishing order, which is not read."""
FURTHER_PLAYER = re.compile(r"(player|bot|model)([34cd]|three|four)(name)?")

MEANINGFUL = re.compile(
    r"score|point|goal|result|outcome|^wins?|wins?$|won|los[ste]|draw|^tie|rank|place|forfeit"
    r"|withdr|disqual|walkover|team|partner|player|opponent|weight|count$|freq|^n$|^games$"
    r"|position"
)
"""Matches the heading of a column that might have changed the ratings, had it been read."""
KNOWN = {"deal", "side"}.union(
    *((*OWN_NAMES[role], *keys.split()) for role, keys in SPELLINGS.items() if role != "date")
)
"""The headings that might have changed the ratings, beyond those that MEANINGFUL matches."""
