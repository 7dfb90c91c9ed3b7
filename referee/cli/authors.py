"""Commands for bot authors: `init`, `new-bot`, `check` and `reproduce`."""

from __future__ import annotations

import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from referee.cli.options import GameName
from referee.report.text import printable


class Language(StrEnum):
    PYTHON = "python"
    JAVASCRIPT = "javascript"


NewFolder = Annotated[Path, typer.Argument(metavar="DIR", help="Made if it does not exist.")]


def init(folder: NewFolder, game: GameName = "zheng-fen") -> None:
    """Write a tournament file and a starter bot, ready to run."""
    from referee.authoring import starters
    from referee.cli.rules import game_from

    folder = folder.expanduser()
    starters.write_tournament(folder, game_from(game, None, None))
    file, bot = folder / starters.TOURNAMENT_FILE, folder / starters.STARTER
    _print_next(
        f"Wrote {file} and a bot to edit, {bot / starters.SCRIPTS['python']}.",
        ["tournament", file],
    )


def new_bot(
    folder: NewFolder,
    game: GameName = "zheng-fen",
    language: Annotated[
        Language, typer.Option(case_sensitive=False, help="What it is written in.")
    ] = Language.PYTHON,
) -> None:
    """Write a small working bot to start from."""
    from referee.authoring import starters
    from referee.cli.rules import game_from

    folder, rules = folder.expanduser(), game_from(game, None, None)
    starters.write_bot(folder, rules, language)
    bot = folder if "/" in str(folder) else f"./{folder}"  # A bare `random` is the built-in bot.
    _print_next(
        f"Wrote a {rules.title} bot. Its play is in {folder / starters.SCRIPTS[language]}.",
        ["check", bot],
        ["duel", bot, "random", "--game", rules.name],
    )


def _print_next(done: str, *commands: list[object]) -> None:
    print(f"{printable(done)} Next:\n")
    for command in commands:
        print(printable(f"  referee {shlex.join(map(str, command))}"))
