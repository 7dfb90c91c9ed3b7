"""What the organiser does to one entry and to its accounts."""

from __future__ import annotations

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from referee.web import people, register, seen
from referee.web.declined import Declined
from referee.web.forms import ExceptionsForm
from referee.web.models import Entry, Final, Upload, new_code
from referee.web.visit import Visit


def manage(visit: Visit) -> HttpResponse:
    entry = visit.entry
    form = ExceptionsForm(visit.posted, instance=entry)
    if form.is_valid():
        return _managed(visit, f'For "{entry.name}": {form.save_changes()}.')
    is_empty = not entry.members.exists() and register.read_register(visit.ladder).is_empty(
        entry.name
    )
    return visit.page(
        "manage.html",
        entry=entry,
        entrant=visit.ladder.desk.field.entrants.get(entry.name),
        form=form,
        latest=entry.uploads.order_by("id").last(),
        one_time_link=people.one_time_link,
        is_empty=is_empty,
    )


def withdraw(visit: Visit) -> HttpResponse:
    _require_withdrawal_as_seen(visit)
    name, given = visit.entry.name, visit.request.POST
    why, told = (" ".join(given.get(key, "").split())[:500] for key in ("why", "tell"))
    register.withdraw(name, why, told, visit.ladder)
    if name in Final.current().versions:
        messages.warning(visit.request, "It stays in this final. Discard that to take it out.")
    return _managed(visit, f'Withdrew "{name}"{why and ": "}{why.removesuffix(".")}.')


def restore(visit: Visit) -> HttpResponse:
    _require_withdrawal_as_seen(visit)
    visit.ladder.desk.field.restore(visit.entry.name)
    visit.ladder.desk.refresh(visit.entry.name)
    return _managed(visit, f'Restored "{visit.entry.name}".')


def recheck(visit: Visit) -> HttpResponse:
    latest = visit.entry.uploads.order_by("id").last()
    seen.require(visit.request, seen.upload(latest), "the latest upload")
    if not latest or latest.state != Upload.State.FAILED:
        raise Declined("The server did not fail on this entry's latest upload.")
    Upload.objects.filter(id=latest.id).update(state=Upload.State.WAITING, failures=0)
    return _managed(visit, f'Had the latest upload of "{visit.entry.name}" checked again.')


def reset(visit: Visit, person: int) -> HttpResponse:
    member = get_object_or_404(visit.entry.members, id=person)
    seen.require(visit.request, seen.account(member), "that account")
    if visit.posted is None:
        return visit.page("ask_reset.html", member=member)
    people.reset_sign_in(member)
    return _managed(visit, f'Reset the sign-in of "{member.username}".')


def remove(visit: Visit, person: int) -> HttpResponse:
    member = get_object_or_404(visit.entry.members, id=person)
    seen.require(visit.request, seen.account(member), "that account")
    if visit.posted is None:
        return visit.page("ask_remove.html", member=member)
    with transaction.atomic():
        member.delete()
        Entry.objects.filter(id=visit.entry.id).update(team_code=new_code())
    return _managed(visit, f'Removed "{member.username}" from "{visit.entry.name}".')


def delete(visit: Visit) -> HttpResponse:
    register.delete_entry(visit.entry, visit.ladder)
    return visit.done(f'Deleted the empty entry "{visit.entry.name}".', "organiser")


def _require_withdrawal_as_seen(visit: Visit) -> None:
    entrant = visit.ladder.desk.field.entrants.get(visit.entry.name)
    seen.require(visit.request, seen.withdrawal(entrant), "this entry's withdrawal")


def _managed(visit: Visit, news: str) -> HttpResponse:
    return visit.done(news, "manage", visit.entry.slug)
