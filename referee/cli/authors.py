"""Commands for bot authors: `init`, `new-bot`, `check` and `reproduce`."""

from __future__ import annotations

import contextlib
import dataclasses
import math
import shlex
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee.cli import terminal
from referee.cli.options import GameName, Players, RuleOptions
from referee.errors import InputError, RefereeError
from referee.files import at_home
from referee.games.registry import DEFAULT
from referee.report.text import printable

if TYPE_CHECKING:
    from referee.authoring.check import Step
    from referee.authoring.reproduce import SentTurn
    from referee.games.base import AnyGame
    from referee.hosting.limits import Limits
    from referee.hosting.program.description import Program


class Language(StrEnum):
    PYTHON = "python"
    JAVASCRIPT = "javascript"


NewFolder = Annotated[Path, typer.Argument(metavar="DIR", help="Made if it does not exist.")]


def init(folder: NewFolder, game: GameName = DEFAULT) -> None:
    """Write a tournament file and a starter bot, ready to run."""
    from referee.authoring import starters
    from referee.cli.rules import game_from

    folder = at_home(folder)
    starters.write_tournament(folder, game_from(game, None, None))
    file, bot = folder / starters.TOURNAMENT_FILE, folder / starters.STARTER
    _print_next(
        f"Wrote {file} and a bot to edit, {bot / starters.SCRIPTS['python']}.",
        ["tournament", file],
    )


def new_bot(
    folder: NewFolder,
    game: GameName = DEFAULT,
    language: Annotated[
        Language, typer.Option(case_sensitive=False, help="What it is written in.")
    ] = Language.PYTHON,
) -> None:
    """Write a small working bot to start from."""
    from referee.authoring import starters
    from referee.cli.rules import game_from

    folder, rules = at_home(folder), game_from(game, None, None)
    starters.write_bot(folder, rules, language)
    bot = folder if "/" in str(folder) else f"./{folder}"  # A bare `random` is the built-in bot.
    _print_next(
        f"Wrote a {rules.title} bot. Its play is in {folder / starters.SCRIPTS[language]}.",
        ["check", bot],
        ["duel", bot, "random", "--game", rules.name],
    )


def check(
    bot: Annotated[
        str,
        typer.Argument(
            metavar="BOT", help="A path, a built-in name, or a name in the --from file."
        ),
    ],
    game: Annotated[
        str | None, typer.Option(metavar="NAME", help="By default each game in its bot.toml.")
    ] = None,
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="FILE", help="Take the rules, limits and python from here."),
    ] = None,
    players: Players = None,
    rule: RuleOptions = None,
    confine: Annotated[
        bool, typer.Option("--sandbox", help="Build and run it in the sandbox.")
    ] = False,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a failed turn, for sdk.load_turn.")
    ] = None,
) -> None:
    """Take a bot through start-up, sample games, the largest turn and shutdown."""
    from referee.authoring.check import build_step, playing_steps
    from referee.authoring.lookup import named_program
    from referee.cli.rules import amended, game_from
    from referee.config.loading import load_tournament
    from referee.hosting.limits import Limits
    from referee.hosting.process import sandbox
    from referee.hosting.program import manifest

    plan = load_tournament(source, to_play=False) if source else None
    program = named_program(bot, plan)
    program = dataclasses.replace(program, sandboxed=program.sandboxed or confine)
    if plan:
        if game and game_from(game, None, None).name != plan.rules.name:
            raise InputError(f"{source} is a tournament of {plan.rules.name}, so leave out --game")
        program, trials = plan.shielded(program), [[amended(plan.rules, players, rule)]]
    else:
        trials = [_variants(name, players, rule) for name in _games_to_try(program, game)]
    manifest.require_game(program, trials[0][0].name)
    sandbox.require([program])

    print(printable(program.name) + ", in the sandbox" * program.sandboxed, flush=True)
    _report(build_step(program), save)
    for variants in trials:
        print(variants[0].title, flush=True)
        for step in playing_steps(program, variants, plan.limits if plan else Limits()):
            _report(step, save)
    print("Passed.")


def _games_to_try(program: Program, game: str | None) -> tuple[str, ...]:
    from referee.games.registry import NAMES

    if not game and not program.games:
        raise InputError(
            f'"{program.name}" has no bot.toml that lists its games. '
            f"Name one with --game: {', '.join(NAMES)}."
        )
    return (game,) if game else program.games


