"""The loop that hands out work and takes in results."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic

from referee.errors import InputError, RefereeError
from referee.results.records import Play
from referee.tournament.crew import Crew
from referee.tournament.dispatch import Dispatcher, Pace
from referee.tournament.ledger import Ledger
from referee.tournament.logs import append_logs, log_path
from referee.tournament.observer import Observer
from referee.tournament.roster import Roster, cannot_start, quoted
from referee.tournament.unit import Dismissal, Lost, Pairing, Progress, Task, Trial, Unit

_POLL_SECONDS = 0.2
_MOST_LOSSES_IN_A_ROW = 8


class _BotEdited(Exception):
    """The workers must be replaced by ones that run a bot from its spare copy."""


@dataclass
class _Assignment:
    task: Task
    pairings: dict[int, Pairing] = field(default_factory=dict)
    finished: list[tuple[Pairing, Play]] = field(default_factory=list)


class Coordinator:
    def __init__(self, ledger: Ledger, roster: Roster, results: Path, observer: Observer) -> None:
        self._ledger = ledger
        self._roster = roster
        self._results = results
        self._observer = observer
        self._pace = Pace()
        self._began = monotonic()
        self._busy: dict[Hashable, _Assignment] = {}
        self._employed: set[Hashable] = set()
        self._unsaved: list[Play] = []
        self._losses = 0
        self._overloaded = False
        self._most_at_once = 0
        self._faulty: set[str] = set()
        self._announced = set(ledger.withdrawn)

    def play(
        self,
        hire: Callable[[], Crew],
        started: Callable[[], None],
        enough: Callable[[], object] | None,
    ) -> None:
        """Play until no game is missing or there are `enough`. `started` is told when bots have."""
        ledger, cautious = self._ledger, enough is not None
        enough = enough or (lambda: False)
        self._observer.progress(ledger.played, ledger.total)
        while ledger.played < ledger.total and not enough():
            self._dispatcher = Dispatcher(ledger, self._roster.programs, self._pace, cautious)
            self._busy, self._employed = {}, set()
            with contextlib.closing(hire()) as crew, contextlib.suppress(_BotEdited):
                try:
                    self._try_bots(crew)
                    started()
                    self._play_units(crew, enough)
                except KeyboardInterrupt:
                    with contextlib.suppress(_BotEdited, RefereeError):
                        self._save()  # Games that ended just before are kept.
                    raise
                self._dismiss(crew)

    def _try_bots(self, crew: Crew) -> None:
        untried = self._ledger.bots_with_games_to_play()
        while untried or self._busy:
            for worker in self._free(crew):
                if untried:
                    self._assign(crew, worker, _Assignment(Trial(untried.pop(0))))
            for task, message in self._listen(crew):
                assert isinstance(task, Trial)
                if isinstance(message, Lost):
                    untried.append(task.bot)
                elif message.start_failure:
                    self._failed_to_start(task.bot, *message.start_failure)

    def _failed_to_start(self, bot: str, message: str, output: str) -> None:
        self._save()  # An edit half made is no reason to blame the version that was entered.
        program = self._roster.programs[bot]
        if not program.submitted:
            raise InputError(cannot_start(program, message, output))
        self._observer.warn(cannot_start(program, message, output))
        self._ledger.withdraw_unstartable(bot, f"could not start: it {message}")

    def _play_units(self, crew: Crew, enough: Callable[[], object]) -> None:
        ledger, next_save = self._ledger, 0.0
        while ledger.played < ledger.total:
            for worker in self._free(crew):
                if pairings := self._dispatcher.take(worker, len(crew.workers), self._elapsed):
                    faults = {bot: ledger.faults.get(bot, []) for bot in pairings[0].bots}
                    games = {pairing.game: pairing for pairing in pairings}
                    self._assign(crew, worker, _Assignment(Unit(pairings, faults), games))
            # A unit's games must be in the store before the dispatcher next looks for missing ones.
            if self._listen(crew) or (self._unsaved and monotonic() > next_save):
                began = monotonic()
                self._save()
                next_save = began + 10 * (monotonic() - began)
                if enough():
                    return
            self._observer.progress(ledger.played, ledger.total)

    def _dismiss(self, crew: Crew) -> None:
        """Let idle workers' bots exit by themselves. Nothing more is wanted of the busy ones."""
        free, self._busy = self._free(crew), {}
        for worker in self._employed.intersection(free):
            self._assign(crew, worker, _Assignment(Dismissal()))
        while self._busy:
            self._listen(crew)

    @property
    def _elapsed(self) -> float:
        return monotonic() - self._began

    def _free(self, crew: Crew) -> list[Hashable]:
        return [worker for worker in crew.workers if worker not in self._busy]

    def _assign(self, crew: Crew, worker: Hashable, assignment: _Assignment) -> None:
        self._busy[worker] = assignment
        self._employed.add(worker)
        self._most_at_once = max(self._most_at_once, len(self._busy))
        crew.send(worker, assignment.task)

    def _listen(self, crew: Crew) -> list[tuple[Task, Progress | Lost]]:
        """Take in the workers' news. Returns the tasks that have ended, and how."""
        ended = []
        for worker, message in crew.receive(_POLL_SECONDS):
            if isinstance(message, Lost):
                self._count_loss(message)
            if not (assignment := self._busy.get(worker)):
                continue
            if isinstance(message, Progress):
                self._take_in(assignment, message)
            if isinstance(message, Lost) or message.done:
                self._dispatcher.release(worker, len(assignment.finished))
                ended.append((self._busy.pop(worker).task, message))
        return ended

    def _count_loss(self, lost: Lost) -> None:
        self._losses += 1
        if lost.cause:
            raise RefereeError(lost.cause)
        if self._losses > _MOST_LOSSES_IN_A_ROW + self._most_at_once:
            raise RefereeError("workers keep dying before they finish a game. Is memory short?")
        self._observer.warn("a worker was lost. Its unfinished games will be played again.")

    def _take_in(self, assignment: _Assignment, progress: Progress) -> None:
        append_logs(self._results, progress.output)
        if progress.overloaded and not self._overloaded:
            self._overloaded = True
            self._observer.warn(
                "the machine is overloaded: other programs keep the bots waiting for their cores. "
                "That time is not charged, but a bot that stops thinking by its own wall clock "
                "gets less done."
            )
        self._unsaved += progress.plays
        for play in progress.plays:
            self._losses = 0
            pairing = assignment.pairings[play.game]
            assignment.finished.append((pairing, play._replace(moves=b"")))
            for fault in play.faults:
                if (bot := pairing.bots[fault.seat]) not in self._faulty:
                    self._faulty.add(bot)
                    log = log_path(self._results, bot)
                    self._observer.warn(
                        f'"{bot}" {fault.message} (game {play.game}, turn {fault.turn})'
                        f"{quoted(fault.output)}"
                        f"\n  Its log is {log}. Its further faults are counted, but not shown."
                    )
        if progress.done:
            self._pace.learn(assignment.finished, progress.cpu_seconds)

    def _save(self) -> None:
        # Files that are unchanged now were unchanged while these games were played.
        if edits := list(self._roster.edited()):
            self._unsaved = []
            for bot, file in edits:
                self._roster.use_spare(bot, file)
                self._observer.warn(f'{file} has changed. This run goes on with "{bot}" as it was.')
            raise _BotEdited
        for warning in self._roster.new_files():
            self._observer.warn(warning)
        if self._ledger.record(self._unsaved):
            self._dispatcher.discard_wave()
        self._unsaved = []
        for bot in sorted(self._ledger.withdrawn.keys() - self._announced):
            self._announced.add(bot)
            self._observer.warn(f'"{bot}" is withdrawn: {self._ledger.withdrawn[bot]}.')
