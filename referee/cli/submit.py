"""`referee submit`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee.cli import terminal
from referee.errors import InputError
from referee.report.text import printable

if TYPE_CHECKING:
    from referee.organising.submit import Decision

_WIDEST_COLUMN = 30


def submit(
    bots: Annotated[
        list[Path], typer.Argument(metavar="BOT...", help="Each a .py file, a folder or a .zip.")
    ],
    file: Annotated[Path, typer.Option("--to", metavar="FILE", help="The tournament file.")],
    name: Annotated[
        str | None, typer.Option(help="The entry's name, if not that of its file or folder.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Where a name exists, enter a new version of it.")
    ] = False,
) -> None:
    """Build and check other people's bots in the sandbox, and enter those that pass."""
    from referee.hosting.faults import quoted
    from referee.organising.submit import submit as judge_all

    if name is not None and len(bots) > 1:
        raise InputError(
            f"--name names one bot, and {len(bots)} were given. Submit that one alone."
        )
    decisions: list[Decision] = []
    try:
        for decision in judge_all(bots, file, name, replace):
            decisions.append(decision)
            progress = f"[{len(decisions)}/{len(bots)}] {decision.source}: {_result(decision)}"
            terminal.tell(printable(progress) + quoted(decision.output))
    except KeyboardInterrupt:
        terminal.tell("Interrupted. The bots that were accepted stay entered.")
        raise
    finally:
        if decisions:
            _print_table(decisions)
    raise typer.Exit(0 if all(decision.version for decision in decisions) else 1)


def _result(decision: Decision) -> str:
    return "accepted" if decision.version else "refused"


def _print_table(decisions: Sequence[Decision]) -> None:
    from rich.cells import cell_len

    rows = [["Bot", "From", "Result", "Version", "Remarks"]]
    for decision in decisions:
        remarks = "; ".join(line.strip() for line in decision.remarks.splitlines())
        cells = [decision.name, decision.source, _result(decision), decision.version or "", remarks]
        rows.append([printable(str(cell)) for cell in cells])
    widths = [min(max(map(cell_len, cells)), _WIDEST_COLUMN) for cells in zip(*rows, strict=True)]
    for row in rows:
        padded = (cell + " " * (w - cell_len(cell)) for cell, w in zip(row, widths, strict=True))
        print("  ".join(padded).rstrip())
    accepted = sum(decision.version is not None for decision in decisions)
    print(f"\n{accepted} accepted, {len(decisions) - accepted} refused.")
