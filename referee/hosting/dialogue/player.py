"""A bot that goes on after a fault: it is restarted, and the turn to blame is found."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence

from referee.hosting.dialogue.link import Link
from referee.hosting.dialogue.session import Answers, Session
from referee.hosting.faults import BotFault
from referee.protocol.questions import Question


class Player:
    """A bot that has one session at a time, which is opened when it is first needed."""

    def __init__(self, open_session: Callable[[], Session]) -> None:
        self._open_session = open_session
        self._session: Session | None = None
        self._last_link: Link | None = None
        self._wants_events = False

    def start(self) -> Session:
        if self._session and self._session.link.lost:
            self._session.link.log("the connection was lost between turns; that is no fault")
            self.close()
        if self._session is None:
            self._session = self._open_session()
            self._last_link, self._wants_events = self._session.link, self._session.wants_events
        return self._session

    @property
    def wants_events(self) -> bool:
        if not self._last_link:
            with contextlib.suppress(BotFault):
                self.start()
        return self._wants_events

    def ask(
        self, turns: Sequence[Question], enough: Callable[[], bool] = lambda: False
    ) -> tuple[Answers, dict[int, BotFault]]:
        """Ask until all turns are answered, one has failed, or `enough()` is true.

        The caller asks the rest again. A failed turn is given by its index, and holds a place in
        the answers that means nothing.
        """
        answers = Answers()
        while (done := len(answers.choices)) < len(turns):
            fault = self._attempt(turns[done:], answers, enough)
            if fault and (guilty := self._blame(fault, turns, answers)):
                return answers, guilty
            if enough():
                break
        return answers, {}

    def send_results(self, turns: Sequence[Question]) -> bool:
        """Ask the last turns of games that are over, and say whether it took them all.

        Those results stand, whatever the bot does.
        """
        _, faults = self.ask(turns)
        for index, fault in faults.items():
            assert self._last_link
            self._last_link.log(f"{turns[index].place}: it {fault.message}; that is no fault")
        return not faults

    def forget(self, game_id: bytes) -> None:
        if self._session:
            self._session.feed.end(game_id)

    def dismiss(self) -> None:
        if self._session:
            self._session.link.dismiss()

    def close(self, patience: float = 0) -> None:
        if self._session:
            self._session.link.close(patience)
            self._session = None

    def _blame(
        self, fault: BotFault, turns: Sequence[Question], answers: Answers
    ) -> dict[int, BotFault]:
        """Find the turn that caused a fault.

        In doubt, a fresh process must fail that turn alone.
        """
        oldest = len(answers.choices)
        if fault.suspects > 1 or fault.retry_reason:
            for index in range(oldest, oldest + fault.suspects):
                if alone := self._attempt([turns[index]], answers):
                    fault, oldest = alone, index
                    break
            else:
                if not fault.retry_reason:
                    answers.notes.pop(oldest, None)  # Its answer to that turn does not count.
                    return {oldest: fault}
                assert self._session
                self._session.link.log(f"{fault.retry_reason}; that is no fault")
                return {}
        answers.choices.append(0)
        answers.microseconds.append(0)
        return {oldest: fault}

    def _attempt(
        self,
        turns: Sequence[Question],
        answers: Answers,
        enough: Callable[[], bool] = lambda: False,
    ) -> BotFault | None:
        try:
            self.start().ask(turns, answers, enough)
        except BotFault as fault:
            self._session = None
            return fault
        return None
