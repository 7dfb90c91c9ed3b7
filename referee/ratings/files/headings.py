"""Works out from a header which shape a file has, and which column has which role."""

from __future__ import annotations

import itertools
import re
import shlex
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from referee.ratings.files.vocabulary import (
    FURTHER_PLAYER,
    HEADINGS,
    MEANINGFUL,
    OWN_NAMES,
    PAIRED_HEADINGS,
    SHAPES,
    SIDES,
    WINNER_AND_LOSER,
    FileKind,
    Shape,
)

MOST_LISTED = 20
_NEEDS = (
    "One row per match needs player_a and player_b, with score_a and score_b, result or winner; "
    "or only winner and loser.\nOne row per seat needs game, bot and score, place or result.\n"
    "A win table needs player_a, player_b, wins_a and wins_b."
)


@dataclass(frozen=True)
class Header:
    """A row, read as the header of one shape."""

    headings: list[str]
    shape: Shape
    roles: dict[str, int]
    """The column of each role that was found."""
    guessed: frozenset[str]
    """The roles that are neither under their own name nor chosen by the user.

    The date is not among them, as it is only used in checks.
    """
    chosen: Mapping[str, str]

    def name(self, role: str) -> str:
        return shortened(self.headings[self.roles[role]]) if role in self.roles else role

    def flag(self, role: str, column: str) -> str:
        """The flag that gives `role` to the column that now has the role `column`."""
        return f"--column {shlex.quote(f'{role}={self.headings[self.roles[column]]}')}"

    @property
    def sides(self) -> tuple[str, str] | None:
        """The words with which the headings tell player_a's side from player_b's."""
        if not {"player_a", "player_b"} <= self.roles.keys():
            return None
        return _sides_of(*(self.headings[self.roles[role]] for role in ("player_a", "player_b")))

    @property
    def missing(self) -> list[str]:
        return [role for role in self.shape.needed if role not in self.roles]

    @property
    def certain(self) -> bool:
        """Whether the file has its shape without any guess."""
        return not self.missing and self.guessed.isdisjoint(self.shape.needed)

    @property
    def likeness(self) -> tuple[bool, int, int]:
        """How much the row looks like a header. A few known words may as well be a result."""
        if not self.missing:
            return True, len(self.roles), 0
        own = len(self.roles.keys() - self.guessed)
        is_title = sum(map(bool, self.headings)) < 2
        return False, own if own > 1 else 0, 0 if is_title else len(self.headings)

    @property
    def objection(self) -> str:
        """Why the file cannot be read under this header, if it cannot."""
        keys = [key_of(heading) for heading in self.headings]
        found = f"The headings are {_listed(self.headings)}."
        for role, heading in self.chosen.items():
            if heading and role not in self.roles:
                if key_of(heading) not in keys:
                    return f'--column {role}: there is no heading "{heading}". {found}'
                return (
                    f"--column {role} does not go with the other columns, or its heading has "
                    f"another role.\n{_NEEDS}"
                )
        if self.missing:
            lacks = f"the header lacks {', '.join(self.missing)}"
            return (
                f"{lacks if len(self.roles) > 1 else 'the columns are not recognised'}. {found}\n"
                f"Name the columns with --column ROLE=HEADING, as in --column "
                f"{self.missing[0] if self.roles else 'player_a'}=HEADING, or add a header if "
                f"this row is a result.\n{_NEEDS}"
            )
        for role in self.roles:
            if role not in self.chosen and sum(key in OWN_NAMES.get(role, ()) for key in keys) > 1:
                return f'two columns mean "{role}". Remove or rename one.'
        further = [heading for heading in self._unread if FURTHER_PLAYER.fullmatch(key_of(heading))]
        if further and "player_a" in self.roles and "partner_a" not in self.chosen:
            return (
                f"a row also has {_listed(further)}, and nothing says who plays with whom. For "
                "doubles, name player_a, partner_a, player_b and partner_b with --column "
                "ROLE=HEADING. Otherwise write one row per seat, under game, bot and score."
            )
        return ""

    @property
    def reading(self) -> str:
        read = ", ".join(
            role if self.name(role) == role else f'"{self.name(role)}" as {role}'
            for role in sorted(self.roles, key=self.roles.__getitem__)
        )
        rest = f" Not read: {_listed(self._unread)}." if self._unread else ""
        return f"{self.shape.kind.value}, from {read}.{rest}"

    @property
    def doubt(self) -> str:
        """A warning of the columns that were not read, though they may bear on the results."""
        known = {word for role in HEADINGS if role != "date" for word in _spellings(role)}
        known.update(("deal", "side"))
        doubtful = [h for h in self._unread if key_of(h) in known or MEANINGFUL.search(key_of(h))]
        if not doubtful:
            return ""
        return (
            f"{_listed(doubtful)} may bear on the results, but {'were' if doubtful[1:] else 'was'} "
            "not read. To use a column, add --column ROLE=HEADING."
        )

    @property
    def _unread(self) -> list[str]:
        read = set(self.roles.values())
        return [heading for at, heading in enumerate(self.headings) if heading and at not in read]