def _variants(name: str, players: int | None, rules: list[str] | None) -> list[AnyGame]:
    """The game at each player count that the rules allow, or at the one that was asked for."""
    from referee.cli.rules import game_from

    if players is not None:
        return [game_from(name, players, rules)]
    variants = []
    for count in game_from(name, None, None).player_counts:
        with contextlib.suppress(InputError):
            variants.append(game_from(name, count, rules))
    return variants or [game_from(name, None, rules)]  # Which then says what is wrong.


def _report(step: Step, save: Path | None) -> None:
    """Print a step. One that failed ends the command."""
    from referee.authoring.check import Outcome
    from referee.hosting.faults import quoted

    line = f"  {step.outcome:<7}  {step.title:<12}  {printable(step.detail)}"
    print(line + printable(quoted(step.output), keep_newlines=True), flush=True)
    if step.outcome is Outcome.FAILED:
        if save and step.turn:
            _save(step.turn, save)
        raise typer.Exit(1)


def reproduce(
    source: Annotated[
        Path, typer.Argument(metavar="DIR|FILE", help="A folder of results, or a saved turn.")
    ],
    place: Annotated[
        str | None,
        typer.Argument(metavar="FAULT|GAME:TURN", help="In DIR: a fault's number, or any move."),
    ] = None,
    bot: Annotated[
        str | None, typer.Option(metavar="PATH", help="Ask this bot, not the one that played.")
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Only write the turn, for sdk.load_turn.")
    ] = None,
) -> None:
    """Hand one stored turn to a bot's current code, with no clock and the terminal attached."""
    from referee.authoring.reproduce import current_program, find_turn
    from referee.results.store.reader import open_store

    if place is None:
        return _reproduce_saved(at_home(source), bot, save)
    with open_store(source) as store:
        turn = find_turn(store, place)
        where = f'Game {turn.game}, turn {turn.number}: "{turn.bot}" in seat {turn.seat}'
        print(printable(f"{where} has {len(turn.legal):,} legal moves."))
        print(printable(f"Then: {turn.outcome}"), flush=True)
        if save:
            return _save(turn.message, save)
        program, limits = current_program(store, turn.bot, bot, terminal.warn)
    return _ask_again(program, limits, turn)


def _reproduce_saved(file: Path, bot: str | None, save: Path | None) -> None:
    from referee.authoring.lookup import named_program
    from referee.authoring.reproduce import saved_turn
    from referee.hosting.limits import Limits
    from referee.hosting.program import manifest

    if file.is_dir():
        raise InputError(f"say which turn of {file}: add a fault's number, or GAME:TURN")
    turn = saved_turn(file)
    if save or not bot:
        cure = "Leave out --save" if save else "Say which bot to ask with --bot PATH"
        raise InputError(f"{file} is a saved turn. {cure}.")
    program = named_program(bot, None)
    manifest.require_game(program, turn.rules.name)
    print(f"A turn of {turn.rules.title} with {len(turn.legal):,} legal moves.", flush=True)
    # The file does not say what the tournament's clock was.
    _ask_again(program, Limits(move_time=math.inf), turn)


def _ask_again(program: Program, limits: Limits, turn: SentTurn) -> None:
    from referee.authoring.reproduce import ask_again
    from referee.hosting.faults import BotFault, FaultKind, quoted

    confined = ", in the sandbox" * program.sandboxed
    terminal.tell(f"Running `{shlex.join(program.command)}` from {program.folder}{confined}")
    try:
        move, seconds = ask_again(program, limits, turn)
    except BotFault as fault:
        # A bot that ran has printed to the terminal itself, but a build has not.
        output = quoted(fault.output) if fault.kind is FaultKind.START else ""
        raise RefereeError(f'"{program.name}" {fault.message}{output}') from None
    late = f", which is over move_time = {limits.move_time:g} s" * (seconds > limits.move_time)
    print(f"Now: it plays {move}, after {seconds:.3f} s{late}")


def _save(turn: bytes, file: Path) -> None:
    from referee.files import replacing

    with replacing(file) as draft:
        draft.write_bytes(turn)
    terminal.tell(f"Saved the turn. In Python: sdk.load_turn({str(file)!r})")


def _print_next(done: str, *commands: list[object]) -> None:
    print(f"{printable(done)} Next:\n")
    for command in commands:
        print(printable(f"  referee {shlex.join(map(str, command))}"))
