"""What a roster or a correction will do to a contest's people and entries."""

from __future__ import annotations

import difflib
import hashlib
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from referee.contest.entries.wording import some_of
from referee.contest.people.class_list import Row, username_from
from referee.contest.people.matching import Match, match_rows
from referee.contest.people.placing import Placement
from referee.contest.people.register import KnownPerson, Register, words_of
from referee.contest.people.sheet_of_people import key_of
from referee.tomlfile import LONGEST_NAME

_ALIKE = 0.5
"""How much of two spellings of one name is the same, at least."""


class Verdict(StrEnum):
    REFUSE = "refuse"
    MOVE = "move"
    CORRECT = "correct"
    ADD = "add"
    LEAVE = "leave as is"


class Change(NamedTuple):
    """What becomes of one row."""

    row: Row
    verdict: Verdict
    before: KnownPerson | None
    after: KnownPerson | None
    """The person afterwards, or None if the row is refused."""
    details: tuple[str, ...]
    choices: tuple[KnownPerson | None, ...]
    """Whom else the row may be about. None is somebody new."""

    @property
    def name(self) -> str:
        person = self.after or self.before
        return person.name if person else self.row.name or self.row.username or "Somebody"


@dataclass(frozen=True)
class Plan:
    register: Register = field(repr=False)
    """The people and entries from which it was worked out."""
    changes: list[Change]
    """One for each row, in their order."""
    made: list[str]
    renamed: dict[str, str]
    is_team: dict[str, bool]
    """Whether each entry is now a team, by its new name, for those where that changes."""
    deleted: list[str]
    """The entries that are left with nobody and no code."""
    withdrawn: list[str]
    """The entries that are left with nobody. Their versions are kept."""
    notes: list[str]
    """What happens to the entries, in words."""
    cautions: list[str]
    """What must not happen unless whoever asks for the plan has agreed to it."""

    @property
    def digest(self) -> str:
        """Return text that is the same only for plans that do and say the same."""
        return hashlib.sha256(repr(self).encode()).hexdigest()

    @property
    def does_anything(self) -> bool:
        idle = Verdict.LEAVE, Verdict.REFUSE
        return bool(self.is_team) or any(each.verdict not in idle for each in self.changes)


def make_plan(rows: Sequence[Row], register: Register) -> Plan:
    """Return what these rows do. Nothing is changed, and a refused row stops no other."""
    matches = match_rows(rows, register)
    people = _as_corrected(rows, matches, register)
    placement = Placement(
        register,
        {person.key: person for person in people if person},
        {person.key: row for row, person in zip(rows, people, strict=True) if person},
    )
    changes = [
        _change(*each, placement, register) for each in zip(rows, matches, people, strict=True)
    ]

    occupied, renamed = set(placement.entry_of.values()), placement.renamed
    left = [register.entries[n] for n, had in register.members.items() if had and n not in occupied]
    deleted = [entry.name for entry in left if not entry.has_code]
    withdrawn = [entry.name for entry in left if entry.has_code and not entry.is_withdrawn]
    teams = {name for name, entry in register.entries.items() if entry.is_team}
    return Plan(
        register,
        changes,
        placement.made,
        renamed,
        {renamed.get(n, n): flag for n, flag in placement.is_team.items() if flag != (n in teams)},
        deleted,
        withdrawn,
        notes=[
            *(
                f'The entry "{old}" keeps its name and is not called "{new}", because its versions '
                "and their games are stored under that name."
                for old, new in placement.kept.items()
            ),
            *(f'The entry "{name}" is left empty, and is deleted.' for name in deleted),
        ],
        cautions=[
            *_strangers(changes, placement, register),
            *(
                f'Nobody is left in "{name}", so it is withdrawn. Its versions are kept, and the '
                "organiser can restore it."
                for name in withdrawn
            ),
            *(
                f'The exceptions of "{entry.name}", such as an extension, do not move with its '
                "people. Give them anew to the entry that should have them."
                for entry in left
                if entry.has_exceptions
            ),
            *_identities(changes),
        ],
    )


def _as_corrected(
    rows: Sequence[Row], matches: Sequence[Match], register: Register
) -> list[KnownPerson | None]:
    """Return each row's person as the row has them. Those who are new get negative keys."""
    taken = {each.username for each in register.people.values()}
    taken |= {each.other_username or "" for each in register.people.values()}
    taken |= {row.username or "" for row in rows}
    people: list[KnownPerson | None] = []
    for number, (row, match) in enumerate(zip(rows, matches, strict=True), 1):
        if match.refusal:
            people.append(None)
        elif match.person:
            people.append(_corrected(match.person, row))
        else:
            username = row.username or next(each for each in _usernames(row) if each not in taken)
            taken.add(username)
            new = KnownPerson(-number, row.name or username, username, row.platform_id or "")
            people.append(new._replace(from_roster=True))
    return people


