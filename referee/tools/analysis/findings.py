"""Finds the costliest decisions within a budget of time.

Every difference gets a few samples. Those that may be costly get more, in rounds. The figures that
are reported come from a last round alone, since the earlier ones favour the lucky.
"""

from __future__ import annotations

import contextlib
import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from time import monotonic
from typing import NamedTuple, TypeVar

from referee.hosting.process import cores
from referee.means import Mean
from referee.runner.child import Child
from referee.runner.observer import Observer
from referee.tools.analysis.costs import Difference, losses_within
from referee.tools.analysis.plan import AnalysisPlan
from referee.tools.analysis.second_opinion import Opinions, ask_about
from referee.units import counted

T = TypeVar("T")

_ASKING = 0.45
"""The share of the time that is spent on finding differences."""
_ROUNDS = ((16, 0.25, 100), (7, 0.3, 300), (3.5, 0.35, 600), (2, 1, 2000))
"""Each round's candidates for a place on the list, share of the time left, and most samples."""


class Decision(NamedTuple):
    difference: Difference
    loss: Mean | None
    """The sampled cost of the move, or None if the game cannot be sampled."""


class KindOfDecision(NamedTuple):
    kind: str
    turns: int
    differences: int
    loss: float | None
    """The total cost of all these differences, or None if the game cannot be sampled."""
    margin: float | None


@dataclass(frozen=True)
class Findings:
    games: int
    """The number of games of which at least one turn was put to the other bot."""
    kinds: list[KindOfDecision]
    decisions: list[Decision]
    faults: list[str]

    def fault_warning(self, other: str) -> str:
        """Return the sentence that says how the bot that was asked failed."""
        left_out = f"{counted(len(self.faults), 'turn')}, which were left out"
        return f'"{other}" failed {left_out}. First it {self.faults[0]}.'


class _Stopped(Exception):
    pass


class Analysis(contextlib.AbstractContextManager["Analysis"]):
    def __init__(
        self, plan: AnalysisPlan, workers: int, seconds: float, observer: Observer
    ) -> None:
        self._plan = plan
        self._children = [Child() for _ in range(workers)]
        self._threads = ThreadPoolExecutor(workers)
        self._seconds = seconds
        self._began = monotonic()
        self._observer = observer
        self._stopped = False
        self.standing = "starting"

    def __exit__(self, *failure: object) -> None:
        self._stopped = True
        self._threads.shutdown()
        for child in self._children:
            child.close()

    def findings(self, games: Sequence[int], top: int) -> Findings:
        opinions = self._ask(random.Random(self._plan.seed).sample(games, len(games)))
        found = sorted(
            (Decision(each, Mean(first)) for part in opinions for each, first in part.differences),
            key=lambda decision: decision.difference[:2],
        )
        turns = sum((part.turns for part in opinions), Counter[str]())
        kinds = [self._summed_up(kind, count, found) for kind, count in sorted(turns.items())]
        if self._plan.rules.can_sample:
            decisions = self._costliest(found, top)
        else:
            decisions = [Decision(each.difference, None) for each in found]
        faults = [fault for part in opinions for fault in part.faults]
        return Findings(sum(part.games for part in opinions), kinds, decisions[:top], faults)

    def _ask(self, games: Sequence[int]) -> list[Opinions]:
        plan, order, heard = self._plan, cores.idlest_first(), Counter[int]()
        seconds = self._seconds * (_ASKING if plan.rules.can_sample else 1)

        def ask(worker: int, child: Child) -> Opinions:
            def on_message(turns: int) -> None:
                heard[worker] += turns
                self.standing = f"{heard.total():,} turns put to {plan.other.name}"

            own = (
                games[worker :: len(self._children)],
                cores.share_of(worker, plan.limits.threads, order),
            )
            return child.call(
                ask_about,
                plan,
                *own,
                seconds,
                on_message=on_message,
                while_waiting=self._raise_if_stopped,
            )

        return self._on_each_core(ask, len(games))

    def _costliest(self, candidates: list[Decision], top: int) -> list[Decision]:
        for number, (breadth, part, most) in enumerate(_ROUNDS, 1):
            candidates = _highest(candidates, errors=1)[: math.ceil(breadth * top)]
            self.standing = f"playing {len(candidates):,} decisions out"
            if number == len(_ROUNDS):
                candidates = [Decision(each.difference, Mean()) for each in candidates]
            left = self._began + self._seconds - monotonic()
            self._sample(candidates, f"{self._plan.seed} round {number}", part * left, most)
        confirmed = (
            each for each in candidates if each.loss and each.loss.value > each.loss.margin
        )
        return _highest(confirmed, errors=0)

    def _sample(self, decisions: Sequence[Decision], seed: str, seconds: float, most: int) -> None:
        def sample(worker: int, child: Child) -> None:
            own = decisions[worker :: len(self._children)]
            task = self._plan.rules, [each.difference for each in own], seed, seconds, most
            results = child.call(
                losses_within, *task, self._plan.by_own_score, while_waiting=self._raise_if_stopped
            )
            for (_, loss), samples in zip(own, results, strict=True):
                assert loss
                loss.add(*samples)

        self._on_each_core(sample, len(decisions))

    def _summed_up(self, kind: str, turns: int, found: Sequence[Decision]) -> KindOfDecision:
        """Return the totals for a kind of decision, from the first samples, which are unbiased."""
        losses = [loss for each, loss in found if each.kind == kind and loss]
        if not self._plan.rules.can_sample:
            return KindOfDecision(kind, turns, len(losses), None, None)
        margin = math.hypot(*(loss.margin for loss in losses))
        return KindOfDecision(kind, turns, len(losses), sum(loss.value for loss in losses), margin)

    def _on_each_core(self, work: Callable[[int, Child], T], most: int) -> list[T]:
        tasks = [self._threads.submit(work, *each) for each in enumerate(self._children[:most])]
        results = []
        for task in tasks:
            while not task.done():
                self._observer.progress(int(monotonic() - self._began), math.ceil(self._seconds))
                with contextlib.suppress(TimeoutError):
                    task.exception(timeout=0.2)
            results.append(task.result())
        return results

    def _raise_if_stopped(self) -> None:
        if self._stopped:
            raise _Stopped


def _highest(decisions: Iterable[Decision], errors: float) -> list[Decision]:
    """Return the decisions sorted by their loss plus `errors` standard errors, highest first."""
    return sorted(
        decisions,
        key=lambda each: -(each.loss.value + errors * each.loss.error) if each.loss else 0,
    )
