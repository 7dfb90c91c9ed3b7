"""The command `referee entries`, which lists, withdraws and restores entries."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee.cli.terminal import print_rows
from referee.errors import InputError
from referee.names import natural_key
from referee.report.text import printable

if TYPE_CHECKING:
    from referee.contest.entries.storage import Entrant


def entries(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The tournament file.")],
    withdraw: Annotated[
        str | None, typer.Option(metavar="NAME", help="Take this entry out of the field.")
    ] = None,
    why: Annotated[
        str, typer.Option(metavar="TEXT", help="The reason for --withdraw, for you alone.")
    ] = "",
    tell: Annotated[
        str, typer.Option(metavar="TEXT", help="What the withdrawn entrant's feedback page says.")
    ] = "",
    restore: Annotated[
        str | None, typer.Option(metavar="NAME", help="Put a withdrawn entry back.")
    ] = None,
) -> None:
    """List everybody who submitted to a tournament, or withdraw or restore an entry."""
    from referee.contest.entries import withdrawal
    from referee.contest.entries.storage import entrants

    if withdraw is not None and restore is not None:
        raise InputError("give either --withdraw or --restore, not both.")
    if withdraw is None and (why or tell):
        raise InputError("--why and --tell explain a withdrawal. Add --withdraw NAME.")
    if withdraw is not None and not (why + tell).strip():
        raise InputError(
            "--withdraw needs a reason. Add --why TEXT for yourself, or --tell TEXT for them."
        )
    path = withdrawal.tournament_file(file)
    if withdraw is not None:
        entrant = withdrawal.withdraw(path, withdraw, why, tell)
        print(printable(f'"{entrant.name}" is withdrawn, and is left out from the next run on.'))
    elif restore is not None:
        entrant = withdrawal.restore(path, restore)
        outcome = f": {entrant.reason}" if entrant.reason else f", with version {entrant.version}."
        print(printable(f'"{entrant.name}" is {entrant.state} again{outcome}'))
    elif everybody := entrants(path):
        _print_table(everybody)
    else:
        print(f"Nobody has submitted to {file}. `referee submit` enters bots.")


def _print_table(entrants: Sequence[Entrant]) -> None:
    from referee.contest.entries.storage import EntryState
    from referee.contest.entries.wording import joined

    rows: list[list[object]] = [["Bot", "ID", "State", "Version", "Remarks"]]
    for each in sorted(entrants, key=lambda each: natural_key(each.name)):
        remarks = [each.reason, each.told and f"told: {each.told}", *each.remarks]
        if each.refusal and each.state is not EntryState.REFUSED:
            remarks.append(f"its latest submission was refused: {each.refusal.reason}")
        version = str(each.version or "")
        if version and each.versions and each.version != each.versions[-1]:
            version += f" of {each.versions[-1]}"
        rows.append([each.name, each.platform_id, each.state, version, joined(remarks)])
    if not any(each.platform_id for each in entrants):
        rows = [[row[0], *row[2:]] for row in rows]
    print_rows(rows)
    count = Counter(each.state for each in entrants)
    print(f"\n{', '.join(f'{count[state]} {state}' for state in EntryState if count[state])}.")
