"""The dialogue with one bot process, from its start to its end or its first fault."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from time import monotonic
from typing import TypeVar

from referee.hosting.dialogue.clock import Clock
from referee.hosting.dialogue.link import Link
from referee.hosting.dialogue.pacing import Pacing
from referee.hosting.faults import BotFault, FaultKind
from referee.hosting.limits import Limits

_TIME_TO_GROW = 0.01
_LONG_PAUSE = 1.0
"""After this, a bot's gRPC library may have given the connection up."""
_AT_ONCE = 0.25

T = TypeVar("T")


@dataclass(slots=True)
class Answers:
    """For the turns that have been answered: the index chosen, and the time that it took."""

    choices: list[int] = field(default_factory=list)
    microseconds: list[int] = field(default_factory=list)


class Session:
    """Waits for the bot's hello, and then asks it turns. A fault closes the link.

    Each answer restarts the clock. With `pacing` it does not: a whole message is due in one
    `move_time`, so that the bot cannot think about its last turn on the time of the others.
    """

    def __init__(
        self,
        link: Link,
        limits: Limits,
        pacing: Pacing | None = None,
        now: Callable[[], float] = monotonic,
    ) -> None:
        self.link = link
        self._limits = limits
        self._pacing = pacing
        self._now = now
        clock = Clock(limits.start_time, link.meter(), now)
        try:
            wanted = self._wait(link.greeting, clock, "start_time")
            link.check_limits()
        except BotFault as fault:
            if fault.kind is not FaultKind.START:
                fault.kind, fault.message = FaultKind.START, f"{fault.message} before its hello"
            raise self._end_with(fault, clock) from None
        self.batch = max(1, min(wanted, limits.batch))
        self.start_seconds = clock.used

    def ask(self, turns: Sequence[bytes], counts: Sequence[int], answers: Answers) -> None:
        """Add the bot's answers to `answers`. Each turn has as many moves as `counts` says.

        On a BotFault, the answers that came before it have been added.
        """
        done = 0
        while done < len(turns):
            size = min(self.batch, self._pacing.size) if self._pacing else self.batch
            done += self._exchange(turns[done : done + size], counts[done : done + size], answers)

    def _exchange(self, turns: Sequence[bytes], counts: Sequence[int], answers: Answers) -> int:
        """Send one message and take all its answers. Returns how many turns it held."""
        link, pacing = self.link, self._pacing
        paused = link.resume()
        size, done = link.send(turns), 0
        first_answer = spent = 0.0
        while done < size:
            clock = Clock(self._limits.move_time - spent * bool(pacing), link.meter(), self._now)
            try:
                done += self._take_answers(clock, counts[done:size], answers)
            except BotFault as fault:
                if fault.kind not in (FaultKind.ERROR, FaultKind.ILLEGAL):
                    fault.suspects = size - done
                if pacing and size > 1 and fault.kind is FaultKind.TIMEOUT:
                    pacing.overran(done)
                    fault.excuse = f"{size} turns together took longer than move_time"
                elif not done and _lost_while_waiting(fault, clock, paused):
                    fault.excuse = "the connection was lost between turns"
                raise self._end_with(fault, clock) from None
            spent += clock.used
            first_answer = first_answer or spent
        if pacing:
            pacing.answered(size, first_answer, spent)
        return size

    def _take_answers(self, clock: Clock, counts: Sequence[int], answers: Answers) -> int:
        choices = self._wait(self.link.receive, clock, "move_time")
        if clock.used > _TIME_TO_GROW:
            self.link.check_limits()  # Now, while it is still known which turn took the memory.
        valid = len(choices)
        if valid > len(counts):
            raise BotFault(FaultKind.PROTOCOL, f"sent {valid} answers when {len(counts)} were due")
        if not all(map(int.__lt__, choices, counts)):
            valid = next(i for i, choice in enumerate(choices) if choice >= counts[i])
        answers.choices += choices[:valid]
        answers.microseconds += [round(clock.used * 1e6 / len(choices))] * valid
        if valid < len(choices):
            allowed = f"the legal moves are 0 to {counts[valid] - 1}"
            raise BotFault(FaultKind.ILLEGAL, f"chose move {choices[valid]}, but {allowed}")
        return valid

    def _wait(self, receive: Callable[[float], T | None], clock: Clock, limit: str) -> T:
        while (received := receive(wait := clock.next_wait)) is None:
            clock.tick()
            if not wait and not clock.next_wait:
                allowed = f"{limit} = {getattr(self._limits, limit):g} s"
                spent = f"with {clock.cpu_seconds:.2f} s of CPU time"
                raise BotFault(FaultKind.TIMEOUT, f"took longer than {allowed} ({spent})")
        clock.stop()
        return received

    def _end_with(self, fault: BotFault, clock: Clock) -> BotFault:
        self.link.close()
        last_words = self.link.last_words()
        fault.seconds = clock.used
        fault.output = fault.output or last_words
        return fault


def _lost_while_waiting(fault: BotFault, clock: Clock, paused: float) -> bool:
    """A paused bot cannot hang up until it runs again, which is just as its next turn arrives."""
    gave_up = fault.kind is FaultKind.CRASH and paused >= _LONG_PAUSE
    return (gave_up or fault.kind is FaultKind.DISCONNECT) and clock.used < _AT_ONCE
