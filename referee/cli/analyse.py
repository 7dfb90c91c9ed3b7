"""`referee analyse`."""

from __future__ import annotations

import dataclasses
import secrets
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee.cli import terminal
from referee.cli.options import ResultsFolder, TextOrJson, TrustedGame, Workers
from referee.errors import InputError
from referee.units import counted, seconds_in

if TYPE_CHECKING:
    from referee.authoring.analysis.second_opinion import Inquiry
    from referee.results.store.reader import Store

_PATIENCE = 10
"""The other bot is only asked its opinion, so it may take this many times the `move_time`."""


def analyse(
    folder: ResultsFolder,
    bot: Annotated[str, typer.Argument(metavar="BOT", help="Its name in those results.")],
    against: Annotated[
        str | None,
        typer.Option(metavar="OTHER", help="A path or a name. By default the strongest built in."),
    ] = None,
    time: Annotated[str, typer.Option("--for", metavar="TIME", help="The budget.")] = "1min",
    top: Annotated[int, typer.Option(min=1, max=200, metavar="N", help="List N decisions.")] = 10,
    seed: Annotated[
        str | None, typer.Option(help="Fixes the order of games and the samples.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Not DIR/analysis-BOT.html."),
    ] = None,
    trusted: TrustedGame = None,
    workers: Workers = None,
    format: Annotated[TextOrJson, typer.Option(help="How to give the findings.")] = TextOrJson.TEXT,
) -> None:
    """Find the moves that cost a bot most, by asking another bot what it would have played."""
    from referee.authoring.analysis.findings import Analysis
    from referee.authoring.analysis.telling import Telling
    from referee.cli.progress import TerminalObserver
    from referee.cli.rules import bring_game
    from referee.files import at_home
    from referee.games.registry import with_code
    from referee.hosting.process.cores import default_workers
    from referee.hosting.program.description import file_name
    from referee.results.store.reader import open_store

    if not (seconds := seconds_in(time, bare_is_seconds=True)):
        raise InputError(f'--for: "{time}" is not a time. Write 30s or 5min.')
    bring_game(folder, trusted)
    with open_store(folder) as store:
        if trusted:  # So that other processes may load it too.
            store.rules = with_code(store.rules, trusted)
        games = store.games_of(bot)
        page = at_home(output or store.folder / f"analysis-{file_name(bot)}.html")
        if not page.parent.is_dir():
            raise InputError(f"cannot write {page}: there is no folder {page.parent}")
        inquiry = _inquiry(store, bot, against, seed or secrets.token_hex(8))
        observer = TerminalObserver(standing=lambda: analysis.standing)
        analysis = Analysis(
            inquiry, workers or default_workers(inquiry.limits.threads), seconds, observer
        )
        with observer, analysis:
            findings = analysis.findings(games, top)
        if faults := findings.faults:
            left_out = f"{counted(len(faults), 'turn')}, which were left out"
            terminal.warn(f'"{inquiry.other.name}" failed {left_out}. First it {faults[0]}.')
        if not findings.kinds:
            raise InputError(f'no turn of "{bot}" could be compared')
        telling = Telling(store, bot, inquiry.other.name, findings, page)
        telling.write_page()
    print(telling.json() if format is TextOrJson.JSON else "\n".join(telling.lines()))


def _inquiry(store: Store, bot: str, against: str | None, seed: str) -> Inquiry:
    from referee.authoring.analysis.second_opinion import Inquiry
    from referee.authoring.reproduce import current_program
    from referee.bundle import BUILTIN_BOTS
    from referee.games.registry import is_built_in
    from referee.games.stakes import Stakes
    from referee.hosting.faults import BotFault, quoted
    from referee.hosting.process import sandbox
    from referee.hosting.process.build import build_if_changed
    from referee.hosting.program.manifest import require_game

    if not against and not is_built_in(store.rules):
        raise InputError("no built-in bot knows this game. Name one that does with --against.")
    other = against or BUILTIN_BOTS[-1]
    played_here = against in {each.name for each in store.bots.values()}
    program, limits = current_program(store, other, None if played_here else other, terminal.warn)
    require_game(program, store.rules)
    sandbox.require([program])
    try:
        build_if_changed(program, terminal.tell)
    except BotFault as fault:
        raise InputError(f'"{program.name}" {fault}{quoted(fault.output)}') from None
    if program.name == bot and not played_here:
        program = dataclasses.replace(program, name=other)
    limits = dataclasses.replace(limits, move_time=_PATIENCE * limits.move_time, game_time=None)
    stakes = Stakes(store.rules, store.settings.get("ranked_by"))
    return Inquiry(store.folder, store.rules, bot, program, limits, seed, stakes.by_own_score)
