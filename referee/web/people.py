"""Making accounts and entries, and the one-time links that lead to them."""

from __future__ import annotations

import functools
import secrets
from collections.abc import Callable, Sequence

from django.contrib.auth.tokens import PasswordResetTokenGenerator, default_token_generator
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from referee.contest.ladder.service import Ladder
from referee.contest.people.class_list import Student
from referee.errors import InputError
from referee.hosting.program.description import file_name
from referee.tomlfile import LONGEST_NAME
from referee.web.models import ORGANISER, Entry, Person, folded

ORGANISER_TOKENS = PasswordResetTokenGenerator()
# The organiser's link is printed, and so may lie in a log. It ends with this process.
ORGANISER_TOKENS.secret = secrets.token_urlsafe(50)


def one_time_link(person: Person) -> str:
    """Whoever has it chooses the account's password, after which it no longer works."""
    return _link("welcome", person, default_token_generator)


def organiser_link() -> str:
    return _link("first-in", Person.objects.get(username=ORGANISER), ORGANISER_TOKENS)


def is_taken(name: str, ladder: Ladder) -> bool:
    """Also if it only reads like one that is, or would be given the same folder."""
    field = ladder.desk.field
    names = {*Entry.objects.values_list("name", flat=True), *field.entrants}
    names |= {*field.house, *field.house.values()}
    return any(not _marks(name).isdisjoint(_marks(each)) for each in names)


@transaction.atomic
def enrol(students: Sequence[Student], ladder: Ladder, warn: Callable[[str], None]) -> int:
    """All or none of those who have no account yet. Returns how many that is."""
    entries = {folded(entry.name): entry for entry in Entry.objects.all()}
    earlier = set(entries)
    people = {person.username: person for person in Person.objects.all()}
    for student in students:
        known = people.get(folded(student.username))
        if known and not known.from_roster:
            cause = f'somebody has the username "{known.username}" already'
            raise InputError(f"{student.place}: {cause}. Change it, or remove the row.")
    new = [student for student in students if folded(student.username) not in people]
    for student in new:
        name = _entry_name(student, entries, ladder)
        entry = entries[folded(name)] = entries.get(folded(name)) or Entry.named(name)
        if folded(name) in earlier:
            warn(f'{student.place}: "{student.name}" was added to the existing entry "{name}".')
        entry.is_roster_team = bool(student.team)
        entry.save()
        person = Person(username=folded(student.username), name=student.name, entry=entry)
        person.platform_id, person.from_roster = student.platform_id, True
        person.set_unusable_password()
        person.save()
    return len(new)


@transaction.atomic
def reset_sign_in(person: Person) -> None:
    """Ends its sessions, its tokens and its earlier links."""
    person.set_unusable_password()
    person.save()
    person.tokens.all().delete()


def _entry_name(student: Student, entries: dict[str, Entry], ladder: Ladder) -> str:
    """Nobody is put with strangers, whose code they would then see."""

    def is_free(name: str) -> bool:
        if entry := entries.get(folded(name)):
            return bool(student.team and entry.is_roster_team) or not entry.members.exists()
        return not is_taken(name, ladder)

    namesake = f"{student.name} ({student.username})"[-LONGEST_NAME:]
    for name in [student.team] if student.team else [student.name, namesake]:
        if is_free(name):
            return name
    raise InputError(f'{student.place}: the name "{name}" is taken. Choose another team name.')


@functools.lru_cache(maxsize=20_000)
def _marks(name: str) -> frozenset[tuple[str, str]]:
    return frozenset([("reads", folded(name)), ("folder", file_name(name))])


def _link(route: str, person: Person, tokens: PasswordResetTokenGenerator) -> str:
    key = urlsafe_base64_encode(str(person.pk).encode())
    return reverse(route, args=[key, tokens.make_token(person)])
