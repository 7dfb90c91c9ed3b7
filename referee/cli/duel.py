"""`referee duel`."""

from __future__ import annotations

import dataclasses
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from referee.cli import terminal
from referee.cli.options import Players, RuleOptions, TextOrJson, Workers
from referee.cli.pairing import (
    BOT_HELP,
    Count,
    Game,
    NewFolder,
    Source,
    Time,
    new_folder,
    plan_from,
    two_bots,
)
from referee.errors import InputError
from referee.files import at_home

if TYPE_CHECKING:
    from referee.games.base import AnyRules
    from referee.ratings import LeadTest

_USUAL_POINTS = 3


class By(StrEnum):
    WINS = "wins"
    SCORE = "score"


def duel(
    a: Annotated[str, typer.Argument(help=BOT_HELP)],
    b: Annotated[str, typer.Argument(help="Likewise.")],
    game: Game = None,
    source: Source = None,
    players: Players = None,
    rule: RuleOptions = None,
    by: Annotated[By, typer.Option(help="Test who wins, or the margin in points.")] = By.WINS,
    elo0: Annotated[float, typer.Option(help="A lead of this much or less is not better.")] = 0,
    elo1: Annotated[float, typer.Option(help="A lead of this much must not be missed.")] = 20,
    points0: Annotated[float | None, typer.Option(help="Like --elo0, by score: 0.")] = None,
    points1: Annotated[float | None, typer.Option(help="Like --elo1, by score: 3.")] = None,
    alpha: Annotated[float, typer.Option(help="The chance of a wrong 'better'.")] = 0.05,
    beta: Annotated[float, typer.Option(help="The chance of missing such a lead.")] = 0.05,
    max_deals: Annotated[
        int, typer.Option(min=1, max=1_000_000, metavar="N", help="Give up after N deals.")
    ] = 10_000,
    seed: Annotated[str | None, typer.Option(help="Play the same deals every time.")] = None,
    move_time: Time = None,
    game_time: Time = None,
    start_time: Time = None,
    memory_mb: Count = None,
    threads: Count = None,
    max_faults: Count = None,
    batch: Count = None,
    out: NewFolder = None,
    workers: Workers = None,
    format: Annotated[TextOrJson, typer.Option(help="How to give the verdict.")] = TextOrJson.TEXT,
) -> None:
    """Play A against B until it is clear whether A is better. Exits 0 only if so."""
    from referee.cli.progress import TerminalObserver
    from referee.ratings import SequentialTest, Verdict
    from referee.report.verdict import so_far, verdict_json, verdict_text
    from referee.results.store.reader import open_store
    from referee.tournament.duel import Judge
    from referee.tournament.run import run

    if by is By.SCORE and (elo0, elo1) != (0, 20):
        raise InputError("--by score has its bounds in points: use --points0 and --points1")
    if by is By.WINS and (points0, points1) != (None, None):
        raise InputError("--points0 and --points1 go with --by score")
    times = {"move_time": move_time, "game_time": game_time, "start_time": start_time}
    counts = {"memory_mb": memory_mb, "threads": threads, "max_faults": max_faults, "batch": batch}
    plan = plan_from(game, source, players, rule, **times, **counts)
    try:
        by_wins = SequentialTest(elo0, elo1, alpha, beta)
        by_score = _lead_test(plan.rules, points0, points1, alpha, beta) if by is By.SCORE else None
    except ValueError as error:
        raise InputError(str(error)) from None
    pair = two_bots(a, b, plan)
    name = " vs ".join(program.name for program in pair)
    plan = dataclasses.replace(
        plan, name=name, programs=pair, deals=max_deals, seed=seed, same_deals=None
    )
    folder = at_home(out or new_folder(name))

    judge = Judge(plan, by_wins, by_score)
    try:
        with TerminalObserver(standing=lambda: so_far(judge)) as observer:
            run(plan, folder, observer, workers, enough=judge.enough)
    except KeyboardInterrupt:
        terminal.tell(f"Interrupted after {by_wins.deals:,} deals, with no verdict yet.")
        terminal.tell(f"To go on, run the same command with --out {folder}")
        raise
    with open_store(folder) as store:
        summary = judge.summary(store)
    print(verdict_json(summary) if format is TextOrJson.JSON else verdict_text(summary))
    raise typer.Exit(0 if judge.test.verdict is Verdict.BETTER else 1)


def _lead_test(
    rules: AnyRules, points0: float | None, points1: float | None, alpha: float, beta: float
) -> LeadTest:
    from referee.games.registry import is_built_in
    from referee.ratings import LeadTest

    if points1 is None and not is_built_in(rules):
        raise ValueError("say with --points1 how large a lead in this game must not be missed")
    return LeadTest(points0 or 0, _USUAL_POINTS if points1 is None else points1, alpha, beta)
