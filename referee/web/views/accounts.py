"""Joining, signing in, and one's own account."""

from __future__ import annotations

import secrets
from typing import Any

from django.contrib import auth
from django.contrib.auth import views as auth_views
from django.contrib.auth.hashers import make_password
from django.contrib.auth.tokens import PasswordResetTokenGenerator, default_token_generator
from django.db import transaction
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from referee.contest.people.register import folded
from referee.store.reader import clamp
from referee.web import throttle
from referee.web.declined import Declined
from referee.web.forms import JoinForm
from referee.web.models import Token
from referee.web.people import ORGANISER_TOKENS
from referee.web.visit import Visit

_MOST_TOKENS = 10
_NEW_TOKEN = "new-token"
"""The cookie that takes a new token to the page that shows it, as the server keeps none."""


def join(visit: Visit) -> HttpResponse:
    request, limits = visit.request, visit.site.throttle
    if request.method != "POST":
        initial = {"code": request.GET.get("code", "")}
        return visit.page("join.html", form=JoinForm(visit.contest, visit.ladder, initial=initial))
    limits.check(throttle.MISTAKES, visit.address)
    limits.check(throttle.NEW_ACCOUNTS, visit.address)
    form, person = JoinForm(visit.contest, visit.ladder, data=request.POST), None
    if form.is_valid():
        hashed = make_password(form.cleaned_data["password"])  # Too slow to hold a lock for.
        with transaction.atomic():
            form.full_clean()
            person = None if form.errors else form.save(hashed)
    if not person:
        if "code" in form.errors:
            limits.count(throttle.MISTAKES, visit.address)
        return visit.page("join.html", 400, form=form)
    limits.count(throttle.NEW_ACCOUNTS, visit.address)
    auth.login(request, person)
    return redirect("home")


def sign_in(visit: Visit) -> HttpResponseBase:
    request, limits = visit.request, visit.site.throttle
    view = auth_views.LoginView.as_view(template_name="sign_in.html")
    if request.method != "POST":
        return view(request)
    account = folded(request.POST.get("username", ""))[:200], visit.address
    limits.check(throttle.MISTAKES, visit.address)
    limits.check(throttle.WRONG_PASSWORDS, *account)
    response = view(request)
    if not response.has_header("Location"):
        limits.count(throttle.MISTAKES, visit.address)
        limits.count(throttle.WRONG_PASSWORDS, *account)
    return response


def sign_out(visit: Visit) -> HttpResponseBase:
    return auth_views.LogoutView.as_view()(visit.request)


def welcome(
    visit: Visit, tokens: PasswordResetTokenGenerator = default_token_generator, **link: Any
) -> HttpResponseBase:
    view = auth_views.PasswordResetConfirmView.as_view(
        template_name="welcome.html",
        token_generator=tokens,
        post_reset_login=True,
        success_url="/home/",
    )
    return view(visit.request, **link)


def first_in(visit: Visit, **link: Any) -> HttpResponseBase:
    return welcome(visit, ORGANISER_TOKENS, **link)


def home(visit: Visit) -> HttpResponse:
    assert visit.person
    entry = visit.person.entry
    return redirect("entry", entry.slug) if entry else redirect("organiser")


def account(visit: Visit) -> HttpResponse:
    assert visit.person
    tokens, secret = visit.person.tokens.order_by("id"), visit.request.COOKIES.get(_NEW_TOKEN, "")
    is_theirs = tokens.filter(digest=Token.digest_of(secret)).exists()
    response = visit.page("account.html", tokens=tokens, secret=secret if is_theirs else "")
    if secret:
        response.delete_cookie(_NEW_TOKEN, reverse("account"))
    return response


def password(visit: Visit) -> HttpResponseBase:
    assert visit.person
    request, limits, who = (
        visit.request,
        visit.site.throttle,
        (visit.person.username, visit.address),
    )
    if request.method == "POST":
        limits.spend(throttle.WRONG_PASSWORDS, *who)
    view = auth_views.PasswordChangeView.as_view(template_name="password.html", success_url="/")
    response = view(request)
    return visit.done("Changed the password.", "account") if "Location" in response else response


def new_token(visit: Visit) -> HttpResponse:
    assert visit.person
    if visit.is_organiser:
        raise Declined("A token uploads to an entry, and the organiser has none.")
    if visit.person.tokens.count() >= _MOST_TOKENS:
        raise Declined(f"You have {_MOST_TOKENS} tokens. Revoke one first.")
    secret, label = secrets.token_hex(24), visit.request.POST.get("label", "")[:60]
    visit.person.tokens.create(digest=Token.digest_of(secret), label=label)
    response = redirect("account")
    response.set_cookie(
        _NEW_TOKEN, secret, 60, path=response.url, secure=visit.request.is_secure(), httponly=True
    )
    return response


def revoke(visit: Visit, token: int) -> HttpResponse:
    get_object_or_404(Token, person=visit.person, id=clamp(token)).delete()
    return visit.done("Revoked the token.", "account")
