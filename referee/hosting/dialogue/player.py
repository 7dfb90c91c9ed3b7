"""A bot that goes on after a fault: it is restarted, and the turn to blame is found."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from referee.hosting.dialogue.session import Answers, Session
from referee.hosting.faults import BotFault


class Player:
    """One session with a bot at a time, opened when it is first needed."""

    def __init__(self, open_session: Callable[[], Session]) -> None:
        self._open_session = open_session
        self._session: Session | None = None

    def start(self) -> Session:
        if self._session and self._session.link.lost:
            self._session.link.log("the connection was lost between turns; that is no fault")
            self.close()
        if self._session is None:
            self._session = self._open_session()
        return self._session

    def ask(
        self, turns: Sequence[bytes], counts: Sequence[int]
    ) -> tuple[Answers, dict[int, BotFault]]:
        """Ask until all turns are answered or one has failed; the caller asks the rest again.

        A failed turn is given by its index, and holds a place in the answers that means nothing.
        """
        answers = Answers()
        while (done := len(answers.choices)) < len(turns):
            fault = self._attempt(turns[done:], counts[done:], answers)
            if fault and (guilty := self._blame(fault, turns, counts, answers)):
                return answers, guilty
        return answers, {}

    def dismiss(self) -> None:
        if self._session:
            self._session.link.dismiss()

    def close(self, patience: float = 0) -> None:
        if self._session:
            self._session.link.close(patience)
            self._session = None

    def _blame(
        self, fault: BotFault, turns: Sequence[bytes], counts: Sequence[int], answers: Answers
    ) -> dict[int, BotFault]:
        """Where there is doubt, only a turn that a fresh process fails alone shows its guilt."""
        oldest = len(answers.choices)
        if fault.suspects > 1 or fault.excuse:
            for index in range(oldest, oldest + fault.suspects):
                if alone := self._attempt([turns[index]], [counts[index]], answers):
                    fault, oldest = alone, index
                    break
            else:
                if not fault.excuse:
                    return {oldest: fault}
                assert self._session
                self._session.link.log(f"{fault.excuse}; that is no fault")
                return {}
        answers.choices.append(0)
        answers.microseconds.append(0)
        return {oldest: fault}

    def _attempt(
        self, turns: Sequence[bytes], counts: Sequence[int], answers: Answers
    ) -> BotFault | None:
        try:
            self.start().ask(turns, counts, answers)
        except BotFault as fault:
            self._session = None
            return fault
        return None