def _usernames(row: Row) -> Iterator[str]:
    stem = username_from(row.platform_id or row.name or "")[:LONGEST_NAME] or "student"
    yield stem
    yield from (f"{stem}.{number}" for number in itertools.count(2))


def _corrected(person: KnownPerson, row: Row) -> KnownPerson:
    username, other = row.username or person.username, person.other_username
    if username != person.username and other in (None, username):
        other = person.username if person.has_joined else None
    return person._replace(
        name=row.name or person.name,
        username=username,
        other_username=other,
        platform_id=_corrected_id(person.platform_id, row),
        from_roster=person.from_roster or bool(row.place or row.platform_id or row.absorbs),
    )


def _corrected_id(known: str, row: Row) -> str:
    if row.platform_id is None:
        return known
    # A spreadsheet drops a number's first zeros, or adds ".0", merely by saving the file.
    key = key_of(row.platform_id)
    return known if row.place and key.isdecimal() and key == key_of(known) else row.platform_id


def _change(
    row: Row, match: Match, person: KnownPerson | None, placement: Placement, register: Register
) -> Change:
    before, choices = match.person, tuple(match.choices)
    if not person or person.key in placement.refusals:
        refusal = placement.refusals[person.key] if person else match.refusal
        return Change(row, Verdict.REFUSE, before, None, (refusal,), choices)
    entry = placement.entry_of[person.key]
    after = person._replace(entry=placement.renamed.get(entry, entry))
    if not before:
        return Change(row, Verdict.ADD, None, after, (), choices)
    facts = {"name": "name", "username": "username", "id": "platform_id", "entry": "entry"}
    details = [
        f"The {word} changes from {_quoted(old)} to {_quoted(new)}."
        for word, fact in facts.items()
        if (old := getattr(before, fact)) != (new := getattr(after, fact))
    ]
    if after.other_username and after.username != before.username:
        details.append(f'They can still sign in as "{after.other_username}".')
    if row.absorbs:
        gone = register.people[row.absorbs]
        details.append(f"The account {gone.label} is deleted, with its password, link and tokens.")
    elif after.from_roster and not before.from_roster:
        details.append("They joined by a code, and now count as on the roster.")
    moves = entry != before.entry
    verdict = Verdict.MOVE if moves else Verdict.CORRECT if details else Verdict.LEAVE
    return Change(row, verdict, before, after, tuple(details), choices)


def _quoted(text: str) -> str:
    return f'"{text}"' if text else "nothing"


def _strangers(changes: list[Change], placement: Placement, register: Register) -> Iterator[str]:
    """Yield a caution wherever somebody joins code, or people whom the rows do not name."""
    named, arrivals = set(), defaultdict(list)
    for each in changes:
        if each.after:
            named.add(each.after.key)
            if each.verdict in (Verdict.ADD, Verdict.MOVE):
                arrivals[placement.entry_of[each.after.key]].append(each.after.name)
    for name, arriving in arrivals.items():
        if not (entry := register.entries.get(name)):
            continue
        staying = [p for p in register.members[name] if placement.entry_of.get(p.key) == name]
        has_code = entry.has_code or entry.has_uploads
        if has_code or entry.is_withdrawn or any(p.key not in named for p in staying):
            state = "withdrawn " * entry.is_withdrawn
            others = f" with {some_of([p.name for p in staying])}" if staying else ""
            sight = ", and see what has been uploaded to it" * has_code
            yield f'{some_of(arriving, 20)} will be in the {state}entry "{name}"{others}{sight}.'


def _identities(changes: list[Change]) -> Iterator[str]:
    """Yield a caution wherever one person's account may be about to stand for another."""
    for row, _, before, after, *_ in changes:
        if not before or not after:
            continue
        if not before.from_roster and (row.place or row.absorbs):
            number = f", with the id {after.platform_id}" if after.platform_id else ""
            yield (
                f"Whoever joined by a code as {before.label} will be graded as the roster's "
                f'"{after.name}"{number}. Anybody with a code can give any name, so make sure who '
                "that is."
            )
        elif row.place and before.name not in (after.name, before.username):
            old, new = (" ".join(words_of(each.name)) for each in (before, after))
            if difflib.SequenceMatcher(None, old, new).ratio() < _ALIKE:
                yield (
                    f'{before.label} gets quite another name, "{after.name}". If that is another '
                    "person, give them an id and a username of their own."
                )
