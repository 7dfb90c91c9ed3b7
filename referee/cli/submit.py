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
    from referee.authoring.submit import Verdict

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
    from referee.authoring.submit import submit as judge_all
    from referee.tournament.roster import quoted

    if name is not None and len(bots) > 1:
        raise InputError(
            f"--name names one bot, and {len(bots)} were given. Submit that one alone."
        )
    verdicts: list[Verdict] = []
    try:
        for verdict in judge_all(bots, file, name, replace):
            verdicts.append(verdict)
            progress = f"[{len(verdicts)}/{len(bots)}] {verdict.source}: {_result(verdict)}"
            terminal.tell(printable(progress) + quoted(verdict.output))
    except KeyboardInterrupt:
        terminal.tell("Interrupted. The bots that were accepted stay entered.")
        raise
    finally:
        if verdicts:
            _print_table(verdicts)
    raise typer.Exit(0 if all(verdict.version for verdict in verdicts) else 1)


def _result(verdict: Verdict) -> str:
    return "accepted" if verdict.version else "refused"


def _print_table(verdicts: Sequence[Verdict]) -> None:
    from rich.cells import cell_len

    rows = [["Bot", "From", "Result", "Version", "Remarks"]]
    for verdict in verdicts:
        remarks = "; ".join(line.strip() for line in verdict.remarks.splitlines())
        cells = [verdict.name, verdict.source, _result(verdict), verdict.version or "", remarks]
        rows.append([printable(str(cell)) for cell in cells])
    widths = [min(max(map(cell_len, cells)), _WIDEST_COLUMN) for cells in zip(*rows, strict=True)]
    for row in rows:
        padded = (cell + " " * (w - cell_len(cell)) for cell, w in zip(row, widths, strict=True))
        print("  ".join(padded).rstrip())
    accepted = sum(verdict.version is not None for verdict in verdicts)
    print(f"\n{accepted} accepted, {len(verdicts) - accepted} refused.")
