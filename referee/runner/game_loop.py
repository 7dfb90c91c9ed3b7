"""Playing a unit's games side by side, so that one message carries many turns."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from time import monotonic

from referee.hosting.dialogue.player import Player
from referee.hosting.faults import BotFault
from referee.match import records
from referee.match.outcome import settle
from referee.match.records import BY_RULES, BY_STAND_IN, CUT_SHORT, Fault, Note, Play, SeatResult
from referee.protocol.questions import Questioner
from referee.runner.messages import Setup, Unit
from referee.runner.pairing import Pairing, Slot

_OUR_SECONDS_PER_TURN = 0.0002


class _GameInPlay:
    __slots__ = (
        "cut_short", "faults", "notes", "pairing", "questioner", "queues", "standing_in", "state",
        "times",
    )  # fmt: skip

    def __init__(self, setup: Setup, pairing: Pairing, queues: list[list[_GameInPlay]]) -> None:
        self.pairing = pairing
        self.state = setup.rules.start(pairing.cards)
        key = pairing.cards.turn_key(pairing.rotation, pairing.bots)
        control = setup.limits.time_control
        self.questioner = Questioner(setup.rules, self.state, key, control, pairing.game)
        self.queues = queues
        """Where the game waits when it is each seat's turn."""
        self.standing_in = pairing.stand_ins
        self.times: list[int] = []
        self.notes: list[Note] = []
        self.faults: list[Fault] = []
        self.cut_short = False


