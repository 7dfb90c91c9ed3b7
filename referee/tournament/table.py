"""Playing a unit's games side by side, so that one message carries many turns."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from referee.games.deal import Deal, turn_seed
from referee.hosting.faults import BotFault
from referee.hosting.player import Player
from referee.protocol.turns import writer_for
from referee.results import records
from referee.results.records import BY_RULES, BY_STAND_IN, CUT_SHORT, Fault, Play, SeatResult
from referee.tournament.unit import Pairing, Setup, Slot, Unit


class _Game:
    """One game in play."""

    __slots__ = ("cut_short", "faults", "key", "pairing", "queues", "standing_in", "state", "times")

    def __init__(self, setup: Setup, pairing: Pairing, queues: list[list[_Game]]) -> None:
        names = records.deal_names(setup.game, pairing.bots)
        deal = Deal.from_seed(setup.seed, names, pairing.deal_number)
        self.pairing = pairing
        self.state = setup.game.start(deal)
        self.key = deal.turn_key(pairing.rotation, pairing.bots)
        self.queues = queues
        """Where the game waits when it is each seat's turn."""
        self.standing_in = pairing.stand_ins
        self.times: list[int] = []
        self.faults: list[Fault] = []
        self.cut_short = False


class Table:
    """Visits the processes in turn. At a visit, every game that waits there makes one move.

    A forced move takes its visit like any other, and games keep their order. So when a turn
    arrives, and among which others, follows from the moves that everybody saw.
    """

    def __init__(self, setup: Setup, unit: Unit, players: Mapping[Slot, Player]) -> None:
        self._setup = setup
        self._write = writer_for(setup.game).write
        self._players = players
        self._pairings = unit.pairings
        self._faults = {bot: list(positions) for bot, positions in unit.faults.items()}
        self._games: list[_Game] = []

    def play(self) -> Iterator[list[Play]]:
        """After each visit, the games that have ended since the last."""
        queues: dict[Slot | None, list[_Game]] = {slot: [] for slot in (*self._players, None)}
        self._games = [
            _Game(self._setup, pairing, [queues[slot] for slot in pairing.slots()])
            for pairing in self._pairings
        ]
        yield self._pass_on(self._games)
        while any(queues.values()):
            for slot, queue in queues.items():
                games = queue[:]
                queue.clear()
                if asking := self._play_unasked(games):
                    assert slot
                    self._ask(self._players[slot], asking)
                yield self._pass_on(games)

    def _play_unasked(self, games: list[_Game]) -> list[_Game]:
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

    def _ask(self, player: Player, games: list[_Game]) -> None:
        write = self._write
        while games:
            turns = [write(g.state, turn_seed(g.key, len(g.times) + 1)) for g in games]
            legals = [game.state.legal for game in games]
            answers, faults = player.ask(turns, list(map(len, legals)))
            answered = list(zip(games, legals, answers.choices, answers.microseconds, strict=False))
            rest = games[len(answered) :]
            for index, fault in faults.items():
                self._forfeit(answered.pop(index)[0], fault)
            for game, legal, choice, time in answered:
                game.state.play(legal[choice])
                game.times.append(time)
            games = [game for game in rest if not game.cut_short]

    def _stand_in(self, game: _Game) -> None:
        game.state.play(self._setup.game.stand_in(game.state.legal))
        game.times.append(BY_STAND_IN)

    def _forfeit(self, game: _Game, fault: BotFault) -> None:
        seat, turn = game.state.seat, len(game.times) + 1
        game.faults.append(
            Fault(seat, turn, fault.kind.value, fault.seconds, fault.message, fault.output)
        )
        game.standing_in |= 1 << seat
        self._stand_in(game)

        bot, allowed = game.pairing.bots[seat], self._setup.limits.max_faults
        positions = self._faults.setdefault(bot, [])
        positions.append(game.pairing.position)
        if len(positions) >= allowed:
            self._cut_short_after(sorted(positions)[allowed - 1])

    def _cut_short_after(self, position: int) -> None:
        """A bot is out after this game, so later ones will be played anew with a stand-in."""
        for game in self._games:
            if game.pairing.position > position and not game.state.over:
                game.cut_short = True
                game.standing_in = -1  # Every bit, and so every seat.

    def _pass_on(self, games: list[_Game]) -> list[Play]:
        """Queue each game for its next mover, and return those that have ended."""
        ended = []
        for game in games:
            state = game.state
            if game.cut_short and not game.faults:
                continue
            if state.over:
                ended.append(self._record(game))
            else:
                game.queues[state.seat].append(game)
        return ended

    def _record(self, game: _Game) -> Play:
        pairing, scores, hands = game.pairing, game.state.scores, game.state.hands()
        thought: list[list[int]] = [[] for _ in scores]
        movers = [seat for hand in hands for seat in hand.seats]
        for seat, time in zip(movers, game.times, strict=True):
            if time >= 0:
                thought[seat].append(time)
        places = records.settle(
            self._setup.game, scores, pairing.bots, pairing.stand_ins, game.faults
        )
        seats = tuple(
            SeatResult(score, place, forfeit, len(times), sum(times), max(times, default=0))
            for score, (place, forfeit), times in zip(scores, places, thought, strict=True)
        )
        stand_ins = CUT_SHORT if game.cut_short else pairing.stand_ins
        moves = records.pack_moves(hands, game.times)
        return Play(pairing.game, stand_ins, seats, tuple(game.faults), moves)
