"""Starting a program on a host, with the link for its protocol."""

from __future__ import annotations

import errno

from referee.errors import RefereeError
from referee.hosting.dialogue.grpc_link import GrpcLink
from referee.hosting.dialogue.line_link import LineLink
from referee.hosting.dialogue.link import Link
from referee.hosting.dialogue.pacing import Pacing
from referee.hosting.dialogue.player import Player
from referee.hosting.dialogue.session import Session
from referee.hosting.faults import BotFault, FaultKind
from referee.hosting.process import sandbox
from referee.hosting.process.host import Host
from referee.hosting.program.description import Program


def hosted_player(host: Host, program: Program, pacing: Pacing | None = None) -> Player:
    return Player(lambda: open_session(host, program, pacing))


def open_session(host: Host, program: Program, pacing: Pacing | None = None) -> Session:
    """Start a bot and wait for its hello. If its sandbox seems to have failed, try once more.

    A bot can print what a failing sandbox does, but gains only that second try.
    """

    def start() -> Session:
        # A built-in bot is a yardstick: its effort is fixed, and no clock decides its games.
        return Session(open_link(host, program), host.limits, pacing, timed=not program.builtin)

    try:
        return start()
    except BotFault as fault:
        if not (program.sandboxed and sandbox.failed_to_set_up(fault.output)):
            raise
    if obstacle := sandbox.find_obstacle():
        raise RefereeError(f"the sandbox has stopped working, which is no bot's fault: {obstacle}")
    return start()


def open_link(host: Host, program: Program, foreground: bool = False) -> Link:
    """Start a bot. In the foreground it prints to our terminal."""
    link = LineLink if program.protocol == "lines" else GrpcLink
    try:
        return link(host, program, foreground)
    except OSError as error:
        if error.errno in (errno.EAGAIN, errno.EMFILE, errno.ENFILE, errno.ENOMEM):
            raise RefereeError(f"this machine cannot start another process: {error}") from None
        raise BotFault(FaultKind.START, f"could not be started: {error}") from None