class GameLoop:
    """Visits the process for which most games wait, and each of those games makes one move.

    A forced move takes its visit like any other, and games keep their order. So when a turn
    arrives, and among which others, follows from the moves that everybody saw.
    """

    def __init__(
        self, setup: Setup, unit: Unit, players: Mapping[Slot, Player], deaf: set[str]
    ) -> None:
        """A bot that fails a last turn joins the `deaf`, who get none: each costs a restart."""
        self._deaf = deaf
        self._setup = setup
        self._rules = setup.rules
        self.players = players
        self._pairings = unit.pairings
        self._withdrawals = unit.withdrawals
        self._games: list[_GameInPlay] = []
        self._deadline = math.inf
        self._steps = self._visits()
        self.thinking: dict[str, float] = defaultdict(float)
        """By bot, the seconds that it has cost in the latest `play`."""
        self.is_over = False

    def play(self, seconds: float = math.inf) -> Iterator[list[Play]]:
        """Yield the games as they end, for about so many seconds. The next call plays on."""
        self._deadline, self.thinking = monotonic() + seconds, defaultdict(float)
        for ended in self._steps:
            yield ended
            if self._time_is_up():
                return
        self.is_over = True

    def _time_is_up(self) -> bool:
        return monotonic() > self._deadline

    def _visits(self) -> Iterator[list[Play]]:
        """Yield after each visit the games that have ended since the last."""
        queues: dict[Slot | None, list[_GameInPlay]] = {slot: [] for slot in (*self.players, None)}
        self._games = [
            _GameInPlay(self._setup, pairing, [queues[slot] for slot in pairing.slots()])
            for pairing in self._pairings
        ]
        yield self._pass_on(self._games)
        while any(queues.values()):
            slot, queue = max(queues.items(), key=lambda each: len(each[1]))
            games = queue[:]
            queue.clear()
            asking = self._play_unasked(games)
            while asking:
                assert slot
                if asking := self._ask(slot, asking):
                    yield []
            yield self._pass_on(games)

    def _play_unasked(self, games: list[_GameInPlay]) -> list[_GameInPlay]:
        """Make the moves that need no bot, and return the other games."""
        asking = []
        for game in games:
            state = game.state
            legal = state.legal
            if len(legal) == 1:
                state.play(legal[0])
                game.times.append(BY_RULES)
            elif game.standing_in and game.standing_in >> state.seat & 1:
                self._stand_in(game)
            else:
                asking.append(game)
        return asking

    def _ask(self, slot: Slot, games: list[_GameInPlay]) -> list[_GameInPlay]:
        """Make the moves that a bot chooses, and return the games that it has yet to be asked."""
        turns = [game.questioner.question(len(game.times) + 1) for game in games]
        answers, faults = self.players[slot].ask(turns, self._time_is_up)
        self.thinking[slot[0]] += (
            sum(answers.microseconds) / 1e6
            + len(answers.choices) * _OUR_SECONDS_PER_TURN
            + sum(fault.seconds for fault in faults.values())
        )
        for index, text in answers.notes.items():
            game = games[index]
            game.notes.append(Note(len(game.times) + 1, game.state.seat, text))
        answered = list(zip(games, answers.choices, answers.microseconds, strict=False))
        rest = games[len(answered) :]
        for index, fault in faults.items():
            self._forfeit(answered.pop(index)[0], fault)
        for game, choice, time in answered:
            game.questioner.charge(time)
            game.state.play(game.state.legal[choice])
            game.times.append(time)
        return [game for game in rest if not game.cut_short]

    def _stand_in(self, game: _GameInPlay) -> None:
        game.state.play(self._rules.stand_in(game.state.legal))
        game.times.append(BY_STAND_IN)

    def _forfeit(self, game: _GameInPlay, fault: BotFault) -> None:
        seat, turn = game.state.seat, len(game.times) + 1
        game.faults.append(
            Fault(seat, turn, fault.kind.value, fault.seconds, fault.message, fault.output)
        )
        game.standing_in |= 1 << seat
        self._stand_in(game)

        self._withdrawals.add_fault(game.pairing.bots[seat], game.pairing.position)
        if self._withdrawals.last_games:
            self._cut_short_void_games()

    def _cut_short_void_games(self) -> None:
        """Those that come after a bot is out will be played anew with a stand-in."""
        for game in self._games:
            pairing = game.pairing
            due = self._withdrawals.stand_ins(pairing.bots, pairing.position)
            if due != pairing.stand_ins and not game.state.over:
                game.cut_short = True
                game.standing_in = -1  # Every bit, and so every seat.

    def _pass_on(self, games: list[_GameInPlay]) -> list[Play]:
        """Queue each game for its next mover, and return those that have ended."""
        ended = []
        for game in games:
            state = game.state
            if state.over or (game.cut_short and not game.faults):
                ended.append(game)
            else:
                game.queues[state.seat].append(game)
        self._take_leave(ended)
        return [self._record(game) for game in ended if game.faults or not game.cut_short]

    def _take_leave(self, games: list[_GameInPlay]) -> None:
        """Tell the bots that these games have no more turns, and those that ask how they ended."""
        seats: dict[Slot, list[tuple[_GameInPlay, int]]] = {}
        for game in games:
            for seat, slot in enumerate(game.pairing.slots()):
                if slot:
                    seats.setdefault(slot, []).append((game, seat))
        for slot, own in seats.items():
            bot, player = slot[0], self.players[slot]
            to_the_end = [(game, seat) for game, seat in own if not game.standing_in >> seat & 1]
            if to_the_end and bot not in self._deaf and player.wants_events:
                last_turns = [game.questioner.last_question(seat) for game, seat in to_the_end]
                if not player.tell_results(last_turns):
                    self._deaf.add(bot)
            for game, seat in own:
                player.forget(game.questioner.game_ids[seat])

    def _record(self, game: _GameInPlay) -> Play:
        pairing, scores, hands = game.pairing, game.state.scores, game.state.hands()
        thought: list[list[int]] = [[] for _ in scores]
        movers = [seat for hand in hands for seat in hand.seats]
        for seat, time in zip(movers, game.times, strict=True):
            if time >= 0:
                thought[seat].append(time)
        places = settle(self._rules, scores, pairing.bots, pairing.stand_ins, game.faults)
        seats = tuple(
            SeatResult(score, place, forfeit, len(times), sum(times), max(times, default=0))
            for score, (place, forfeit), times in zip(scores, places, thought, strict=True)
        )
        stand_ins = CUT_SHORT if game.cut_short else pairing.stand_ins
        moves = records.pack_moves(hands, game.times)
        faults, notes = tuple(game.faults), tuple(game.notes)
        return Play(pairing.game, stand_ins, seats, faults, moves, notes, game.state.capped)
