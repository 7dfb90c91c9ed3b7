"""A bot process that speaks `referee.v1` over gRPC."""

from __future__ import annotations

import contextlib
import errno
import queue
from collections.abc import Sequence

from google.protobuf.message import DecodeError

from referee.errors import RefereeError
from referee.hosting.dialogue.grpc_server import Ended, GrpcServer
from referee.hosting.dialogue.pacing import Pacing
from referee.hosting.dialogue.player import Player
from referee.hosting.dialogue.session import Session
from referee.hosting.faults import BotFault, FaultKind
from referee.hosting.limits import EXIT_SECONDS
from referee.hosting.meter import Meter
from referee.hosting.process import sandbox
from referee.hosting.process.bot_process import Process, describe_exit
from referee.hosting.process.host import Host
from referee.hosting.process.output import TAIL_BYTES
from referee.hosting.program.description import Program
from referee.protocol.turns import write_batch
from referee.protocol.v1 import referee_pb2 as pb


def hosted_player(host: Host, program: Program, pacing: Pacing | None = None) -> Player:
    return Player(lambda: open_session(host, program, pacing))


def open_session(host: Host, program: Program, pacing: Pacing | None = None) -> Session:
    """Start a bot. A bot can print what a failing sandbox does, but gains only a second try."""
    try:
        return Session(GrpcLink(host, program), host.limits, pacing)
    except BotFault as fault:
        if not (program.sandboxed and sandbox.failed_to_set_up(fault.output)):
            raise
    if obstacle := sandbox.find_obstacle():
        raise RefereeError(f"the sandbox has stopped working, which is no bot's fault: {obstacle}")
    return Session(GrpcLink(host, program), host.limits, pacing)


def _start(host: Host, program: Program, foreground: bool) -> tuple[Process, GrpcServer]:
    socket = host.new_socket()
    address = sandbox.SOCKET if program.sandboxed else socket
    with contextlib.ExitStack() as on_failure:
        server = on_failure.enter_context(contextlib.closing(GrpcServer(socket)))
        variables = {"REFEREE_ADDRESS": f"unix:{address}", "REFEREE_TOKEN": server.token}
        process = host.start(program, socket, variables, server.close, foreground)
        on_failure.pop_all()
    return process, server


class GrpcLink:
    """Starts the bot. In the foreground it has our terminal."""

    def __init__(self, host: Host, program: Program, foreground: bool = False) -> None:
        self._host = host
        self._next_turn = 0
        try:
            self._process, self._server = _start(host, program, foreground)
        except OSError as error:
            if error.errno in (errno.EAGAIN, errno.EMFILE, errno.ENFILE, errno.ENOMEM):
                raise RefereeError(f"this machine cannot start another process: {error}") from None
            raise BotFault(FaultKind.START, f"could not be started: {error}") from None

    def greeting(self, timeout: float) -> int | None:
        try:
            hello = self._next_event(timeout)
            assert not isinstance(hello, bytes)
        except BotFault as fault:
            raise self._refusal() or fault from None
        if hello is None and not timeout and (refusal := self._refusal()):
            raise refusal  # Its time is up, and this says more than a timeout would.
        return None if hello is None else hello.max_batch

    def resume(self) -> float:
        return self._host.run_only(self._process)

    def send(self, turns: Sequence[bytes]) -> int:
        message, size = write_batch(self._next_turn, turns)
        self._server.send(message)
        return size

    def receive(self, timeout: float) -> list[int] | None:
        received = self._next_event(timeout)
        if received is None:
            return None
        assert isinstance(received, bytes)
        choices = self._read_choices(received)
        self._next_turn = (self._next_turn + len(choices)) % 2**32
        return choices

    def meter(self) -> Meter:
        return self._host.meter(self._process)

    def check_limits(self) -> None:
        self._host.review(self._process)
        if self._process.excess:
            raise BotFault(FaultKind.MEMORY, self._process.excess)

    @property
    def lost(self) -> bool:
        return self._server.hung_up or self._process.wait() is not None

    def log(self, text: str) -> None:
        self._host.outputs.add(self._process.program.name, f"[referee: {text}]\n".encode())

    def dismiss(self) -> None:
        self._process.resume()
        self._server.end_stream()

    def close(self, patience: float = 0) -> int | None:
        status = self._process.wait(patience)
        self._host.kill(self._process)
        return status

    def last_words(self) -> str:
        return self._process.last_words()

    def _refusal(self) -> BotFault | None:
        reason = self._server.refusal
        return BotFault(FaultKind.START, f"was refused: {reason}") if reason else None

    def _next_event(self, timeout: float) -> pb.Hello | bytes | None:
        inbox = self._server.inbox
        try:
            event = inbox.get(timeout=timeout)
        except queue.Empty:
            if self._process.wait() is not None and inbox.empty():
                raise self._why_silent() from None
            return None
        if isinstance(event, Ended):
            raise BotFault(FaultKind.PROTOCOL, event.breach) if event.breach else self._why_silent()
        return event

    def _read_choices(self, received: bytes) -> list[int]:
        try:
            message = pb.BotMessage.FromString(received)
        except DecodeError:
            raise BotFault(FaultKind.PROTOCOL, "sent bytes that are no BotMessage") from None
        if message.HasField("failure"):
            reason = message.failure.reason[-TAIL_BYTES:].replace("\0", "\ufffd")
            last_line = reason.strip().rpartition("\n")[2][:300]
            raise BotFault(FaultKind.ERROR, f"failed with {last_line or 'no reason'}", reason)
        first, choices = message.answers.first_turn, message.answers.choices[:]
        if not choices:
            raise BotFault(FaultKind.PROTOCOL, "sent a message without an answer in it")
        if first != self._next_turn:
            breach = f"answered turn {first} when turn {self._next_turn} was due"
            raise BotFault(FaultKind.PROTOCOL, breach)
        return choices

    def _why_silent(self) -> BotFault:
        status = self._process.wait(EXIT_SECONDS)
        if self._process.excess:
            return BotFault(FaultKind.MEMORY, self._process.excess)
        if status is None:
            return BotFault(FaultKind.DISCONNECT, "closed its stream, or broke it")
        return BotFault(FaultKind.CRASH, describe_exit(status))
