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
from referee.web.context import RequestContext
from referee.web.forms import JoinForm
from referee.web.models import Token
from referee.web.people import ORGANISER_TOKENS
from referee.web.refusals import RequestRefused

_MOST_TOKENS = 10
_NEW_TOKEN = "new-token"
"""The cookie that takes a new token to the page that shows it, as the server keeps none."""


def join(context: RequestContext) -> HttpResponse:
    request, limits = context.request, context.site.throttle
    if request.method != "POST":
        initial = {"code": request.GET.get("code", "")}
        return context.page(
            "join.html", form=JoinForm(context.contest, context.ladder, initial=initial)
        )
    limits.check(throttle.MISTAKES, context.address)
    limits.check(throttle.NEW_ACCOUNTS, context.address)
    form, person = JoinForm(context.contest, context.ladder, data=request.POST), None
    if form.is_valid():
        hashed = make_password(form.cleaned_data["password"])  # Too slow to hold a lock for.
        with transaction.atomic():
            form.full_clean()
            person = None if form.errors else form.save(hashed)
    if not person:
        if "code" in form.errors:
            limits.count(throttle.MISTAKES, context.address)
        return context.page("join.html", 400, form=form)
    limits.count(throttle.NEW_ACCOUNTS, context.address)
    auth.login(request, person)
    return redirect("home")


def sign_in(context: RequestContext) -> HttpResponseBase:
    request, limits = context.request, context.site.throttle
    view = auth_views.LoginView.as_view(template_name="sign_in.html")
    if request.method != "POST":
        return view(request)
    account = folded(request.POST.get("username", ""))[:200], context.address
    limits.check(throttle.MISTAKES, context.address)
    limits.check(throttle.WRONG_PASSWORDS, *account)
    response = view(request)
    if not response.has_header("Location"):
        limits.count(throttle.MISTAKES, context.address)
        limits.count(throttle.WRONG_PASSWORDS, *account)
    return response


def sign_out(context: RequestContext) -> HttpResponseBase:
    return auth_views.LogoutView.as_view()(context.request)


def welcome(
    context: RequestContext,
    tokens: PasswordResetTokenGenerator = default_token_generator,
    **link: Any,
) -> HttpResponseBase:
    view = auth_views.PasswordResetConfirmView.as_view(
        template_name="welcome.html",
        token_generator=tokens,
        post_reset_login=True,
        success_url="/home/",
    )
    return view(context.request, **link)


def first_in(context: RequestContext, **link: Any) -> HttpResponseBase:
    return welcome(context, ORGANISER_TOKENS, **link)


def home(context: RequestContext) -> HttpResponse:
    assert context.person
    entry = context.person.entry
    return redirect("entry", entry.slug) if entry else redirect("organiser")


def account(context: RequestContext) -> HttpResponse:
    assert context.person
    tokens, secret = (
        context.person.tokens.order_by("id"),
        context.request.COOKIES.get(_NEW_TOKEN, ""),
    )
    is_theirs = tokens.filter(digest=Token.digest_of(secret)).exists()
    response = context.page("account.html", tokens=tokens, secret=secret if is_theirs else "")
    if secret:
        response.delete_cookie(_NEW_TOKEN, reverse("account"))
    return response


def password(context: RequestContext) -> HttpResponseBase:
    assert context.person
    request, limits, who = (
        context.request,
        context.site.throttle,
        (context.person.username, context.address),
    )
    if request.method == "POST":
        limits.spend(throttle.WRONG_PASSWORDS, *who)
    view = auth_views.PasswordChangeView.as_view(template_name="password.html", success_url="/")
    response = view(request)
    return context.done("Changed the password.", "account") if "Location" in response else response


def new_token(context: RequestContext) -> HttpResponse:
    assert context.person
    if context.is_organiser:
        raise RequestRefused("A token uploads to an entry, and the organiser has none.")
    if context.person.tokens.count() >= _MOST_TOKENS:
        raise RequestRefused(f"You have {_MOST_TOKENS} tokens. Revoke one first.")
    secret, label = secrets.token_hex(24), context.request.POST.get("label", "")[:60]
    context.person.tokens.create(digest=Token.digest_of(secret), label=label)
    response = redirect("account")
    response.set_cookie(
        _NEW_TOKEN, secret, 60, path=response.url, secure=context.request.is_secure(), httponly=True
    )
    return response


def revoke(context: RequestContext, token: int) -> HttpResponse:
    get_object_or_404(Token, person=context.person, id=clamp(token)).delete()
    return context.done("Revoked the token.", "account")
