"""`referee duel`."""

from __future__ import annotations

import dataclasses
import itertools
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee.cli import terminal
from referee.cli.options import GAME_HELP, Players, RuleOptions, Workers
from referee.errors import InputError
from referee.files import at_home

if TYPE_CHECKING:
    from referee.config.tournament import Tournament
    from referee.hosting.program.description import Program

Bot = Annotated[str, typer.Argument(help="A path, a built-in name, or a name in the --from file.")]


class DuelFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


def duel(
    a: Bot,
    b: Bot,
    game: Annotated[str | None, typer.Option(help=GAME_HELP)] = None,
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="FILE", help="Take the game, limits and bots from here."),
    ] = None,
    players: Players = None,
    rule: RuleOptions = None,
    elo0: Annotated[float, typer.Option(help="A lead of this much or less is not better.")] = 0,
    elo1: Annotated[float, typer.Option(help="A lead of this much must not be missed.")] = 20,
    alpha: Annotated[float, typer.Option(help="The chance of a wrong 'better'.")] = 0.05,
    beta: Annotated[float, typer.Option(help="The chance of missing a lead of elo1.")] = 0.05,
    max_deals: Annotated[
        int, typer.Option(min=1, max=1_000_000, metavar="N", help="Give up after N deals.")
    ] = 10_000,
    seed: Annotated[str | None, typer.Option(help="Play the same deals every time.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="By default a new folder in results/.")
    ] = None,
    workers: Workers = None,
    format: Annotated[DuelFormat, typer.Option(help="How to give the verdict.")] = DuelFormat.TEXT,
) -> None:
    """Play A against B until it is clear whether A is better. Exits 0 only if so."""
    from referee.authoring.lookup import named_program
    from referee.cli.progress import TerminalObserver
    from referee.hosting.program.manifest import require_game
    from referee.ratings import SequentialTest, Verdict
    from referee.report.verdict import verdict_json, verdict_text
    from referee.results.store.reader import open_store
    from referee.tournament.duel import Judge
    from referee.tournament.run import run

    try:
        test = SequentialTest(elo0, elo1, alpha, beta)
    except ValueError as error:
        raise InputError(str(error)) from None
    plan = _rules_and_limits(game, source, players, rule)
    pair = _named_apart(named_program(a, plan), named_program(b, plan))
    for program in pair:
        require_game(program, plan.rules)
    name = " vs ".join(program.name for program in pair)
    plan = dataclasses.replace(plan, name=name, programs=pair, deals=max_deals, seed=seed)
    folder = at_home(out) if out else _new_folder(pair)

    judge = Judge(plan, test)
    try:
        with TerminalObserver(may_end_early=True) as observer:
            run(plan, folder, observer, workers, enough=judge.enough)
    except KeyboardInterrupt:
        terminal.tell(f"Interrupted after {test.deals:,} deals, with no verdict yet.")
        terminal.tell(f"To go on, run the same command with --out {folder}")
        raise
    with open_store(folder) as store:
        summary = judge.summary(store)
    print(verdict_json(summary) if format is DuelFormat.JSON else verdict_text(summary))
    raise typer.Exit(0 if test.verdict is Verdict.BETTER else 1)


def _rules_and_limits(
    game: str | None, source: Path | None, players: int | None, rules: list[str] | None
) -> Tournament:
    from referee.cli.rules import amended, game_from, require_same_game
    from referee.config.loading import load_tournament
    from referee.config.tournament import Tournament

    if not source:
        if not game:
            raise InputError("name the game with --game, or a tournament file with --from")
        return Tournament("", game_from(game, players, rules), (), deals=0)
    plan = load_tournament(source, to_play=False)
    require_same_game(game, plan.rules, source)
    changed = amended(plan.rules, players, rules)
    return dataclasses.replace(
        plan, rules=changed, mixed=False, challenger=None, tables=None, anchor=None
    )


def _named_apart(a: Program, b: Program) -> tuple[Program, Program]:
    """Two versions of a bot often have the same name."""
    if a.name != b.name:
        return a, b
    return dataclasses.replace(a, name=f"{a.name}-a"), dataclasses.replace(b, name=f"{b.name}-b")


def _new_folder(pair: tuple[Program, Program]) -> Path:
    from referee.hosting.program.description import file_name

    stem = "-vs-".join(file_name(program.name) for program in pair)
    folders = (Path(f"results/{stem}-{number}") for number in itertools.count(1))
    return next(folder for folder in folders if not folder.exists())
