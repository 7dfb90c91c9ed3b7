"""`referee entries`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee.cli.columns import print_columns
from referee.errors import InputError
from referee.report.text import printable

if TYPE_CHECKING:
    from referee.contest.entries.storage import Entrant


def entries(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The tournament file.")],
    withdraw: Annotated[
        str | None, typer.Option(metavar="NAME", help="Take this entry out of the field.")
    ] = None,
    why: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The reason, which --withdraw needs.")
    ] = None,
    restore: Annotated[
        str | None, typer.Option(metavar="NAME", help="Put a withdrawn entry back.")
    ] = None,
) -> None:
    """List everybody who handed in to a tournament, or withdraw or restore an entry."""
    from referee.contest.entries import withdrawal
    from referee.contest.entries.storage import entrants

    if withdraw is not None and restore is not None:
        raise InputError("give either --withdraw or --restore, not both.")
    if withdraw is None and why is not None:
        raise InputError("--why is the reason for a withdrawal. Add --withdraw NAME.")
    if withdraw is not None and not (why or "").strip():
        raise InputError("--withdraw needs a reason, for the entrant to read. Add --why TEXT.")
    path = withdrawal.tournament_file(file)
    if withdraw is not None:
        entrant = withdrawal.withdraw(path, withdraw, why or "")
        print(printable(f'"{entrant.name}" is withdrawn, and is left out from the next run on.'))
    elif restore is not None:
        entrant = withdrawal.restore(path, restore)
        outcome = f": {entrant.reason}" if entrant.reason else f", with version {entrant.version}."
        print(printable(f'"{entrant.name}" is {entrant.state} again{outcome}'))
    elif everybody := entrants(path):
        _print_table(everybody)
    else:
        print(f"Nobody has handed in to {file}. `referee submit` enters bots.")


def _print_table(entrants: Sequence[Entrant]) -> None:
    from referee.contest.entries.storage import EntryState
    from referee.contest.entries.wording import joined

    rows: list[list[object]] = [["Bot", "ID", "State", "Version", "Remarks"]]
    for each in sorted(entrants, key=lambda each: each.name.casefold()):
        remarks = [each.reason, *each.remarks]
        if each.refusal and each.state is not EntryState.REFUSED:
            remarks.append(f"its latest hand-in was refused: {each.refusal.reason}")
        version = str(each.version or "")
        if version and each.versions and each.version != each.versions[-1]:
            version += f" of {each.versions[-1]}"
        rows.append([each.name, each.platform_id, each.state, version, joined(remarks)])
    if not any(each.platform_id for each in entrants):
        rows = [[row[0], *row[2:]] for row in rows]
    print_columns(rows)
    count = Counter(each.state for each in entrants)
    print(f"\n{', '.join(f'{count[state]} {state}' for state in EntryState if count[state])}.")
