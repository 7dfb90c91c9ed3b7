"""`referee serve`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from referee.cli import terminal
from referee.cli.options import Out, Workers
from referee.errors import InputError
from referee.files import at_home

_OF_THE_EXTRA = ("argon2", "django", "limits", "markdown_it", "waitress", "whitenoise")


def serve(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The tournament file.")],
    host: Annotated[str, typer.Option(metavar="H", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="P", help="With 0, any that is free.")
    ] = 8000,
    workers: Workers = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster.")
    ] = None,
    out: Out = None,
) -> None:
    """Host a ladder: a website to which entrants upload bots, which then play all the time."""
    from importlib.util import find_spec

    if not all(map(find_spec, _OF_THE_EXTRA)):
        raise InputError('`serve` needs Django and some more: install the extra "server"')
    if scheduler and workers:
        raise InputError("with --scheduler the cluster decides how many workers there are")

    from referee.contest.ladder.plan import ladder_folder, ladder_plan
    from referee.tournament.observer import Observer
    from referee.web.server import serving

    class Printer(Observer):
        note = staticmethod(terminal.tell)
        warn = staticmethod(terminal.warn)

    folder = at_home(out or ladder_folder(file))
    plan = ladder_plan(file, folder)
    for warning in plan.warnings:
        terminal.warn(warning)
    try:
        with serving(plan, folder, host, port, Printer()) as site:
            print(f"The ladder is at {site.url}/")
            print(f"Sign in as its organiser, once: {site.organiser_link}", flush=True)
            terminal.tell(f"It is kept in {folder}. Stop it with Ctrl-C.")
            site.ladder.play(workers, scheduler)
    except KeyboardInterrupt:
        terminal.tell("Stopped. The same command goes on where it was.")
        raise
