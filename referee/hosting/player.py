"""A bot that goes on after a fault: it is restarted, and the turn to blame is found."""

from __future__ import annotations

from collections.abc import Sequence

from referee.hosting.faults import BotFault
from referee.hosting.host import Host
from referee.hosting.program import Program
from referee.hosting.session import Answers, Chore, Session


class Player:
    """One process of a bot at a time, started when it is first needed."""

    def __init__(self, host: Host, program: Program) -> None:
        self._host = host
        self._program = program
        self._session: Session | None = None

    def start(self) -> Session:
        if self._session is None:
            self._session = Session(self._host, self._program)
        return self._session

    def ask(
        self, turns: Sequence[bytes], counts: Sequence[int], meanwhile: Chore | None = None
    ) -> tuple[Answers, dict[int, BotFault]]:
        """Ask until all turns are answered or one has failed; the caller asks the rest again.

        A failed turn is given by its index, and holds a place in the answers that means nothing.
        """
        answers = Answers()
        fault = self._attempt(turns, counts, answers, meanwhile)
        if fault is None:
            return answers, {}
        oldest = len(answers.choices)
        if not fault.names_its_turn and oldest + 1 < len(turns):
            # Answers may have died with the process, so only a turn asked alone can show its guilt.
            for index in range(oldest, len(turns)):
                if alone := self._attempt([turns[index]], [counts[index]], answers):
                    fault, oldest = alone, index
                    break
            else:
                return answers, {oldest: fault}
        answers.choices.append(0)
        answers.microseconds.append(0)
        return answers, {oldest: fault}

    def forget_if_dead(self) -> None:
        """A process that died between two tables has failed no turn."""
        if self._session and not self._session.alive:
            self.close()

    def dismiss(self) -> None:
        if self._session:
            self._session.dismiss()

    def close(self, patience: float = 0) -> None:
        if self._session:
            self._session.close(patience)
            self._session = None

    def _attempt(
        self,
        turns: Sequence[bytes],
        counts: Sequence[int],
        answers: Answers,
        meanwhile: Chore | None = None,
    ) -> BotFault | None:
        try:
            self.start().ask(turns, counts, answers, meanwhile)
        except BotFault as fault:
            self._session = None
            return fault
        return None
