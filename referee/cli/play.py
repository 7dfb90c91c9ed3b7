"""The command `referee play`, with which a person plays against bots."""

from __future__ import annotations

import secrets
import shlex
from typing import Annotated

import typer

from referee.cli import terminal
from referee.cli.options import GAME_HELP, Players, RuleOptions
from referee.errors import InputError


def play(
    game: Annotated[str, typer.Argument(metavar="GAME_NAME", help=GAME_HELP)],
    # An option takes one word, so the further bots of `--against a b` arrive as arguments.
    further: Annotated[list[str] | None, typer.Argument(metavar="BOT", hidden=True)] = None,
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="BOT ...",
            help="The opponents, as built-in names or paths. The default is greedy, or random in "
            "a game that greedy does not play.",
        ),
    ] = None,
    players: Players = None,
    seed: Annotated[str | None, typer.Option(help="The same seed deals the same cards.")] = None,
    rule: RuleOptions = None,
    move_time: Annotated[
        float, typer.Option(min=0.001, metavar="SECONDS", help="How long a bot may think.")
    ] = 30,
) -> None:
    """Take a seat yourself, against bots or at the solitaire."""
    from referee.cli.rules import game_from
    from referee.hosting.limits import Limits
    from referee.tools.play.screen import Screen
    from referee.tools.play.table import opponents_for, play_match

    if further and not against:
        raise InputError(f"opponents follow --against, as in: --against {shlex.join(further)}")
    bots = [*(against or ()), *(further or ())]
    rules = game_from(game, players, rule)
    if players is None and rules.players <= len(bots) < rules.kind.player_counts[-1]:
        rules = game_from(game, len(bots) + 1, rule)
    opponents = opponents_for(rules, bots, terminal.notify)
    seed = seed or str(secrets.randbelow(10**9))
    screen = Screen(terminal.out(), spells_cards=rules.has_cards)
    try:
        play_match(rules, opponents, seed, Limits(move_time=move_time), screen)
    except KeyboardInterrupt:
        print()
        raise
    finally:
        terminal.notify(f"To be dealt the same cards again: --seed {shlex.quote(seed)}")
