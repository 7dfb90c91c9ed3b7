"""Which entry a hand-in is for: by the organiser's list, by its id, or by its own name."""

from __future__ import annotations

import dataclasses
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Sequence

from referee.contest.entries.storage import Entrant
from referee.contest.entries.wording import some_of
from referee.contest.intake.hand_in import HandIn
from referee.contest.intake.name_list import NameList
from referee.errors import InputError


def with_names(
    hand_ins: Sequence[HandIn],
    chosen: NameList | None,
    entrants: Sequence[Entrant],
    listed: Collection[str],
    warn: Callable[[str], None],
) -> list[HandIn]:
    """The hand-ins under the names of their entries. `listed` are the tournament file's own."""
    if chosen:
        hand_ins = _as_chosen(hand_ins, chosen, warn)
    hand_ins = [
        _renamed(each, unicodedata.normalize("NFC", each.name).strip()) for each in hand_ins
    ]
    name_of = {each.platform_id: each.name for each in entrants if each.platform_id}
    id_of = {name: number for number, name in name_of.items()}
    present = {each.platform_id for each in hand_ins}
    bearers = Counter(name for name, _ in {(each.name, each.platform_id) for each in hand_ins})

    def named(hand_in: HandIn) -> HandIn:
        name, number = hand_in.name, hand_in.platform_id
        if not number:
            return hand_in
        if known := name_of.get(number):
            overruled = chosen and name in chosen.names.values() and name != known
            remark = f'keeps the name that it has, and is not called "{name}"'
            return _renamed(hand_in, known, remark if overruled else "")
        holder = id_of.get(name)
        if (
            bearers[name] > 1
            or name in listed
            or holder in present
            or (holder and hand_in.id_lasts)
        ):
            return _renamed(hand_in, f"{name} ({number})", "has the same name as another")
        return _renamed(hand_in, name, f"had the id {holder} before" if holder else "")

    return list(map(named, hand_ins))


def _as_chosen(
    hand_ins: Sequence[HandIn], chosen: NameList, warn: Callable[[str], None]
) -> list[HandIn]:
    renamed = []
    given: dict[str, HandIn] = {}
    for hand_in in hand_ins:
        if not (name := chosen.name_for(hand_in)):
            renamed.append(_renamed(hand_in, hand_in.name, f"not in {chosen.file.name}"))
            continue
        first = given.setdefault(name, hand_in)
        # Namesakes with ids are told apart later, as they would be without a list.
        if first is not hand_in and not (first.platform_id and hand_in.platform_id):
            raise InputError(
                f'{chosen.file}: gives the name "{name}" to both {first.source} and '
                f"{hand_in.source}. Give each a name of its own."
            )
        renamed.append(_renamed(hand_in, name))
    if absent := [name for name in dict.fromkeys(chosen.names.values()) if name not in given]:
        warn(f"{chosen.file}: there is no hand-in here from {some_of(absent, 20)}")
    return renamed


def _renamed(hand_in: HandIn, name: str, remark: str = "") -> HandIn:
    remarks = (*hand_in.remarks, remark) if remark else hand_in.remarks
    return dataclasses.replace(hand_in, name=name, remarks=remarks)
