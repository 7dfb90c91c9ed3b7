"""A block's games, and their replays."""

from __future__ import annotations

from django.http import Http404, HttpResponse

from referee.store.blocks import Blocks
from referee.store.reader import open_store
from referee.web import throttle
from referee.web.context import RequestContext
from referee.web.policy import CONTENT_POLICY, OF_A_REPORT
from referee.web.rendering import link_on_site
from referee.web.replays import showing
from referee.web.views.public import framed


def block(context: RequestContext, number: int) -> HttpResponse:
    with open_store(context.ladder.folder) as store:
        found = Blocks(store).numbered(number)
    if not found or not context.may_see(found):
        raise Http404
    return framed(context, f"Block {number}", context.live.block(found))


def game(context: RequestContext, number: int) -> HttpResponse:
    with open_store(context.ladder.folder) as store:
        found = Blocks(store).of_game(number)
        played = [each.game for each in Blocks(store).played(found)] if found else []
    if not found or not context.may_see(found) or number not in played:
        raise Http404
    reader = context.person.username if context.person else f"at {context.address}"
    context.site.throttle.spend(throttle.REPLAYS, reader)
    own = frozenset(filter(context.owns, found.table))
    page = context.site.replays.page(
        showing(number, found, context.live.scoreboard, own, link_on_site)
    )
    return HttpResponse(page, headers={CONTENT_POLICY: OF_A_REPORT})
