"""An entry's own pages."""

from __future__ import annotations

import contextlib
from http import HTTPStatus

from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import content_disposition_header

from referee.contest.ladder.players import player_name
from referee.contest.ladder.totals import Total, leaders_total
from referee.report.faults import shown_output
from referee.report.text import printable
from referee.runner.logs import log_path
from referee.store.blocks import Block, Blocks
from referee.store.reader import FaultRow, open_store
from referee.web import teams, throttle
from referee.web.declined import Declined
from referee.web.intake import take_upload, too_large
from referee.web.models import Challenge, Final
from referee.web.quotas import Quotas
from referee.web.scoreboard import Bot
from referee.web.visit import Visit

_MOST_FAULTS = 20
_RECENT = 10


def overview(visit: Visit) -> HttpResponse:
    entry, field, scoreboard = visit.entry, visit.ladder.desk.field, visit.live.scoreboard
    entrant, final = field.entrants.get(entry.name), Final.current()
    return visit.page(
        "entry.html",
        entry=entry,
        entrant=entrant,
        scoreboard=scoreboard,
        row=scoreboard.by_slug.get(entry.slug),
        versions=[
            (n, player_name(entry.name, n)) for n in reversed(entrant.versions if entrant else ())
        ],
        paused=field.paused,
        uploads=entry.uploads.defer("output").order_by("-id")[:_RECENT],
        quotas=_quotas(visit),
        too_large=too_large(visit.ladder.plan.ladder.upload_mb),
        opponents=_opponents(visit),
        challenges=_challenges(visit),
        has_feedback=final.has_results and entry.name in final.versions and not visit.freeze,
    )


def send(visit: Visit) -> HttpResponse:
    if not (file := visit.request.FILES.get("bot")):
        raise Declined("Choose a file to upload.", HTTPStatus.BAD_REQUEST)
    taken = take_upload(visit, file.name or "", file.size or 0, file)
    return redirect("upload", visit.entry.slug, taken.id)


def upload(visit: Visit, upload: int) -> HttpResponse:
    row = get_object_or_404(visit.entry.uploads, id=upload)
    output = printable(row.output, keep_newlines=True).rstrip()
    return visit.page("upload.html", entry=visit.entry, upload=row, output=output)


def challenge(visit: Visit) -> HttpResponse:
    if not (opponent := _opponents(visit).get(visit.request.POST.get("opponent", ""))):
        raise Declined("Choose another bot that is playing.", HTTPStatus.BAD_REQUEST)
    with transaction.atomic():
        _quotas(visit).require_challenge()
        visit.entry.challenges.create(opponent=opponent.real_name)
    visit.ladder.desk.refresh()
    news = f'Asked for unrated games against "{opponent.name}".'
    return visit.done(news, "entry", visit.entry.slug)


def join_team(visit: Visit) -> HttpResponse:
    given = visit.request.POST
    team = teams.join_team(visit, given.get("code", ""), "withdraw" in given)
    return visit.done(f'You are now in "{team.name}".', "entry", team.slug)


def version(visit: Visit, version: int) -> HttpResponse:
    player, field = _player(visit, version), visit.ladder.desk.field
    faults = [fault._replace(output=shown_output(fault.output)) for fault in _faults(visit, player)]
    return visit.page(
        "version.html",
        entry=visit.entry,
        version=version,
        rating=visit.live.scoreboard.moment.board.ratings.get(player),
        paused=field.paused.get(player, ""),
        faults=faults,
        log=shown_output(_log(visit, player)),
        blocks=visit.live.latest_blocks(player),
    )


def log(visit: Visit, version: int) -> HttpResponse:
    text = printable(_log(visit, _player(visit, version)), keep_newlines=True)
    return HttpResponse(text, "text/plain; charset=utf-8")


def turn(visit: Visit, version: int, fault: int) -> HttpResponse:
    own = {each.fault: each for each in _faults(visit, _player(visit, version))}
    if fault not in own:
        raise Http404
    assert visit.person
    visit.site.throttle.spend(throttle.REPLAYS, visit.person.username)
    name = f"game-{own[fault].game}-turn-{own[fault].turn}.turn"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    saved = visit.site.replays.failed_turn(fault)
    return HttpResponse(saved, "application/octet-stream", headers=headers)


def play(visit: Visit, version: int) -> HttpResponse:
    """Go back to a version, or try a paused one again."""
    player, desk = _player(visit, version), visit.ladder.desk
    is_current = desk.field.playing.get(visit.entry.name) == player
    _quotas(visit).require_in_play()
    if not is_current:
        _quotas(visit).require_open()
    if player in desk.field.paused:
        visit.site.throttle.spend(throttle.RESUMPTIONS, player)
        desk.resumed.add(player)
    if not is_current:
        desk.field.go_back(visit.entry.name, version)
        desk.refresh(visit.entry.name)
    return visit.done(f"Version {version} plays from now on.", "entry", visit.entry.slug)


def _quotas(visit: Visit) -> Quotas:
    return Quotas(visit.contest, visit.entry, visit.ladder.desk.field)


def _opponents(visit: Visit) -> dict[str, Bot]:
    """Return the bots against which the entry may ask for unrated games, by their slugs."""
    playing = (row.bot for row in visit.public.scoreboard.rows if not row.paused)
    return {bot.slug: bot for bot in playing if bot.slug != visit.entry.slug}


def _challenges(visit: Visit) -> list[tuple[Challenge, Block | None, Total | None]]:
    if not (recent := visit.entry.challenges.order_by("-id")[:_RECENT]):
        return []
    with open_store(visit.ladder.folder) as store:
        blocks = Blocks(store)
        found = [(each, blocks.numbered(each.block or 0)) for each in recent]
        return [(each, block, leaders_total(blocks, block)) for each, block in found]


def _player(visit: Visit, version: int) -> str:
    entrant = visit.ladder.desk.field.entrants.get(visit.entry.name)
    if not entrant or version not in entrant.versions:
        raise Http404
    return player_name(visit.entry.name, version)


def _faults(visit: Visit, player: str) -> list[FaultRow]:
    with open_store(visit.ladder.folder) as store:
        return Blocks(store).faults_of(player, _MOST_FAULTS)


def _log(visit: Visit, player: str) -> str:
    with contextlib.suppress(FileNotFoundError):
        return log_path(visit.ladder.folder, player).read_bytes().decode(errors="replace")
    return ""
