"""Finds each entrant's costliest decisions, in the terms of the anonymous store."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable

from referee.bundle import BUILTIN_BOTS
from referee.games.base import AnyRules
from referee.hosting.process.cores import default_workers
from referee.runner.observer import Observer
from referee.store.anonymous import AnonymousStore
from referee.store.reader import Store
from referee.tools.analysis.findings import Analysis
from referee.tools.analysis.listing import Listing
from referee.tools.analysis.plan import plan_analysis

_DECISIONS_ON_A_PAGE = 5


@dataclasses.dataclass(frozen=True)
class AnalysisOptions:
    seconds: float
    """The budget for each entrant."""
    against: str | None = None
    """The path or name of the bot whose moves are compared, or None for the strongest built-in."""
    rules: AnyRules | None = None
    """The store's rules with the code of a game from outside, for which the user has vouched."""
    workers: int | None = None
    observer: Observer = dataclasses.field(default_factory=Observer)


class EntrantAnalysis:
    def __init__(self, store: Store, public: AnonymousStore, options: AnalysisOptions) -> None:
        """Raise InputError if there is no bot to ask."""
        if options.rules:  # So that other processes may load the game too.
            store.rules = options.rules
        self._options = options
        self._originals = public.original_numbers()
        seed = store.settings.seed_hash
        self._plan = plan_analysis(store, "", options.against, seed, options.observer)
        # Any other name might be that of an entrant, or of an entrant's folder.
        name = self._plan.other.name
        is_known = name in BUILTIN_BOTS and name not in public.aliases
        self._other = name if is_known else "A reference bot"

    def of(self, bot: str, games: Iterable[int]) -> Listing | None:
        """Return the findings on these games, or None if no turn of the bot could be compared.

        Games have the anonymous store's numbers, here and in the findings.
        """
        if not (numbers := {self._originals[game]: game for game in games}):
            return None
        options, plan = self._options, dataclasses.replace(self._plan, bot=bot)
        options.observer.note(f"Analysing {bot}.")
        workers = options.workers or default_workers(plan.limits.threads)
        # Its progress is that of one entrant, which says little of the whole.
        with Analysis(plan, workers, options.seconds, Observer()) as analysis:
            findings = analysis.findings(list(numbers), _DECISIONS_ON_A_PAGE)
        if findings.faults:
            options.observer.warn(findings.fault_warning(plan.other.name))
        if not findings.kinds:
            return None
        decisions = [
            each._replace(difference=each.difference._replace(game=numbers[each.difference.game]))
            for each in findings.decisions
        ]
        findings = dataclasses.replace(findings, decisions=decisions, faults=[])
        return Listing(plan.rules, "your bot", self._other, findings)
