"""Which entry a submission is for: by the organiser's list, by its id, or by its own name."""

from __future__ import annotations

import dataclasses
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Sequence

from referee.contest.entries.storage import Entrant
from referee.contest.entries.wording import some_of
from referee.contest.intake.name_list import NameList
from referee.contest.intake.submission import Submission
from referee.errors import InputError


def with_names(
    submissions: Sequence[Submission],
    chosen: NameList | None,
    entrants: Sequence[Entrant],
    listed: Collection[str],
    warn: Callable[[str], None],
) -> list[Submission]:
    """Return the submissions under their entries' names. `listed` are the organiser's bots."""
    if chosen:
        submissions = _as_chosen(submissions, chosen, warn)
    submissions = [
        _renamed(each, unicodedata.normalize("NFC", each.name).strip()) for each in submissions
    ]
    name_of = {each.platform_id: each.name for each in entrants if each.platform_id}
    id_of = {name: number for number, name in name_of.items()}
    present = {each.platform_id for each in submissions}
    bearers = Counter(name for name, _ in {(each.name, each.platform_id) for each in submissions})

    def named(submission: Submission) -> Submission:
        name, number = submission.name, submission.platform_id
        if not number:
            return submission
        if known := name_of.get(number):
            overruled = chosen and name in chosen.names.values() and name != known
            remark = f'keeps the name that it has, and is not called "{name}"'
            return _renamed(submission, known, remark if overruled else "")
        holder = id_of.get(name)
        if (
            bearers[name] > 1
            or name in listed
            or holder in present
            or (holder and submission.id_lasts)
        ):
            return _renamed(submission, f"{name} ({number})", "has the same name as another")
        return _renamed(submission, name, f"had the id {holder} before" if holder else "")

    return list(map(named, submissions))


def _as_chosen(
    submissions: Sequence[Submission], chosen: NameList, warn: Callable[[str], None]
) -> list[Submission]:
    renamed = []
    given: dict[str, Submission] = {}
    for submission in submissions:
        if not (name := chosen.name_for(submission)):
            renamed.append(_renamed(submission, submission.name, f"not in {chosen.file.name}"))
            continue
        first = given.setdefault(name, submission)
        # Namesakes with ids are told apart later, as they would be without a list.
        if first is not submission and not (first.platform_id and submission.platform_id):
            raise InputError(
                f'{chosen.file}: gives the name "{name}" to both {first.source} and '
                f"{submission.source}. Give each a name of its own."
            )
        renamed.append(_renamed(submission, name))
    if absent := [name for name in dict.fromkeys(chosen.names.values()) if name not in given]:
        warn(f"{chosen.file}: there is no submission here from {some_of(absent, 20)}")
    return renamed


def _renamed(submission: Submission, name: str, remark: str = "") -> Submission:
    remarks = (*submission.remarks, remark) if remark else submission.remarks
    return dataclasses.replace(submission, name=name, remarks=remarks)
