"""A block while it is in play, and what its games cost."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field

from referee.games.deal import Deal
from referee.runner.logs import LOG_BYTES
from referee.runner.pairing import Pairing
from referee.store.blocks import Block
from referee.store.reader import Store


class OpenBlock:
    def __init__(self, store: Store, block: Block) -> None:
        self.block = block
        self.missing: dict[int, Pairing] = {}
        for row in store.planned_games(block.games):
            if not row.was_played:
                names, deal, rotation, bots = row.place
                cards = Deal.from_seed(store.settings.seed, names, deal)
                self.missing[row.game] = Pairing(row.game, row.game, deal, cards, rotation, bots, 0)
        self.taken: set[int] = set()
        self.output: dict[str, bytes] = {}
        """The bots' output. It may name cards, so it is logged only once the block has ended."""

    @property
    def is_waiting(self) -> bool:
        return not self.missing.keys() <= self.taken

    def take_rotation(self) -> list[Pairing]:
        waiting = [each for game, each in self.missing.items() if game not in self.taken]
        pairings = [each for each in waiting if each.rotation == waiting[0].rotation]
        self.taken.update(each.game for each in pairings)
        return pairings

    def give_back(self, pairings: Iterable[Pairing]) -> None:
        self.taken.difference_update(each.game for each in pairings)

    def keep_output(self, output: Mapping[str, bytes]) -> None:
        for bot, printed in output.items():
            self.output[bot] = (self.output.get(bot, b"") + printed)[-LOG_BYTES // 2 :]


@dataclass(eq=False)
class RotationInPlay:
    """A rotation of a block, on a worker. One that takes long is played a slice at a time."""

    block: OpenBlock
    worker: Hashable
    pairings: list[Pairing]
    began: float = 0
    """The start of its latest slice."""
    estimate: Mapping[str, float] = field(default_factory=dict)
    """The seconds that each bot was charged before that slice."""
    thinking: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    """The seconds that each bot has taken in all its slices."""
    was_set_aside: bool = False

    @property
    def bots(self) -> list[str]:
        return sorted({bot for each in self.pairings for bot in each.bots})

    @property
    def unfinished(self) -> list[Pairing]:
        return [each for each in self.pairings if each.game in self.block.missing]

    @property
    def slowest(self) -> str:
        return max(self.bots, key=self.thinking.__getitem__)
