"""Taking a bot through all that a tournament will ask of it, one reported step at a time."""

from __future__ import annotations

import random
import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from referee.authoring.causes import cause_at_start, cause_of
from referee.games.base import AnyGame, AnyState
from referee.games.deal import Deal, derive
from referee.hosting.dialogue.grpc_link import open_session
from referee.hosting.dialogue.pacing import pacing_for
from referee.hosting.dialogue.session import Answers, Session
from referee.hosting.faults import BotFault
from referee.hosting.limits import EXIT_SECONDS, Limits
from referee.hosting.process import cores
from referee.hosting.process.bot_process import describe_exit
from referee.hosting.process.build import build_if_changed
from referee.hosting.process.host import Host
from referee.hosting.program.description import Program
from referee.protocol.turns import writer_for

# Every check plays the same cards, so that an author sees what an organiser will. They derive
# from this key, and so have nothing to do with any tournament's seed.
_KEY = b"referee check"
_GAMES = 6
"""Played side by side at each player count, so that turns also come in batches."""
_MOST_TURNS = 3000
_THINKING_SECONDS = 10.0
"""For all player counts together. A slow bot's sample games are left unfinished."""
_CLOSE_TO_THE_LIMIT = 0.8


class Outcome(StrEnum):
    OK = "ok"
    WARNING = "warning"
    """It would cost no game, but its author should know."""
    FAILED = "FAILED"


@dataclass(frozen=True)
class Step:
    title: str
    outcome: Outcome
    detail: str
    output: str = ""
    """What the bot printed, if that explains the outcome."""
    turn: bytes = b""
    """The turn that it failed."""

    @classmethod
    def failed(cls, title: str, fault: BotFault, turn: bytes = b"") -> Step:
        return cls(title, Outcome.FAILED, cause_of(fault), fault.output, turn)


def build_step(program: Program) -> Step:
    """Build an author's own folder, if it has changed."""
    try:
        build_if_changed(program)
    except BotFault as fault:
        return Step.failed("build", fault)
    return Step("build", Outcome.OK, shlex.join(program.build) or "none is needed")


def playing_steps(program: Program, games: Sequence[AnyGame], limits: Limits) -> Iterator[Step]:
    """Try one process of a bot on `games`, one game at several player counts, until it fails."""
    pacing = pacing_for(program, limits)
    with Host(limits, cores.share_of(0, limits.threads, cores.idlest_first())) as host:
        try:
            trial = _Trial(lambda: open_session(host, program, pacing), limits)
        except BotFault as fault:
            yield Step("start-up", Outcome.FAILED, cause_at_start(fault, program), fault.output)
            return
        yield from trial.steps(games)


class _Trial:
    """The bot has one seat in each game, and no two games share a deal. Chance plays the rest."""

    def __init__(self, new_session: Callable[[], Session], limits: Limits) -> None:
        self._new_session = new_session
        self._session = new_session()
        self._limits = limits
        self._rng = random.Random(_KEY)
        self._title = ""
        self._times: list[float] = []
        """The seconds that each turn of the current step took."""
        self._unanswered = b""

    def steps(self, games: Sequence[AnyGame]) -> Iterator[Step]:
        yield self._start_up()
        try:
            for game in games:
                yield self._sample_games(game, _THINKING_SECONDS / len(games))
            yield self._largest_turn(max(games, key=lambda game: len(game.largest_turn().legal)))
        except BotFault as fault:
            yield Step.failed(self._title, fault, self._unanswered)
        else:
            yield self._shutdown()

    def _start_up(self) -> Step:
        took, allowed = _duration(self._session.start_seconds), self._limits.start_time
        batch = _count(self._session.batch, "turn")
        return Step("start-up", Outcome.OK, f"{took} of {allowed:g} s; takes {batch} at a time")

    def _sample_games(self, rules: AnyGame, seconds: float) -> Step:
        self._title, self._times = _count(rules.players, "player"), []
        playing = [
            (
                rules.start(Deal(derive(_KEY, rules.name, rules.players, n), n + 1)),
                n % rules.players,
            )
            for n in range(_GAMES)
        ]
        while playing := [(state, seat) for state, seat in playing if self._reach(state, seat)]:
            size = self._affordable(seconds)
            if not size:
                break
            self._ask(rules, [state for state, _ in playing[:size]])
        played = f"{_count(len(self._times), 'turn')} in {_count(_GAMES - len(playing), 'game')}"
        if playing:
            played = f"{_count(len(self._times), 'turn')}, cut short to save time"
        mean = sum(self._times) / max(1, len(self._times))
        return self._timed(f"{played}; mean {_duration(mean)}, longest")

    def _reach(self, state: AnyState, seat: int) -> bool:
        """Play on until `seat` has a choice. False if the game ends first."""
        while not state.over and (state.seat != seat or len(state.legal) == 1):
            state.play(self._rng.choice(state.legal))
        return not state.over

    def _affordable(self, seconds: float) -> int:
        """How many more turns fit into a step of `seconds`, going by those so far."""
        if not self._times:
            return 1
        spent = sum(self._times)
        fitting = int((seconds - spent) * len(self._times) / max(spent, 1e-6))
        return max(0, min(fitting, _MOST_TURNS - len(self._times)))

    def _largest_turn(self, rules: AnyGame) -> Step:
        self._title, self._times = "largest turn", []
        state = rules.largest_turn()
        moves = len(state.legal)
        self._ask(rules, [state])
        return self._timed(f"{moves:,} legal moves;")

    def _ask(self, rules: AnyGame, states: Sequence[AnyState]) -> None:
        turns = [writer_for(rules).write(state, self._rng.randbytes(8)) for state in states]
        answers = Answers()
        try:
            self._ask_as_a_tournament(turns, [len(state.legal) for state in states], answers)
        except BotFault:
            self._unanswered = turns[len(answers.choices)]
            raise
        self._times += [microseconds / 1e6 for microseconds in answers.microseconds]
        for state, choice in zip(states, answers.choices, strict=True):
            state.play(state.legal[choice])

    def _ask_as_a_tournament(self, turns: list[bytes], counts: list[int], answers: Answers) -> None:
        """What would be no fault there is none here."""
        try:
            self._session.ask(turns, counts, answers)
        except BotFault as fault:
            if not fault.excuse:
                raise
            self._session = self._new_session()
            for index in range(len(answers.choices), len(turns)):
                self._session.ask([turns[index]], [counts[index]], answers)

    def _timed(self, detail: str) -> Step:
        longest, allowed = max(self._times, default=0), self._limits.move_time
        detail = f"{detail} {_duration(longest)} of {allowed:g} s"
        if longest > _CLOSE_TO_THE_LIMIT * allowed:
            return Step(self._title, Outcome.WARNING, f"{detail}, which leaves little to spare")
        return Step(self._title, Outcome.OK, detail)

    def _shutdown(self) -> Step:
        self._session.link.dismiss()
        status = self._session.link.close(EXIT_SECONDS)
        if status == 0:
            return Step("shutdown", Outcome.OK, "exited when its stream ended")
        if status is None:
            detail = f"was killed, as it still ran {EXIT_SECONDS:g} s after its stream had ended"
        else:
            detail = f"{describe_exit(status)} when its stream ended"
        return Step("shutdown", Outcome.WARNING, detail, self._session.link.last_words())


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.1 else f"{seconds * 1000:.1f} ms"
