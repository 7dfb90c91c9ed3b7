"""The dialogue with one bot process, from its start to its end or its first fault."""

from __future__ import annotations

import errno
import math
import queue
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from google.protobuf.message import DecodeError

from referee.errors import RefereeError
from referee.hosting.clock import Clock
from referee.hosting.endpoint import Ended
from referee.hosting.faults import BotFault, FaultKind
from referee.hosting.host import Host
from referee.hosting.output import TAIL_BYTES
from referee.hosting.process import describe_exit
from referee.hosting.program import Program
from referee.protocol.turns import write_batch
from referee.protocol.v1 import referee_pb2 as pb

EXIT_SECONDS = 1.0
"""How long a bot may take to exit once its stream has ended."""
_TIME_TO_GROW = 0.01

Chore = Callable[[], None]


@dataclass(slots=True)
class Answers:
    """For the turns that have been answered: the index chosen, and the time that it took."""

    choices: list[int] = field(default_factory=list)
    microseconds: list[int] = field(default_factory=list)


class Session:
    """Starts the bot and waits for its hello. In the foreground there is no clock."""

    def __init__(self, host: Host, program: Program, foreground: bool = False) -> None:
        self._host = host
        self._move_time = math.inf if foreground else host.limits.move_time
        self._next_turn = 0
        try:
            self._process, self._endpoint = host.start(program, foreground)
        except OSError as error:
            if error.errno in (errno.EAGAIN, errno.EMFILE, errno.ENFILE, errno.ENOMEM):
                raise RefereeError(f"this machine cannot start another process: {error}") from None
            raise BotFault(FaultKind.START, f"could not be started: {error}") from None

        clock = Clock(math.inf if foreground else host.limits.start_time)
        try:
            hello = self._receive(clock, "start_time")
            self._check_limits()
        except BotFault as fault:
            fault.kind = FaultKind.START
            if self._endpoint.refusal:
                fault.message = f"was refused: {self._endpoint.refusal}"
            else:
                fault.message += " before its hello"
            raise self._end_with(fault, clock) from None
        assert isinstance(hello, pb.Hello)
        self.batch = max(1, min(hello.max_batch, host.limits.batch))
        self.start_seconds = clock.used

    @property
    def alive(self) -> bool:
        return self._process.wait() is None

    def ask(
        self,
        turns: Sequence[bytes],
        counts: Sequence[int],
        answers: Answers,
        meanwhile: Chore | None = None,
    ) -> None:
        """Add the bot's answers to `answers`. Each turn has as many moves as `counts` says.

        On a BotFault, the answers that came before it have been added. `meanwhile` is called
        once the turns are on their way, and its few milliseconds are not on the bot's clock.
        """
        self._host.give_floor(self._process)
        done = 0
        while done < len(turns):
            message, size = write_batch(self._next_turn, turns[done : done + self.batch])
            end = done + size
            self._endpoint.send(message)
            if meanwhile:
                self._endpoint.wait_until_sent()
                meanwhile()
            while done < end:
                clock = Clock(self._move_time)
                try:
                    done += self._take_answers(clock, counts[done:end], answers)
                except BotFault as fault:
                    raise self._end_with(fault, clock) from None

    def dismiss(self) -> None:
        """End the stream, which tells the bot to exit."""
        self._process.resume()
        self._endpoint.end_stream()

    def close(self, patience: float = 0) -> int | None:
        """Kill what is left of the bot. Returns its exit status if it had ended by itself."""
        status = self._process.wait(patience)
        self._host.kill(self._process)
        return status

    def last_words(self) -> str:
        return self._process.last_words()

    def _take_answers(self, clock: Clock, counts: Sequence[int], answers: Answers) -> int:
        received = self._receive(clock, "move_time")
        assert isinstance(received, bytes)
        if clock.used > _TIME_TO_GROW:
            self._check_limits()  # Now, while it is still known which turn took the memory.
        choices = self._read_choices(received, len(counts))
        valid = len(choices)
        if not all(map(int.__lt__, choices, counts)):
            valid = next(i for i, choice in enumerate(choices) if choice >= counts[i])
        answers.choices += choices[:valid]
        answers.microseconds += [round(clock.used * 1e6 / len(choices))] * valid
        if valid < len(choices):
            allowed = f"the legal moves are 0 to {counts[valid] - 1}"
            raise BotFault(FaultKind.ILLEGAL, f"chose move {choices[valid]}, but {allowed}")
        self._next_turn = (self._next_turn + valid) % 2**32
        return valid

    def _read_choices(self, received: bytes, unanswered: int) -> list[int]:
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
            breach = "sent a message without an answer in it"
        elif first != self._next_turn:
            breach = f"answered turn {first} when turn {self._next_turn} was due"
        elif len(choices) > unanswered:
            breach = f"sent {len(choices)} answers when {unanswered} were due"
        else:
            return choices
        raise BotFault(FaultKind.PROTOCOL, breach)

    def _receive(self, clock: Clock, limit: str) -> pb.Hello | bytes:
        while True:
            wait = clock.next_wait
            try:
                event = self._endpoint.inbox.get(timeout=max(wait, 0))
            except queue.Empty:
                clock.tick()
                if not self.alive and self._endpoint.inbox.empty():
                    raise self._why_silent() from None
                if wait <= 0 and clock.next_wait <= 0:
                    allowed = f"{limit} = {getattr(self._host.limits, limit):g} s"
                    raise BotFault(FaultKind.TIMEOUT, f"took longer than {allowed}") from None
                continue
            clock.tick()
            if not isinstance(event, Ended):
                return event
            raise BotFault(FaultKind.PROTOCOL, event.breach) if event.breach else self._why_silent()

    def _check_limits(self) -> None:
        self._host.review(self._process)
        if self._process.excess:
            raise BotFault(FaultKind.MEMORY, self._process.excess)

    def _why_silent(self) -> BotFault:
        status = self._process.wait(EXIT_SECONDS)
        if self._process.excess:
            return BotFault(FaultKind.MEMORY, self._process.excess)
        if status is None:
            return BotFault(FaultKind.DISCONNECT, "closed its stream, or broke it")
        return BotFault(FaultKind.CRASH, describe_exit(status))

    def _end_with(self, fault: BotFault, clock: Clock) -> BotFault:
        self.close()
        last_words = self.last_words()
        fault.seconds = clock.used
        fault.output = fault.output or last_words
        return fault
