"""The organiser's page, and what is done there to the whole contest."""

from __future__ import annotations

import contextlib
import time

from django.db import OperationalError, transaction
from django.http import FileResponse, HttpResponse
from django.utils.http import content_disposition_header

from referee.contest.people.register import doubles
from referee.names import natural_key
from referee.spreadsheet import csv_line, for_excel
from referee.web import people, seen
from referee.web.archive import Archive
from referee.web.context import RequestContext
from referee.web.forms import SettingsForm
from referee.web.models import Action, Contest, Final, Person, new_code
from referee.web.progress import Stage, grades_csv, progress_of_all
from referee.web.register import known_people


def overview(context: RequestContext) -> HttpResponse:
    everyone = progress_of_all(context.ladder, context.live.scoreboard)
    return context.page(
        "organiser.html",
        everyone=everyone,
        doubles=doubles(known_people().values()),
        accounts={person.id: person for each in everyone for person in each.members},
        stages=list(Stage),
        final=Final.current(),
        frozen=context.site.publisher.freeze,
        trouble=context.ladder.shared.trouble,
        actions=Action.objects.order_by("-id")[:5],
    )


def actions(context: RequestContext) -> HttpResponse:
    return context.page("actions.html", actions=Action.objects.order_by("-id"))


def settings(context: RequestContext) -> HttpResponse:
    form = SettingsForm(context.posted, instance=context.contest)
    if not form.is_valid():
        return context.page("settings.html", form=form)
    return context.done(f"Settings: {form.save_changes()}.", "organiser")


def invitation(context: RequestContext) -> HttpResponse:
    code = "" if "close" in context.request.POST else new_code()
    with transaction.atomic():
        seen.require(context.request, seen.invitation(Contest.objects.get()), "the invitation")
        Contest.objects.update(invitation=code)
    return context.done("Made a new invitation code." if code else "Closed joining.", "organiser")


def freeze(context: RequestContext) -> HttpResponse:
    thaw, publisher = "thaw" in context.request.POST, context.site.publisher
    seen.require(context.request, seen.freeze(publisher.freeze), "the freeze")
    if thaw or not publisher.freeze:
        publisher.set_freeze(None if thaw else time.time())
    return context.done(f"{'Unfroze' if thaw else 'Froze'} the public board.", "organiser")


def links(context: RequestContext) -> HttpResponse:
    lines = [csv_line(["name", "id", "username", "entry", "link"])]
    for person in sorted(
        Person.objects.select_related("entry"), key=lambda each: natural_key(each.name)
    ):
        if person.entry and not person.has_usable_password():
            who = person.name, person.platform_id, person.username, person.entry.name
            lines.append(csv_line([*who, context.address_of(people.one_time_link(person))]))
    return _csv("links.csv", "".join(lines))


def grades(context: RequestContext) -> HttpResponse:
    return _csv("grades.csv", grades_csv(context.ladder, context.live.scoreboard))


def archive(context: RequestContext) -> FileResponse:
    zipped = Archive(context.site, context.contest.aliases).zipped()
    _log_download("archive.zip")
    return FileResponse(zipped, as_attachment=True, filename="archive.zip")


def _log_download(name: str) -> None:
    with contextlib.suppress(OperationalError):  # A full disk must not keep the grades back.
        Action.objects.create(text=f"Downloaded {name}.")


def _csv(name: str, text: str) -> HttpResponse:
    _log_download(name)
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(for_excel(text), "text/csv; charset=utf-8", headers=headers)
