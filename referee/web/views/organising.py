"""The organiser's pages."""

from __future__ import annotations

import time
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.forms import BaseForm
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header

from referee.contest.people.class_list import read_class_list
from referee.contest.people.sheet_of_people import MOST_BYTES
from referee.errors import InputError
from referee.results.spreadsheet import csv_line, for_excel
from referee.units import counted
from referee.web import people
from referee.web.archive import Archive
from referee.web.declined import Declined
from referee.web.forms import ExceptionsForm, SettingsForm
from referee.web.models import Action, Contest, Entry, Final, Person, Upload, new_code
from referee.web.progress import Stage, grades_csv, progress_of_all
from referee.web.rendering import when
from referee.web.visit import Visit


def overview(visit: Visit) -> HttpResponse:
    return visit.page(
        "organiser.html",
        everyone=progress_of_all(visit.ladder, visit.live.scoreboard),
        stages=list(Stage),
        final=Final.current(),
        frozen=visit.site.publisher.freeze,
        trouble=visit.ladder.desk.trouble,
        actions=Action.objects.order_by("-id")[:5],
    )


def actions(visit: Visit) -> HttpResponse:
    return visit.page("actions.html", actions=Action.objects.order_by("-id"))


def settings(visit: Visit) -> HttpResponse:
    form = SettingsForm(_posted(visit), instance=Contest.objects.get())
    if not form.is_valid():
        return visit.page("settings.html", form=form)
    form.save()
    return visit.done(f"Settings: {_changes(form)}.", "organiser")


def invitation(visit: Visit) -> HttpResponse:
    code = "" if "close" in visit.request.POST else new_code()
    Contest.objects.update(invitation=code)
    return visit.done("Made a new invitation code." if code else "Closed joining.", "organiser")


def roster(visit: Visit) -> HttpResponse:
    file = visit.request.FILES.get("roster")
    if not file or (file.size or 0) > MOST_BYTES:
        raise Declined("Choose a CSV file of at most 10 MB.", HTTPStatus.BAD_REQUEST)
    warnings: list[str] = []
    try:
        students = read_class_list(file.name or "the roster", file.read(), warnings.append)
        new = people.enrol(students, visit.ladder, warnings.append)
    except InputError as error:
        raise Declined(f"{error} Nobody was added.", HTTPStatus.BAD_REQUEST) from None
    for warning in warnings[:10]:
        messages.warning(visit.request, warning)
    known = f" {len(students) - new:,} had one already." if new < len(students) else ""
    return visit.done(f"Made {counted(new, 'account')} from {file.name}.{known}", "organiser")


def freeze(visit: Visit) -> HttpResponse:
    thaw = "thaw" in visit.request.POST
    if thaw or not visit.site.publisher.freeze:
        visit.site.publisher.set_freeze(None if thaw else time.time())
    return visit.done(f"{'Unfroze' if thaw else 'Froze'} the public board.", "organiser")


def links(visit: Visit) -> HttpResponse:
    lines = [csv_line(["name", "id", "username", "entry", "link"])]
    for person in Person.objects.select_related("entry").order_by("name"):
        if person.entry and not person.has_usable_password():
            who = person.name, person.platform_id, person.username, person.entry.name
            lines.append(csv_line([*who, visit.address_of(people.one_time_link(person))]))
    return _csv("links.csv", "".join(lines))


def grades(visit: Visit) -> HttpResponse:
    return _csv("grades.csv", grades_csv(visit.ladder, visit.live.scoreboard))


def archive(visit: Visit) -> FileResponse:
    zipped = Archive(visit.site, visit.contest.aliases).zipped()
    Action.objects.create(text="Downloaded archive.zip.")
    return FileResponse(zipped, as_attachment=True, filename="archive.zip")


def manage(visit: Visit) -> HttpResponse:
    entry = visit.entry
    form = ExceptionsForm(_posted(visit), instance=entry)
    if form.is_valid():
        form.save()
        return _managed(visit, f'For "{entry.name}": {_changes(form)}.')
    return visit.page(
        "manage.html",
        entry=entry,
        entrant=visit.ladder.desk.field.entrants.get(entry.name),
        form=form,
        latest=entry.uploads.order_by("id").last(),
        one_time_link=people.one_time_link,
    )


def withdraw(visit: Visit) -> HttpResponse:
    name, given = visit.entry.name, visit.request.POST
    why, told = (" ".join(given.get(key, "").split())[:500] for key in ("why", "tell"))
    visit.ladder.desk.field.withdraw(name, why, told)
    visit.ladder.desk.refresh(name)
    waiting = visit.entry.uploads.filter(state=Upload.State.WAITING)
    waiting.update(state=Upload.State.REFUSED, remarks="the entry was withdrawn")
    if name in Final.current().versions:
        messages.warning(visit.request, "It stays in this final. Discard that to take it out.")
    return _managed(visit, f'Withdrew "{name}"{why and ": "}{why.removesuffix(".")}.')


def restore(visit: Visit) -> HttpResponse:
    visit.ladder.desk.field.restore(visit.entry.name)
    visit.ladder.desk.refresh(visit.entry.name)
    return _managed(visit, f'Restored "{visit.entry.name}".')


def recheck(visit: Visit) -> HttpResponse:
    latest = visit.entry.uploads.order_by("id").last()
    if not latest or latest.state != Upload.State.FAILED:
        raise Declined("The server did not fail on this entry's latest upload.")
    Upload.objects.filter(id=latest.id).update(state=Upload.State.WAITING, failures=0)
    return _managed(visit, f'Had the latest upload of "{visit.entry.name}" checked again.')


def reset(visit: Visit, person: int) -> HttpResponse:
    member = get_object_or_404(visit.entry.members, id=person)
    people.reset_sign_in(member)
    return _managed(visit, f'Reset the sign-in of "{member.username}".')


def remove(visit: Visit, person: int) -> HttpResponse:
    member = get_object_or_404(visit.entry.members, id=person)
    member.delete()
    Entry.objects.filter(id=visit.entry.id).update(team_code=new_code())
    return _managed(visit, f'Removed "{member.username}" from "{visit.entry.name}".')


def _managed(visit: Visit, news: str) -> HttpResponse:
    return visit.done(news, "manage", visit.entry.slug)


def _posted(visit: Visit) -> Any:
    return visit.request.POST if visit.request.method == "POST" else None


def _changes(form: BaseForm) -> str:
    def spelled(value: Any) -> str:
        if isinstance(value, bool):
            return "on" if value else "off"
        return "none" if value is None else str(value) if isinstance(value, int) else when(value)

    changes = (f"{k.replace('_', ' ')} {spelled(form.cleaned_data[k])}" for k in form.changed_data)
    return ", ".join(changes) or "no change"


def _csv(name: str, text: str) -> HttpResponse:
    Action.objects.create(text=f"Downloaded {name}.")
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(for_excel(text), "text/csv; charset=utf-8", headers=headers)
