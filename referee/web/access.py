"""Who may use a route. Each rule raises unless the visitor may."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext
from http import HTTPStatus
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.db import OperationalError
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path, reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from referee.errors import StorageError
from referee.web import throttle
from referee.web.declined import Declined, Refusal
from referee.web.models import Entry, Token
from referee.web.views.errors import beside_its_form, refusal
from referee.web.visit import Visit

Rule = Callable[[Visit, str | None], None]
"""It is given the slug of the entry that the address names, if it names one."""
GET, POST = ("GET", "HEAD"), ("POST",)
_CANNOT_STORE = (
    "The server cannot store anything just now: its disk is full, or another program has locked "
    "its database. That cost no quota. Try again later, or tell the organiser."
)


class _NotSignedIn(Exception):
    pass


def route(
    name: str,
    pattern: str,
    rule: Rule,
    view: Callable[..., HttpResponseBase],
    methods: tuple[str, ...] = GET,
    waits: bool = False,
    on: str = "",
) -> URLPattern:
    """Return the route. Its refusals are shown `on` the page that has its form or its button.

    A view that `waits` for another process, like any POST, does not hold other pages up.
    """

    @require_http_methods(list(methods))
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        visit, slug, is_allowed = Visit(request), arguments.pop("entry", None), False
        try:
            with nullcontext() if waits or request.method == "POST" else visit.site.drawing:
                rule(visit, slug)
                is_allowed = True
                if request.method == "POST" and visit.person and not visit.is_organiser:
                    visit.site.throttle.spend(throttle.CHANGES, visit.person.username)
                return view(visit, **arguments)
        except _NotSignedIn:
            return redirect_to_login(request.path if request.method in GET else "")
        except (OperationalError, StorageError):
            return refusal(request, _CANNOT_STORE, HTTPStatus.SERVICE_UNAVAILABLE)
        except Declined as declined:
            has_own_form = request.method == "POST" and "GET" in methods
            if not is_allowed or not (on or has_own_form):
                return refusal(request, str(declined), declined.status)
            page = reverse(on, args=[slug] if slug else []) if on else request.path
            return beside_its_form(request, Refusal(name, str(declined), page), declined.status)

    # A token is not sent by a browser of its own accord, so no other site can borrow it.
    return path(pattern, csrf_exempt(guarded) if rule is token_holder else guarded, name=name)


def anybody(visit: Visit, slug: str | None) -> None:
    """For the ways in."""


def reader(visit: Visit, slug: str | None) -> None:
    if visit.contest.private:
        signed_in(visit, slug)


def signed_in(visit: Visit, slug: str | None) -> None:
    if not visit.person:
        raise _NotSignedIn


def member(visit: Visit, slug: str | None) -> None:
    signed_in(visit, slug)
    assert visit.person
    if not visit.person.entry or visit.person.entry.slug != slug:
        raise Http404
    visit.entry = visit.person.entry


def organiser(visit: Visit, slug: str | None) -> None:
    signed_in(visit, slug)
    if not visit.is_organiser:
        raise Declined("Only the organiser can do that.", HTTPStatus.FORBIDDEN)
    if slug:
        visit.entry = get_object_or_404(Entry, slug=slug)


def member_or_organiser(visit: Visit, slug: str | None) -> None:
    (organiser if visit.is_organiser else member)(visit, slug)


def token_holder(visit: Visit, slug: str | None) -> None:
    scheme, _, secret = visit.request.headers.get("Authorization", "").partition(" ")
    tokens = Token.objects.select_related("person__entry")
    token = tokens.filter(digest=Token.digest_of(secret)).first()
    if scheme.lower() != "bearer" or not token or not token.person.entry:
        unknown = "This token is unknown or revoked. Make a new one on your account's page."
        raise Declined(unknown, HTTPStatus.UNAUTHORIZED)
    visit.person, visit.entry = token.person, token.person.entry
