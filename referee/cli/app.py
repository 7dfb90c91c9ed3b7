"""The list of commands, and how a failure becomes an exit status."""

import sys

import typer

from referee.cli.terminal import tell
from referee.errors import RefereeError

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


@app.callback()
def referee() -> None:
    """Tournaments for card-playing bots."""


def main() -> None:
    try:
        app(prog_name="referee")
    except RefereeError as error:
        tell(f"error: {error}")
        sys.exit(error.status)
