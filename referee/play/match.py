"""One game between a person, in seat 0, and bots in the other seats."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

from referee.errors import InputError
from referee.games.base import AnyGame
from referee.games.deal import Deal
from referee.games.narration import Frame, FrameKind
from referee.games.registry import narrator_of
from referee.hosting.dialogue.hosted import hosted_player
from referee.hosting.dialogue.player import Player
from referee.hosting.faults import BotFault
from referee.hosting.limits import Limits
from referee.hosting.process.build import Tell, build_if_changed
from referee.hosting.process.host import Host
from referee.hosting.program.description import Program
from referee.hosting.program.manifest import builtin_program, find_program, require_game
from referee.play.person import COMMANDS, Left, Person
from referee.play.screen import Screen
from referee.protocol.questions import Questioner
from referee.report.drawing import Artist, aligned
from referee.report.text import printable

YOU = 0
USUAL_OPPONENT = "greedy"
ADVISER = "search"
_OUTPUT_LINES = 12


def opponents_for(rules: AnyGame, words: Sequence[str], tell: Tell) -> list[Program]:
    """A built bot for each other seat. If too few are named, they take further seats in turn."""
    seats = rules.players - 1
    if len(words) > seats:
        if not seats:
            raise InputError(f"{rules.title} is played alone, so leave out --against")
        raise InputError(
            f"{len(words)} opponents do not fit at a table of {rules.players}. "
            "Name fewer, or change --players."
        )
    programs = [find_program(word) for word in words or [USUAL_OPPONENT]]
    for program in programs:
        require_game(program, rules.name)
        try:
            build_if_changed(program, tell)
        except BotFault as fault:
            raise InputError(f'"{program.name}" {fault}\n{fault.output}'.rstrip()) from None
    return list(itertools.islice(itertools.cycle(programs), seats))


def play_match(
    rules: AnyGame, opponents: Sequence[Program], seed: str, limits: Limits, screen: Screen
) -> None:
    with Host(limits) as host:
        players = {seat: hosted_player(host, bot) for seat, bot in enumerate(opponents, start=1)}
        # The adviser is a process of its own, which is asked the person's turns and no others.
        players[YOU] = hosted_player(host, builtin_program(ADVISER))
        names = [f"{printable(bot.name)} ({seat})" for seat, bot in enumerate(opponents, start=1)]
        deal = Deal.from_seed(seed, (), 1)
        try:
            Match(rules, deal, limits, ["You", *names], players, screen).play()
        except Left:
            screen.say()
            screen.say("You left the game.")
        finally:
            for player in players.values():
                player.close()


class Match:
    def __init__(
        self,
        rules: AnyGame,
        deal: Deal,
        limits: Limits,
        names: Sequence[str],
        players: dict[int, Player],
        screen: Screen,
    ) -> None:
        self._rules = rules
        self._players = players
        self._screen = screen
        self._narrator = narrator_of(rules)(rules, deal)
        self._state = self._narrator.state
        self._artist = Artist(self._narrator.layout, names, YOU, screen.spell)
        self._person = Person(screen, self._narrator.typing, lambda: self._ask(players[YOU]))
        self._questioner = Questioner(rules, self._state, deal.turn_key(0, ()), limits.time_control)
        self._turn = 1
        self._failed: set[int] = set()

    def play(self) -> None:
        self._introduce()
        self._tell(self._narrator.deal())
        while not self._state.over:
            for frame in self._narrator.play(self._next_move()):
                self._tell(frame)
            self._turn += 1
        self._conclude()
        for seat, player in self._players.items():
            if seat != YOU and seat not in self._failed and player.wants_events:
                player.tell_results([self._questioner.last_question(seat)])

    def _next_move(self) -> Any:
        seat, legal = self._state.seat, self._state.legal
        if len(legal) == 1:
            if seat == YOU:
                self._screen.say("You have no choice.", "dim")
            return legal[0]
        if seat == YOU:
            self._show_table()
            return self._person.choose(self._state)
        if seat not in self._failed:
            try:
                return self._ask(self._players[seat])
            except BotFault as fault:
                self._failed.add(seat)
                self._report(seat, fault)
        return self._rules.stand_in(legal)

    def _ask(self, player: Player) -> Any:
        answers, faults = player.ask([self._questioner.question(self._turn)])
        if faults:
            raise faults[0]
        return self._state.legal[answers.choices[0]]

    def _introduce(self) -> None:
        rules, names, say = self._rules, self._artist.names, self._screen.say
        options = ", ".join(f"{key} = {value}".lower() for key, value in rules.settings.items())
        say(f"{rules.title} ({options})", "bold")
        for seat in range(1, rules.players):
            if rules.sides[seat] == rules.sides[YOU]:
                say(f"Your partner is {names[seat]}.")
        say(self._narrator.typing)
        say(COMMANDS)

    def _tell(self, frame: Frame) -> None:
        if frame.kind is FrameKind.DEAL:
            self._screen.say()
        style = "" if frame.kind is FrameKind.MOVE else "bold"
        self._screen.say(self._artist.sentence(frame.caption), style)
        if frame.kind is FrameKind.OUTCOME:
            for line in self._artist.draws(frame.scene):
                self._screen.say(line)

    def _show_table(self) -> None:
        scene = self._narrator.scene
        self._screen.say()
        if scene["facts"]:
            self._screen.say(f"  {', '.join(scene['facts'])}", "dim")
        for line in self._artist.scene(scene):
            self._screen.say(f"  {line}")

    def _report(self, seat: int, fault: BotFault) -> None:
        self._screen.say(f"{self._artist.names[seat]} {fault}", "yellow")
        for line in printable(fault.output, keep_newlines=True).splitlines()[-_OUTPUT_LINES:]:
            self._screen.say(f"  | {line}", "dim")
        self._screen.say("A stand-in plays its seat from here on.", "yellow")

    def _conclude(self) -> None:
        scores, names, say = self._state.scores, self._artist.names, self._screen.say
        say()
        if goal := self._rules.solved_score:
            say(f"Game over. You scored {scores[YOU]} of {goal}.", "bold")
            return
        ranked = sorted(range(len(scores)), key=lambda seat: -scores[seat])
        winners = [names[seat] for seat in ranked if scores[seat] == max(scores)]
        say(f"Game over. {' and '.join(winners)} came first.", "bold")
        rows = [
            (names[seat], f"{scores[seat]:4}", "ended by a stand-in" * (seat in self._failed))
            for seat in ranked
        ]
        for line in aligned(rows):
            say(f"  {line}")
