"""Somebody who has an account moves to another entry, by its team code."""

from __future__ import annotations

from http import HTTPStatus

from referee.contest.people.class_list import Row
from referee.web import throttle
from referee.web.declined import Declined
from referee.web.models import Entry, code_in
from referee.web.quotas import Quotas
from referee.web.register import carry_out, plan_for
from referee.web.visit import Visit


def join_team(visit: Visit, code: str, may_withdraw: bool) -> Entry:
    """Move the visitor to the entry that has this code, and return it. Raises Declined."""
    assert visit.person
    ladder, own = visit.ladder, visit.entry
    if not visit.contest.invitation:
        raise Declined("Joining is closed. Ask the organiser to move you.")
    if own.is_roster_team:
        raise Declined("The organiser has put you in this team, and alone can move you.")
    visit.site.throttle.check(throttle.MISTAKES, visit.address)
    if not (team := Entry.objects.filter(team_code=code_in(code)).first()):
        visit.site.throttle.count(throttle.MISTAKES, visit.address)
        raise Declined("No entry has that team code.", HTTPStatus.BAD_REQUEST)
    if team == own:
        raise Declined("That is your own code. Enter your team mate's.", HTTPStatus.BAD_REQUEST)
    # After the deadline, a move would be a way to choose one's grade.
    Quotas(visit.contest, own, ladder.desk.field).require_open()
    try:
        Quotas(visit.contest, team, ladder.desk.field).require_open()
    except Declined:
        raise Declined("That entry is closed. Ask the organiser to move you.") from None
    plan = plan_for([Row(person=visit.person.id, entry=team.name)], ladder)
    if plan.withdrawn and not may_withdraw:
        raise Declined(
            "This entry would be left with nobody, and so be withdrawn. Tick the box to agree, "
            "or let your team mate join with your code instead."
        )
    if not plan.does_anything or not carry_out(plan, ladder):
        raise Declined("Something changed just then. Try again.")
    return team
