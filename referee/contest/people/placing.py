"""Which entry each person has after a roster, and what becomes of the entries."""

from __future__ import annotations

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from referee.contest.people.class_list import Row
from referee.contest.people.register import KnownEntry, KnownPerson, Register, TakenNames, folded
from referee.contest.people.sheet_of_people import key_of
from referee.tomlfile import LONGEST_NAME


class Placement:
    """Each person's entry after a roster. People go by their keys, and entries by old names."""

    def __init__(
        self, register: Register, people: Mapping[int, KnownPerson], rows: Mapping[int, Row]
    ) -> None:
        """Place the `people` of the `rows`, who are given as corrected but in their old entries."""
        self._register = register
        self._people = people
        self._rows = rows
        self._taken = TakenNames([*register.entries, *register.reserved])
        self._known = {folded(name): entry for name, entry in register.entries.items()}
        self._claimed: set[str] = set()
        self._untried_names: dict[str, Iterator[str]] = {}
        absorbed = {row.absorbs for row in rows.values()}
        self.entry_of = {
            key: person.entry for key, person in register.people.items() if key not in absorbed
        }
        self.refusals: dict[int, str] = {}
        self.made: list[str] = []
        self.renamed: dict[str, str] = {}
        self.kept: dict[str, str] = {}
        """By entry, the name that it would get if it had no code."""
        self.is_team: dict[str, bool] = {}

        self.entry_of |= {key: row.entry for key, row in rows.items() if row.entry}
        self._place_teams()
        self._place_the_rest()

    def _place_teams(self) -> None:
        teams = defaultdict(list)
        for key, row in self._rows.items():
            if row.team:
                teams[folded(row.team)].append(key)
        new = []
        for keys in teams.values():
            name = self._rows[keys[0]].team or ""
            entry = self._known.get(folded(name))
            if entry and self._is_meant(entry, keys):
                self._put(keys, entry.name, is_team=True)
            elif name in self._taken:
                refusal = f'The name "{name}" is taken. Choose another name for the team.'
                self.refusals |= dict.fromkeys(keys, refusal)
            else:
                self._taken.add(name)
                new.append((name, keys))
        for name, keys in new:
            if former := self._former_entry(keys):
                self._rename(former, name)
            else:
                self.made.append(name)
            self._put(keys, former.name if former else name, is_team=True)

    def _is_meant(self, entry: KnownEntry, keys: list[int]) -> bool:
        """Return False if a roster's team only happens to be called like somebody's own entry."""
        return (
            entry.is_team
            or not self._register.members[entry.name]
            or any(self._people[k].entry == entry.name or not self._rows[k].place for k in keys)
        )

    def _former_entry(self, keys: list[int]) -> KnownEntry | None:
        """Return the entry that a team takes along: most of it are in the team, and none stay."""
        register = self._register
        counts = Counter(self._people[key].entry for key in keys)
        entries = [
            register.entries[name]
            for name, count in counts.items()
            if name
            and name not in self._claimed
            and 2 * count > len(register.members[name])
            and all(self._leaves(member.key) for member in register.members[name])
        ]
        return max(entries, key=lambda each: (not each.is_withdrawn, each.has_code), default=None)

    def _leaves(self, key: int) -> bool:
        row = self._rows.get(key)
        return bool(row and key not in self.refusals and (row.team or self._goes_alone(key)))

    def _goes_alone(self, key: int) -> bool:
        """Return whether they need an entry alone. An empty cell parts only a roster's team."""
        row, entry = self._rows[key], self._register.entries.get(self._people[key].entry)
        if not entry:
            return not row.team
        return row.team == "" and (entry.is_team or not row.place)

    def _place_the_rest(self) -> None:
        keys = [key for key in self._rows if key not in self.refusals]
        sizes = Counter(self.entry_of.values())
        for key in keys:
            person = self._people[key]
            entry = self._register.entries.get(self.entry_of.get(key, ""))
            is_its_only_member = entry and entry.name == person.entry and sizes[entry.name] == 1
            if self._goes_alone(key):
                if entry and is_its_only_member:
                    self.is_team[entry.name] = False
                    self._name_after(entry, person)
                else:
                    self._put([key], self._entry_alone(person), is_team=False)
            elif entry and is_its_only_member and self._follows_the_name(entry, person):
                self._name_after(entry, person)

    def _follows_the_name(self, entry: KnownEntry, person: KnownPerson) -> bool:
        before = self._register.people[person.key]
        is_team = self.is_team.get(entry.name, entry.is_team)
        is_named_after = re.fullmatch(rf"{re.escape(before.name)}( \(.+\))?", entry.name)
        return person.name != before.name and not is_team and bool(is_named_after)

    def _name_after(self, entry: KnownEntry, person: KnownPerson) -> None:
        own = folded(entry.name)
        name = next(n for n in _names_for(person) if folded(n) == own or n not in self._taken)
        self._taken.add(name)
        self._rename(entry, name)

    def _entry_alone(self, person: KnownPerson) -> str:
        entry = self._known.get(folded(person.name))
        if entry and not self._register.members[entry.name] and entry.name not in self._claimed:
            ids = {key_of(each) for each in (entry.platform_id, person.platform_id) if each}
            if len(ids) < 2:
                return entry.name
        untried = self._untried_names.setdefault(person.name, _names_for(person))
        name = next(name for name in untried if name not in self._taken)
        self._taken.add(name)
        self.made.append(name)
        return name

    def _rename(self, entry: KnownEntry, name: str) -> None:
        if name != entry.name:
            (self.kept if entry.has_code else self.renamed)[entry.name] = name

    def _put(self, keys: list[int], entry: str, is_team: bool) -> None:
        self.entry_of |= dict.fromkeys(keys, entry)
        self.is_team[entry] = is_team
        self._claimed.add(entry)


def _names_for(person: KnownPerson) -> Iterator[str]:
    """Yield the names that a person's own entry may have, the best first.

    They are public, so a number tells namesakes apart: a username may be an address or an id.
    """
    yield person.name
    for number in itertools.count(2):
        ending = f" ({number})"
        yield person.name[: LONGEST_NAME - len(ending)].strip() + ending