def interpret(
    cells: Sequence[str], chosen: Mapping[str, str], flags: Collection[int] = ()
) -> Header:
    """Read a row as the header of the shape that it fits best, without the columns of `flags`."""
    headings = [cell.strip() for cell in cells]
    keys = [key_of(heading) for heading in headings]
    columns: dict[str, int] = {}
    uses = Counter(keys)
    for at, key in enumerate(keys):
        if at not in flags:
            columns.setdefault(key, at)
    # In "Visitor, PTS, Home, PTS", each score belongs to the name before it.
    for at, key in enumerate(keys[1:], 1):
        if key and uses[key] > 1:
            columns.setdefault(keys[at - 1] + key, at)

    def fit(header: Header) -> tuple[int, bool, int, int]:
        complete = not header.missing
        # Seats or wins under their own headings are that, whatever else the file holds.
        kind = header.shape.kind
        own = header.certain * {FileKind.WINS: 2, FileKind.SEATS: 1, FileKind.MATCHES: 0}[kind]
        near = len(header.shape.needed) - 2 * len(header.missing)
        wanted = sum(role in header.roles for role in chosen)
        return wanted, complete, 0 if complete else near, own

    headers = [_as_shape(shape, headings, columns, chosen) for shape in SHAPES]
    return max(headers, key=fit)


def key_of(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def shortened(cell: str) -> str:
    return cell if len(cell) <= 40 else f"{cell[:40]}…"


def _sides_of(first: str, second: str) -> tuple[str, str] | None:
    for stem, pair in itertools.product(("player", "first"), SIDES):
        for ours, theirs in (pair, pair[::-1]):
            if key_of(first) in _paired(stem, ours) and key_of(second) in _paired(stem, theirs):
                return ours, theirs
    return None


def _as_shape(
    shape: Shape, headings: list[str], columns: Mapping[str, int], chosen: Mapping[str, str]
) -> Header:
    wanted = shape.needed + shape.optional
    roles: dict[str, int] = {}

    def free(keys: Iterable[str]) -> int | None:
        found = (columns[key] for key in keys if key in columns)
        return next((at for at in found if at not in roles.values()), None)

    def take(role: str, at: int | None) -> None:
        if role in wanted and role not in roles and at is not None and chosen.get(role) != "":
            roles[role] = at

    def pair(role: str, stem: str, sides: tuple[str, str]) -> dict[str, int | None]:
        names = ("winner", "loser") if role == "winner" else (f"{role}_a", f"{role}_b")
        return {name: free(_paired(stem, words)) for name, words in zip(names, sides, strict=True)}

    def take_all(found: dict[str, int | None]) -> None:
        if all(role in roles or at is not None for role, at in found.items()):
            for role, at in found.items():
                if role not in chosen:
                    take(role, at)

    for role, heading in chosen.items():
        exact = heading in headings and headings.index(heading) not in roles.values()
        take(role, headings.index(heading) if exact else free([key_of(heading)]))
    unsettled = [role for role in wanted if role not in chosen]
    for role in unsettled:
        take(role, free(OWN_NAMES.get(role, ())))
    certain = set(roles)

    for sides in SIDES:
        take_all(pair("player", "player", sides))
    for role, sides in (*(("player", each) for each in SIDES), ("winner", WINNER_AND_LOSER)):
        firsts = pair(role, "first", sides)
        if firsts.keys() <= set(wanted) - roles.keys() and "partner_a" in wanted:
            take_all(firsts | pair("partner", "second", sides))
    if "player_a" in roles and "player_b" in roles:
        # The scores follow the names, so that home's goals never go to the away team.
        sides = _sides_of(headings[roles["player_a"]], headings[roles["player_b"]]) or SIDES[0]
        for stem in ("partner", "score", "wins"):
            take_all(pair(stem, stem, sides))
    for role in unsettled:
        take(role, free(_spellings(role)))
    return Header(headings, shape, roles, frozenset(roles.keys() - certain - {"date"}), chosen)


def _spellings(role: str) -> list[str]:
    return [*OWN_NAMES.get(role, ()), *HEADINGS.get(role, "").split()]


@cache
def _paired(stem: str, words: str) -> list[str]:
    forms = PAIRED_HEADINGS[stem].split()
    keys = (form.replace("*", word.strip("_")) for form in forms for word in words.split())
    return list(filter(None, keys))


def _listed(headings: Sequence[str]) -> str:
    shown = [f'"{shortened(heading)}"' for heading in headings if heading]
    more = f" and {len(shown) - MOST_LISTED} more" if len(shown) > MOST_LISTED else ""
    return ", ".join(shown[:MOST_LISTED]) + more
