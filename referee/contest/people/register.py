"""The people and the entries that a contest knows, and when two names are the same."""

from __future__ import annotations

import functools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from referee.hosting.program.description import file_name


class KnownPerson(NamedTuple):
    key: int
    name: str
    username: str
    platform_id: str = ""
    entry: str = ""
    """The name of their entry. The organiser has none."""
    from_roster: bool = False
    """Whether the organiser has said who this is. Whoever joins by a code says so themselves."""
    has_joined: bool = False
    other_username: str | None = None
    """A username that they had before, and with which they can still sign in."""

    @property
    def label(self) -> str:
        return f'"{self.name}" ({self.username})'


class KnownEntry(NamedTuple):
    name: str
    is_team: bool = False
    """Whether the organiser made it a team, which its members then cannot leave by themselves."""
    has_code: bool = False
    """Whether it has a version or an upload without a verdict, which are stored under its name."""
    has_uploads: bool = False
    """Whether it has any upload. Even a refused one may show lines of code."""
    is_withdrawn: bool = False
    has_exceptions: bool = False
    """Whether it has an extension or a number of uploads of its own."""
    platform_id: str = ""
    """The id of whoever handed it in through a learning platform."""


@dataclass(frozen=True)
class Register:
    people: Mapping[int, KnownPerson]
    entries: Mapping[str, KnownEntry]
    reserved: Collection[str] = ()
    """The names of the organiser's own bots."""

    @functools.cached_property
    def members(self) -> Mapping[str, list[KnownPerson]]:
        """Return the people of each entry, by the entry's name."""
        members: dict[str, list[KnownPerson]] = {name: [] for name in self.entries}
        for person in self.people.values():
            if person.entry:
                members[person.entry].append(person)
        return members

    def is_empty(self, entry: str) -> bool:
        """Return whether this entry has nobody and no code, so that deleting it loses nothing."""
        return entry in self.entries and not (self.members[entry] or self.entries[entry].has_code)


class TakenNames:
    """The names that a new entry cannot have, as they read like another or share its folder."""

    def __init__(self, names: Iterable[str]) -> None:
        self._marks = {mark for name in names for mark in _marks(name)}

    def __contains__(self, name: str) -> bool:
        return not self._marks.isdisjoint(_marks(name))

    def add(self, name: str) -> None:
        self._marks.update(_marks(name))


def folded(name: str) -> str:
    """Return text that is the same for names that a reader would take to be the same."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


@functools.lru_cache(maxsize=20_000)
def words_of(name: str) -> tuple[str, ...]:
    """Return a name's words in order and without accents, so that "Ash, Zoë" is "zoe ash"."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name).casefold())
    return tuple(sorted(re.findall(r"[^\s,.;()-]+", plain)))


def doubles(people: Collection[KnownPerson]) -> list[tuple[KnownPerson, KnownPerson]]:
    """Return each person who joined by a code beside each one from a roster who may be the same."""
    listed = defaultdict(list)
    for person in people:
        if person.from_roster:
            for clue in _clues(person):
                listed[clue].append(person)
    pairs = (
        (person, other)
        for person in people
        if person.entry and not person.from_roster
        for clue in _clues(person)
        for other in listed.get(clue, ())
    )
    return list(dict.fromkeys(pairs))


def _clues(person: KnownPerson) -> Iterator[tuple[str, ...]]:
    for text in (person.name, person.username.partition("@")[0], person.platform_id):
        if words := words_of(text):
            yield words


@functools.lru_cache(maxsize=20_000)
def _marks(name: str) -> tuple[tuple[str, str], ...]:
    return ("reads", folded(name)), ("folder", file_name(name))
