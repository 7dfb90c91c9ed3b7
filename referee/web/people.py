"""The one-time links that lead to accounts."""

from __future__ import annotations

import secrets

from django.contrib.auth.tokens import PasswordResetTokenGenerator, default_token_generator
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from referee.web.models import ORGANISER, Person

ORGANISER_TOKENS = PasswordResetTokenGenerator()
# The organiser's link is printed, and so may lie in a log. It ends with this process.
ORGANISER_TOKENS.secret = secrets.token_urlsafe(50)


def one_time_link(person: Person) -> str:
    """Return a link that lets its holder choose the account's password, once."""
    return _link("welcome", person, default_token_generator)


def organiser_link() -> str:
    return _link("first-in", Person.objects.get(username=ORGANISER), ORGANISER_TOKENS)


@transaction.atomic
def reset_sign_in(person: Person) -> None:
    """End a person's sessions, and make their password, tokens and earlier links invalid."""
    person.set_unusable_password()
    person.save(update_fields=["password"])
    person.tokens.all().delete()


def _link(route: str, person: Person, tokens: PasswordResetTokenGenerator) -> str:
    key = urlsafe_base64_encode(str(person.pk).encode())
    return reverse(route, args=[key, tokens.make_token(person)])
