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
from referee.web.context import RequestContext
from referee.web.forms import FinalForm
from referee.web.models import Entry, Final, Upload
from referee.web.policy import CONTENT_POLICY, OF_A_REPORT
from referee.web.refusals import RequestRefused
from referee.web.rendering import when
from referee.web.views.public import framed


def standings(context: RequestContext) -> HttpResponse:
    final = Final.current()
    contents = context.public.final(final, context.sees_aliases, withheld=bool(context.freeze))
    return framed(context, "Final", contents, live=bool(final.started and not final.has_results))


def report(context: RequestContext) -> FileResponse:
    final, folder = _published(context), context.ladder.folder
    if context.is_organiser:
        return _as_it_is(final_folder(folder, final.id) / REPORT)
    return _as_it_is(public_report(folder, final, context.sees_aliases))


def feedback(context: RequestContext) -> FileResponse:
    folder = final_folder(context.ladder.folder, _published(context).id) / FEEDBACK
    return _as_it_is(folder / f"{file_name(context.entry.name)}.html")


def start(context: RequestContext) -> HttpResponse:
    shared = context.ladder.shared
    shared.refresh()
    with transaction.atomic():  # So that no upload slips in.
        final = Final.current()
        if final.started:
            raise RequestRefused("The final has been started already.")
        entrants = shared.field.entrants
        out = [name for name, each in entrants.items() if each.state is EntryState.WITHDRAWN]
        pending = Upload.objects.filter(state__in=Upload.PENDING).exclude(entry__name__in=out)
        if count := pending.count():
            raise RequestRefused(f"Wait for the verdict on {counted(count, 'upload')} first.")
        final.versions = {name: entrants[name].version for name in shared.field.playing}
        if not final.versions:
            raise RequestRefused("No entry has a version that could play in a final.")
        seen.require(context.request, seen.final(final), "the final")
        form = FinalForm(context.ladder.plan, len(final.versions), data=context.posted)
        if form.is_valid():
            for field, value in form.cleaned_data.items():
                setattr(final, field, value)
            final.aliases = dict(Entry.objects.values_list("name", "alias"))
            final.started = timezone.now()
            final.save()
    if not final.started:
        deadlines = (entry.deadline(context.contest) for entry in Entry.objects.all())
        still_open = sum(bool(each and each > timezone.now()) for each in deadlines)
        return context.page("start_final.html", form=form, final=final, still_open=still_open)
    shared.refresh()
    size = f"{counted(len(final.versions), 'version')} and {counted(final.deals, 'deal')} a table"
    return context.done(f"Started the final, with {size}.", "final")


def retry(context: RequestContext) -> HttpResponse:
    final = Final.current()
    seen.require(context.request, seen.final(final), "the final")
    if final.analysis_error and not final.error:
        Final.objects.filter(id=final.id).update(analysis_error="", analysis_ended=None)
        context.ladder.shared.refresh()
        return context.done("Started the analysis of the final again.", "organiser")
    stopped = Final.objects.filter(id=final.id).exclude(error="")
    if not stopped.update(error="", ended=None):
        raise RequestRefused("The final has not stopped with an error.")
    context.ladder.shared.refresh()
    return context.done("Let the final go on.", "final")


def discard(context: RequestContext) -> HttpResponse:
    with transaction.atomic():
        final = Final.current()
        seen.require(context.request, seen.final(final), "the final")
        if not final.started:
            raise RequestRefused("There is no final to discard.")
        if context.posted is None:
            return context.page("ask_discard.html", final=final)
        Final.objects.create()
    context.ladder.shared.refresh()
    news = f"Discarded the final of {when(final.started)}, and opened the ladder again."
    return context.done(news, "organiser")


def _published(context: RequestContext) -> Final:
    final = Final.current()
    if not final.has_results or context.freeze:
        raise Http404
    return final


def _as_it_is(page: Path) -> FileResponse:
    if not page.is_file():
        raise Http404
    return FileResponse(
        page.open("rb"), filename="page.html", headers={CONTENT_POLICY: OF_A_REPORT}
    )
