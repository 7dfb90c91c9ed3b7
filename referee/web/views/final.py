"""The final: starting it, and its results."""

from __future__ import annotations

from pathlib import Path

from django.db import transaction
from django.http import FileResponse, Http404, HttpResponse
from django.utils import timezone

from referee.contest.entries.storage import EntryState
from referee.contest.ladder.final import FEEDBACK, final_folder
from referee.hosting.program.description import file_name
from referee.store.folder import REPORT
from referee.units import counted
from referee.web import seen
from referee.web.archive import public_report
from referee.web.declined import Declined
from referee.web.forms import FinalForm
from referee.web.models import Entry, Final, Upload
from referee.web.policy import CONTENT_POLICY, OF_A_REPORT
from referee.web.rendering import when
from referee.web.views.public import framed
from referee.web.visit import Visit


def standings(visit: Visit) -> HttpResponse:
    final = Final.current()
    contents = visit.public.final(final, visit.sees_aliases, withheld=bool(visit.freeze))
    return framed(visit, "Final", contents, live=bool(final.started and not final.has_results))


def report(visit: Visit) -> FileResponse:
    final, folder = _published(visit), visit.ladder.folder
    if visit.is_organiser:
        return _as_it_is(final_folder(folder, final.id) / REPORT)
    return _as_it_is(public_report(folder, final, visit.sees_aliases))


def feedback(visit: Visit) -> FileResponse:
    folder = final_folder(visit.ladder.folder, _published(visit).id) / FEEDBACK
    return _as_it_is(folder / f"{file_name(visit.entry.name)}.html")


def start(visit: Visit) -> HttpResponse:
    desk = visit.ladder.desk
    desk.refresh()
    with transaction.atomic():  # So that no upload slips in.
        final = Final.current()
        if final.started:
            raise Declined("The final has been started already.")
        entrants = desk.field.entrants
        out = [name for name, each in entrants.items() if each.state is EntryState.WITHDRAWN]
        pending = Upload.objects.filter(state__in=Upload.PENDING).exclude(entry__name__in=out)
        if count := pending.count():
            raise Declined(f"Wait for the verdict on {counted(count, 'upload')} first.")
        final.versions = {name: entrants[name].version for name in desk.field.playing}
        if not final.versions:
            raise Declined("No entry has a version that could play in a final.")
        seen.require(visit.request, seen.final(final), "the final")
        form = FinalForm(visit.ladder.plan, len(final.versions), data=visit.posted)
        if form.is_valid():
            final.deals, final.tables = form.cleaned_data["deals"], form.cleaned_data.get("tables")
            final.aliases = dict(Entry.objects.values_list("name", "alias"))
            final.started = timezone.now()
            final.save()
    if not final.started:
        deadlines = (entry.deadline(visit.contest) for entry in Entry.objects.all())
        still_open = sum(bool(each and each > timezone.now()) for each in deadlines)
        return visit.page("start_final.html", form=form, final=final, still_open=still_open)
    desk.refresh()
    size = f"{counted(len(final.versions), 'version')} and {counted(final.deals, 'deal')} a table"
    return visit.done(f"Started the final, with {size}.", "final")


def retry(visit: Visit) -> HttpResponse:
    final = Final.current()
    seen.require(visit.request, seen.final(final), "the final")
    stopped = Final.objects.filter(id=final.id).exclude(error="")
    if not stopped.update(error="", ended=None):
        raise Declined("The final has not stopped with an error.")
    visit.ladder.desk.refresh()
    return visit.done("Let the final go on.", "final")


def discard(visit: Visit) -> HttpResponse:
    with transaction.atomic():
        final = Final.current()
        seen.require(visit.request, seen.final(final), "the final")
        if not final.started:
            raise Declined("There is no final to discard.")
        if visit.posted is None:
            return visit.page("ask_discard.html", final=final)
        Final.objects.create()
    visit.ladder.desk.refresh()
    news = f"Discarded the final of {when(final.started)}, and opened the ladder again."
    return visit.done(news, "organiser")


def _published(visit: Visit) -> Final:
    final = Final.current()
    if not final.has_results or visit.freeze:
        raise Http404
    return final


def _as_it_is(page: Path) -> FileResponse:
    if not page.is_file():
        raise Http404
    return FileResponse(
        page.open("rb"), filename="page.html", headers={CONTENT_POLICY: OF_A_REPORT}
    )
