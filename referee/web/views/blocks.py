"""A block's games, and their replays."""

from __future__ import annotations

from django.http import Http404, HttpResponse

from referee.store.blocks import Blocks
from referee.store.reader import open_store
from referee.web import throttle
from referee.web.policy import CONTENT_POLICY, OF_A_REPORT
from referee.web.rendering import link_on_site
from referee.web.replays import showing
from referee.web.views.public import framed
from referee.web.visit import Visit


def block(visit: Visit, number: int) -> HttpResponse:
    with open_store(visit.ladder.folder) as store:
        found = Blocks(store).numbered(number)
    if not found or not visit.may_see(found):
        raise Http404
    return framed(visit, f"Block {number}", visit.live.block(found))


def game(visit: Visit, number: int) -> HttpResponse:
    with open_store(visit.ladder.folder) as store:
        found = Blocks(store).of_game(number)
        played = [each.game for each in Blocks(store).played(found)] if found else []
    if not found or not visit.may_see(found) or number not in played:
        raise Http404
    reader = visit.person.username if visit.person else f"at {visit.address}"
    visit.site.throttle.spend(throttle.REPLAYS, reader)
    own = frozenset(filter(visit.owns, found.table))
    page = visit.site.replays.page(showing(number, found, visit.live.scoreboard, own, link_on_site))
    return HttpResponse(page, headers={CONTENT_POLICY: OF_A_REPORT})
