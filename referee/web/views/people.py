"""A roster, a correction and a merge, each of which the organiser sees before it is done."""

from __future__ import annotations

from collections import Counter
from http import HTTPStatus
from typing import Any

from django.core import signing
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from referee.contest.people.class_list import ClassList, Row, read_class_list
from referee.contest.people.merging import entries_to_keep, merging_row
from referee.contest.people.plan import Plan, Verdict
from referee.contest.people.sheet_of_people import MOST_BYTES
from referee.errors import InputError
from referee.units import counted
from referee.web import seen
from referee.web.context import RequestContext
from referee.web.forms import PersonForm, TeamForm
from referee.web.models import Action, Person
from referee.web.refusals import RequestRefused
from referee.web.register import carry_out, plan_for, read_register

_DONE = {
    Verdict.ADD: "added",
    Verdict.CORRECT: "corrected",
    Verdict.MOVE: "moved",
    Verdict.LEAVE: "left as they were",
    Verdict.REFUSE: "refused",
}


def roster(context: RequestContext) -> HttpResponse:
    file = context.request.FILES.get("roster")
    if not file or (file.size or 0) > MOST_BYTES:
        raise RequestRefused("Choose a CSV file of at most 10 MB.", HTTPStatus.BAD_REQUEST)
    name = file.name or "the roster"
    try:
        listed = read_class_list(name, file.read())
    except InputError as error:
        raise RequestRefused(f"{error} Nothing was changed.", HTTPStatus.BAD_REQUEST) from None
    return _preview(context, name, listed._replace(warnings=listed.warnings[:20]))


def correct(context: RequestContext, person: int) -> HttpResponse:
    member = get_object_or_404(context.entry.members, id=person)
    form = PersonForm(member, context.posted)
    if form.is_valid():
        return _preview(context, "", _from_a_page(form.row))
    entry = read_register(context.ladder).entries[context.entry.name]
    return context.page("person.html", member=member, form=form, entry=entry)


def name_team(context: RequestContext) -> HttpResponse:
    form = TeamForm(context.posted)
    if not form.is_valid():
        return context.page("name_team.html", form=form)
    members = context.entry.members.order_by("id")
    rows = (Row(person=each.id, team=form.cleaned_data["team"]) for each in members)
    return _preview(context, "", _from_a_page(*rows))


def merge(context: RequestContext, person: int) -> HttpResponse:
    member = get_object_or_404(context.entry.members, id=person)
    register, given = read_register(context.ladder), context.posted or context.request.GET
    found = Person.objects.called(given.get("other", "")).exclude(entry=None).first()
    if not found or found == member:
        form, entry = PersonForm(member, None), register.entries[context.entry.name]
        unknown = "No other entrant has that username."
        return context.page(
            "person.html", 400, member=member, form=form, entry=entry, unknown=unknown
        )
    pair = register.people[member.id], register.people[found.id]
    entries = entries_to_keep(*pair, register)
    if (chosen := given.get("entry", "")) in entries:
        return _preview(context, "", _from_a_page(merging_row(*pair, chosen)))
    return context.page("merge.html", pair=pair, entries=entries, register=register)


def tell_apart(context: RequestContext, person: int) -> HttpResponse:
    member = get_object_or_404(context.entry.members, id=person)
    seen.require(context.request, seen.account(member), "that account")
    Person.objects.filter(id=member.id).update(from_roster=True)
    return context.done(
        f'"{member.name}" ({member.username}) is a person of their own.', "organiser"
    )


def confirm(context: RequestContext) -> HttpResponse:
    """Carry out the plan that the preview showed, or show the plan anew if it is now another."""
    given = context.request.POST
    file, listed = _unpacked(given.get("rows", ""))
    answers = dict(each.partition(":")[::2] for each in given.getlist("answer"))
    rows = [_answered(row, answers.get(str(at))) for at, row in enumerate(listed.rows)]
    listed, plan = listed._replace(rows=rows), plan_for(rows, context.ladder)
    if answers or "again" in given:
        return _preview(
            context, file, listed, "Nothing has been done yet. This is the plan with your answers."
        )
    if plan.digest == given.get("plan"):
        if plan.cautions and "agreed" not in given:
            return _preview(
                context, file, listed, "Nothing was done. Read the cautions, and tick the box."
            )
        if carry_out(plan, context.ladder):
            return _done(context, file, plan)
    changed = "Nothing was done, because people or entries have changed. This is the plan now."
    return _preview(context, file, listed, changed)


def _from_a_page(*rows: Row) -> ClassList:
    return ClassList(list(rows), {}, [], [])


def _answered(row: Row, answer: str | None) -> Row:
    """Return the row as being about the account with this key, or else about somebody new."""
    if answer is None:
        return row
    key = int(answer) if answer.isdecimal() and len(answer) < 20 else None
    return row._replace(person=key, is_new=key is None)


def _preview(context: RequestContext, file: str, listed: ClassList, news: str = "") -> HttpResponse:
    # The page carries the rows itself, so that each tab confirms its own.
    packed = signing.dumps([file, listed], salt=__name__, compress=True)
    plan = plan_for(listed.rows, context.ladder)
    values: dict[str, Any] = {"file": file, "listed": listed, "packed": packed, "news": news}
    return context.page("plan.html", plan=plan, verdicts=list(Verdict), **values)


def _unpacked(packed: str) -> tuple[str, ClassList]:
    try:
        file, (rows, *rest) = signing.loads(packed, salt=__name__)
    except signing.BadSignature:
        raise RequestRefused(
            "That form was damaged. Begin again.", HTTPStatus.BAD_REQUEST
        ) from None
    return file, ClassList([Row(*row) for row in rows], *rest)


def _done(context: RequestContext, file: str, plan: Plan) -> HttpResponse:
    changes = [each for each in plan.changes if each.before and each.after and each.details]
    lines = [" ".join([f'For "{each.name}":', *each.details]) for each in changes]
    lines += [f'Deleted the empty entry "{name}".' for name in plan.deleted]
    lines += [f'Withdrew "{name}", in which nobody is left.' for name in plan.withdrawn]
    if not file:
        return context.done(" ".join(lines) or "Saved.", "organiser")
    Action.objects.bulk_create(Action(text=line) for line in lines)
    counts = Counter(each.verdict for each in plan.changes)
    done = ", ".join(f"{counts[key]:,} {word}" for key, word in _DONE.items() if counts[key])
    return context.done(f"Of {counted(len(plan.changes), 'row')} in {file}: {done}.", "organiser")
