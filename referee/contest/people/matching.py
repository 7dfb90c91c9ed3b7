"""Which known person each row of a roster is about."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from referee.contest.people.class_list import Row, username_from
from referee.contest.people.register import KnownPerson, Register, folded, words_of
from referee.contest.people.sheet_of_people import key_of

_GONE = "That account or its entry no longer exists."
_MOST_CHOICES = 5
_MOST_NAMESAKES = 50
"""No more are looked at, so that a list of one name over and over is as quick as any."""


@dataclass
class Match:
    person: KnownPerson | None = None
    """The known person whom the row is about, or None for somebody new."""
    refusal: str = ""
    choices: list[KnownPerson | None] = field(default_factory=list)
    """Whom else the row may be about, where only the organiser can know. None is somebody new."""


def match_rows(rows: Sequence[Row], register: Register) -> list[Match]:
    """Return a match for each row: by its username, or else by its id, or else by its name."""
    return _Matcher(register).matches(rows)


class _Matcher:
    def __init__(self, register: Register) -> None:
        self._register = register
        self._by_username: dict[str, KnownPerson] = {}
        self._by_id: dict[str, list[KnownPerson]] = defaultdict(list)
        self._by_name: dict[tuple[str, ...], list[KnownPerson]] = defaultdict(list)
        self._claimed: dict[int, Row] = {}
        for person in register.people.values():
            for username in filter(None, (person.username, person.other_username)):
                self._by_username[username] = person
            if key_of(person.platform_id):
                self._by_id[key_of(person.platform_id)].append(person)
            if person.entry:
                self._by_name[words_of(person.name)].append(person)

    def matches(self, rows: Sequence[Row]) -> list[Match]:
        seen: dict[tuple[str, str], Row] = {}
        found = [self._claim(row, _repetition(row, seen) or self._by_key(row)) for row in rows]
        open_rows = [each for each in zip(rows, found, strict=True) if each[1] == Match()]
        known = len(self._claimed) + sum(bool(self._fitting(row)) for row, _ in open_rows)
        listed = sum(person.from_roster for person in self._register.people.values())
        # A name alone cannot tell a person from a namesake. But a corrected list repeats those who
        # are known, and the list of another class does not.
        is_correction = 2 * known > len(rows) or known >= listed
        for row, match in open_rows:
            self._by_name_alone(row, match, is_correction and not row.is_new)
        for row, match in zip(rows, found, strict=True):
            self._finish(row, match)
        return found

    def _by_key(self, row: Row) -> Match:
        people = self._register.people
        if row.person is not None:
            person = people.get(row.person)
            exists = row.absorbs is None or row.absorbs in people
            exists &= not row.entry or row.entry in self._register.entries
            if not (person and person.entry and exists):
                return Match(person, _GONE)
            return Match(person, choices=[None] if row.place else [])
        holder = self._by_username.get(row.username or "")
        if holder and holder.from_roster:
            return Match(holder)
        if holders := self._by_id.get(key_of(row.platform_id or "")):
            return Match(holders[0]) if len(holders) == 1 else Match()
        holder = self._by_username.get(username_from(row.platform_id or ""))
        if holder and holder.from_roster and not holder.platform_id and not row.username:
            return Match(holder)
        return Match()

    def _claim(self, row: Row, match: Match) -> Match:
        if match.person and not match.refusal:
            first = self._claimed.setdefault(match.person.key, row)
            if first is not row:
                return Match(refusal=f"{first.place} is about {match.person.label} already.")
        return match

    def _namesakes(self, row: Row) -> list[KnownPerson]:
        people = self._by_name.get(words_of(row.name), [])[:_MOST_NAMESAKES] if row.name else []
        return [person for person in people if person.key not in self._claimed]

    def _fitting(self, row: Row) -> list[KnownPerson]:
        """Return the row's namesakes from a roster, unless an id or a username tells them apart."""
        fitting = [
            person
            for person in self._namesakes(row)
            if person.from_roster
            and not (row.platform_id and person.platform_id)
            and not (row.username and _was_given_a_username(person))
        ]
        return [each for each in fitting if folded(each.entry) == folded(row.team or "")] or fitting

    def _by_name_alone(self, row: Row, match: Match, is_correction: bool) -> None:
        fitting = self._fitting(row) if is_correction else []
        if len(fitting) == 1:
            match.person, match.choices = fitting[0], [None]
            self._claimed[fitting[0].key] = row
        elif fitting:
            match.refusal, match.choices = "Several people have this name. Say who it is.", [None]

    def _finish(self, row: Row, match: Match) -> None:
        """Refuse a row that has another's username or id, and list whom else it may be about."""
        if match.refusal and not match.choices:
            return
        own = (match.person.key if match.person else None), row.absorbs
        others = self._namesakes(row) if row.place and (match.choices or not match.person) else []
        holder = self._by_username.get(row.username or "")
        if holder and holder.key not in own:
            how = "" if holder.from_roster or not holder.entry else ", who joined by a code,"
            match.refusal = f'"{holder.name}"{how} has the username "{row.username}" already.'
            if holder.entry and not match.person and holder.key not in self._claimed:
                others.insert(0, holder)
        holders = self._by_id.get(key_of(row.platform_id or ""), [])
        if not any(holder.key in own for holder in holders):
            for holder in filter(self._keeps_id, holders):
                match.refusal = f'{holder.label} has the id "{row.platform_id}" already.'
        match.choices += list(dict.fromkeys(others))[:_MOST_CHOICES]

    def _keeps_id(self, person: KnownPerson) -> bool:
        row = self._claimed.get(person.key)
        given = row.platform_id if row else None
        return not given or key_of(given) == key_of(person.platform_id)


def _repetition(row: Row, seen: dict[tuple[str, str], Row]) -> Match | None:
    """Return a refusal if an earlier row has what this one's person would be known by."""
    keys = {"username": row.username or "", "id": key_of(row.platform_id or "")}
    for what, key in (keys if any(keys.values()) else {"name": folded(row.name or "")}).items():
        if key and row.place and (first := seen.setdefault((what, key), row)) is not row:
            cure = "an id" if what == "name" else f"their own {what}"
            return Match(
                refusal=f"{first.place} has the same {what}. If they are two, give each {cure}."
            )
    return None


def _was_given_a_username(person: KnownPerson) -> bool:
    """Return whether a roster gave the username, as against one made from the id or the name."""
    made = {username_from(person.platform_id), username_from(person.name)}
    stem, _, number = person.username.rpartition(".")
    return not (person.username in made or (stem in made and number.isdecimal()))
