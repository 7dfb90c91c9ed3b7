"""A block while it is in play, and what its games cost."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from referee.games.deal import Deal
from referee.results.records import Play
from referee.results.store.blocks import Block
from referee.results.store.reader import Store
from referee.schedule.pairing import Pairing
from referee.tournament.logs import LOG_BYTES

_OUR_SECONDS_PER_TURN = 0.0002


class OpenBlock:
    def __init__(self, store: Store, block: Block) -> None:
        self.block = block
        self.missing: dict[int, Pairing] = {}
        for row in store.planned_games(block.games):
            if not row.was_played:
                names, deal, rotation, bots = row.place
                cards = Deal.from_seed(store.settings["seed"], names, deal)
                self.missing[row.game] = Pairing(row.game, row.game, deal, cards, rotation, bots, 0)
        self.taken: set[int] = set()
        self.output: dict[str, bytes] = {}
        """It may name cards, so it reaches the logs only once the block has ended."""

    @property
    def is_waiting(self) -> bool:
        return not self.missing.keys() <= self.taken

    def take_rotation(self) -> list[Pairing]:
        waiting = [each for game, each in self.missing.items() if game not in self.taken]
        pairings = [each for each in waiting if each.rotation == waiting[0].rotation]
        self.taken.update(each.game for each in pairings)
        return pairings

    def keep_output(self, output: Mapping[str, bytes]) -> None:
        for bot, printed in output.items():
            self.output[bot] = (self.output.get(bot, b"") + printed)[-LOG_BYTES // 2 :]


@dataclass
class Outing:
    """A rotation of a block, on a worker."""

    block: OpenBlock
    pairings: dict[int, Pairing]
    began: float
    estimate: Mapping[str, float]
    """The seconds that each bot was charged beforehand."""
    plays: list[Play] = field(default_factory=list)
    has_ended: bool = False

    def thinking(self) -> dict[str, float]:
        """By bot, the seconds of its turns and its faults."""
        seconds = dict.fromkeys(self.estimate, 0.0)
        for play in self.plays:
            bots = self.pairings[play.game].bots
            for bot, seat in zip(bots, play.seats, strict=True):
                seconds[bot] += seat.microseconds / 1e6 + seat.turns * _OUR_SECONDS_PER_TURN
            for fault in play.faults:
                seconds[bots[fault.seat]] += fault.seconds
        return seconds

    def games(self) -> Counter[str]:
        return Counter(bot for play in self.plays for bot in set(self.pairings[play.game].bots))
