"""Making one account of two that belong to one person."""

from __future__ import annotations

from referee.contest.people.class_list import Row
from referee.contest.people.register import KnownPerson, Register


def merging_row(one: KnownPerson, other: KnownPerson, entry: str) -> Row:
    """Return the row that keeps what the roster says of them, and the password that they use."""
    listed, unlisted = _listed_first(one, other)
    only_unlisted_is_used = unlisted.has_joined and not listed.has_joined
    stays, goes = (unlisted, listed) if only_unlisted_is_used else (listed, unlisted)
    return Row(
        name=listed.name,
        username=listed.username,
        platform_id=listed.platform_id or unlisted.platform_id,
        person=stays.key,
        entry=entry,
        absorbs=goes.key,
    )


def entries_to_keep(one: KnownPerson, other: KnownPerson, register: Register) -> list[str]:
    """Return the entries that the one account may have: a team first, and then one with code."""
    entries = {each.entry: register.entries[each.entry] for each in _listed_first(one, other)}
    return sorted(entries, key=lambda name: (not entries[name].is_team, not entries[name].has_code))


def _listed_first(one: KnownPerson, other: KnownPerson) -> list[KnownPerson]:
    return sorted([one, other], key=lambda each: not each.from_roster)
