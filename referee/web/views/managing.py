"""What the organiser does to one entry and to its accounts."""

from __future__ import annotations

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from referee.web import people, register, seen
from referee.web.context import RequestContext
from referee.web.forms import ExceptionsForm
from referee.web.models import Entry, Final, Upload, new_code
from referee.web.refusals import RequestRefused


def manage(context: RequestContext) -> HttpResponse:
    entry = context.entry
    form = ExceptionsForm(context.posted, instance=entry)
    if form.is_valid():
        return _managed(context, f'For "{entry.name}": {form.save_changes()}.')
    is_empty = not entry.members.exists() and register.read_register(context.ladder).is_empty(
        entry.name
    )
    return context.page(
        "manage.html",
        entry=entry,
        entrant=context.ladder.shared.field.entrants.get(entry.name),
        form=form,
        latest=entry.uploads.order_by("id").last(),
        one_time_link=people.one_time_link,
        is_empty=is_empty,
    )


def withdraw(context: RequestContext) -> HttpResponse:
    _require_withdrawal_as_seen(context)
    name, given = context.entry.name, context.request.POST
    why, told = (" ".join(given.get(key, "").split())[:500] for key in ("why", "tell"))
    register.withdraw(name, why, told, context.ladder)
    if name in Final.current().versions:
        messages.warning(context.request, "It stays in this final. Discard that to take it out.")
    return _managed(context, f'Withdrew "{name}"{why and ": "}{why.removesuffix(".")}.')


def restore(context: RequestContext) -> HttpResponse:
    _require_withdrawal_as_seen(context)
    context.ladder.shared.field.restore(context.entry.name)
    context.ladder.shared.refresh(context.entry.name)
    return _managed(context, f'Restored "{context.entry.name}".')


def recheck(context: RequestContext) -> HttpResponse:
    latest = context.entry.uploads.order_by("id").last()
    seen.require(context.request, seen.upload(latest), "the latest upload")
    if not latest or latest.state != Upload.State.FAILED:
        raise RequestRefused("The server did not fail on this entry's latest upload.")
    Upload.objects.filter(id=latest.id).update(state=Upload.State.WAITING, failures=0)
    return _managed(
        context, f'Queued the latest upload of "{context.entry.name}" to be checked again.'
    )


def reset(context: RequestContext, person: int) -> HttpResponse:
    member = get_object_or_404(context.entry.members, id=person)
    seen.require(context.request, seen.account(member), "that account")
    if context.posted is None:
        return context.page("ask_reset.html", member=member)
    people.reset_sign_in(member)
    return _managed(context, f'Reset the sign-in of "{member.username}".')


def remove(context: RequestContext, person: int) -> HttpResponse:
    member = get_object_or_404(context.entry.members, id=person)
    seen.require(context.request, seen.account(member), "that account")
    if context.posted is None:
        return context.page("ask_remove.html", member=member)
    with transaction.atomic():
        member.delete()
        Entry.objects.filter(id=context.entry.id).update(team_code=new_code())
    return _managed(context, f'Removed "{member.username}" from "{context.entry.name}".')


def delete(context: RequestContext) -> HttpResponse:
    register.delete_entry(context.entry, context.ladder)
    return context.done(f'Deleted the empty entry "{context.entry.name}".', "organiser")


def _require_withdrawal_as_seen(context: RequestContext) -> None:
    entrant = context.ladder.shared.field.entrants.get(context.entry.name)
    seen.require(context.request, seen.withdrawal(entrant), "this entry's withdrawal")


def _managed(context: RequestContext, news: str) -> HttpResponse:
    return context.done(news, "manage", context.entry.slug)
