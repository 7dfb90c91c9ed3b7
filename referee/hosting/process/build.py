"""Running the build command of a bot."""

from __future__ import annotations

import contextlib
import shlex

from referee.hosting.faults import BotFault, FaultKind
from referee.hosting.limits import Limits
from referee.hosting.process.bot_process import describe_exit
from referee.hosting.process.host import Host
from referee.hosting.program.contents import Contents
from referee.hosting.program.description import Program

BUILD_SECONDS = 600
BUILD_MEMORY_MB = 4096


def build(program: Program) -> None:
    """Run the bot's build command, if it has one. Raises BotFault if that fails."""
    if not program.build:
        return
    with Host(Limits(memory_mb=BUILD_MEMORY_MB)) as host:
        process = host.start_build(program)
        status = process.wait(BUILD_SECONDS)
        host.kill(process)
    if status != 0:
        cause = f"took longer than {BUILD_SECONDS} s" if status is None else describe_exit(status)
        message = f"`{shlex.join(program.build)}` {process.excess or cause}"
        raise BotFault(FaultKind.START, f"could not be built: {message}", process.last_words())


def build_if_changed(program: Program) -> None:
    """Build an author's own folder in place, unless it is as the last build left it.

    A compiler may not write the same bytes twice, and a new version would mean new games.
    """
    if not program.build or program.submitted:
        return
    stamp = program.folder / ".cache/referee-build"
    with contextlib.suppress(OSError):
        if stamp.read_text() == Contents(program).version:
            return
    build(program)
    # Never through a link: a sandboxed build could have left one that leads out of its folder.
    if not stamp.parent.is_symlink():
        with contextlib.suppress(OSError):
            stamp.parent.mkdir(exist_ok=True)
            stamp.unlink(missing_ok=True)
            stamp.write_text(Contents(program).version)
