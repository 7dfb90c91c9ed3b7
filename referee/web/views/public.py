"""The pages for anyone."""

from __future__ import annotations

import io
import zipfile

from django.http import FileResponse, Http404, HttpResponse
from markupsafe import Markup

from referee.tools.starters import STARTER, portable_starter, sandboxed_languages
from referee.web import manual
from referee.web.rendering import when
from referee.web.visit import Visit


def leaderboard(visit: Visit) -> HttpResponse:
    return framed(visit, "Leaderboard", visit.public.leaderboard(), _notice(visit), live=True)


def head_to_head(visit: Visit) -> HttpResponse:
    return framed(visit, "Head to head", visit.public.head_to_head(), _notice(visit))


def bot(visit: Visit, slug: str, page: int = 1) -> HttpResponse:
    if not (row := visit.public.scoreboard.by_slug.get(slug)) or page < 1:
        raise Http404
    return framed(visit, row.bot.name, visit.public.bot(row, page), _notice(visit))


def rules(visit: Visit) -> HttpResponse:
    return framed(visit, "Rules", visit.public.rules())


def manual_page(visit: Visit, name: str) -> HttpResponse:
    if name not in manual.names():
        raise Http404
    return framed(visit, "Manual", manual.html_of(name))


def starter(visit: Visit, language: str) -> FileResponse:
    if language not in sandboxed_languages():
        raise Http404
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in portable_starter(visit.ladder.plan.rules, language).items():
            archive.writestr(f"{STARTER}/{name}", data)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{STARTER}.zip")


def framed(
    visit: Visit, heading: str, contents: Markup, notice: str = "", live: bool = False
) -> HttpResponse:
    return visit.page("public.html", heading=heading, contents=contents, notice=notice, live=live)


def _notice(visit: Visit) -> str:
    if freeze := visit.site.publisher.freeze:
        frozen = f"The public board has been frozen since {when(freeze.time)}."
        return f"{frozen} You see it as it is now." if visit.is_organiser else frozen
    if visit.ladder.desk.final:
        return "The ladder has closed. The final decides."
    deadline = visit.contest.deadline
    return f"The deadline for uploads is {when(deadline)}." if deadline else ""
