"""One entrant's page. It is drawn from the anonymous store, to which only their own is added."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from referee.contest.grading.feedback_analysis import EntrantAnalysis
from referee.contest.grading.grades import Figures, Grading
from referee.contest.grading.participants import Participant
from referee.protocol.questions import for_a_file
from referee.ratings.scale import merit
from referee.report import faults, figures
from referee.report.page import render, write_page
from referee.report.redaction import Redactor
from referee.report.selection import Highlight, Selection, leads
from referee.report.standings import plain_rows
from referee.store.aliases import mentions_of
from referee.store.anonymous import AnonymousStore, as_oneself
from referee.store.dataframes import Results
from referee.store.reader import Store
from referee.store.replay import Replay
from referee.tools.analysis.listing import Listing
from referee.units import mean_score_format

_DEALS_OF_EACH_KIND = 2
_DECIMALS = 3


class NotableDeal(NamedTuple):
    kind: str
    game: int
    deal: int
    scores: list[tuple[int, float]]
    """The bot's score in each of its seats, with that game."""
    own: float
    field: float
    lead: float


class FeedbackPages:
    def __init__(
        self,
        store: Store,
        public: AnonymousStore,
        results: Results,
        grading: Grading,
        everyone: Sequence[Participant],
        analysis: EntrantAnalysis | None = None,
    ) -> None:
        """Prepare the pages. `results` must be the results of the `public` store."""
        self._store = store
        self._public = public
        self._results = results
        self._grading = grading
        self._redact = Redactor(store)
        self._leads = leads(public.rules, results.seats)
        self._analysis = analysis
        self._faults = {fault.fault: fault for fault in store.faults()}
        self._mentions = mentions_of({*public.aliases, *(each.name for each in everyone)})

    def write(self, participant: Participant, target: Path) -> None:
        name, refusal = participant.name, participant.refusal
        alias = self._public.aliases.get(name, "")
        view = self._public.seen_by(alias)
        selection = Selection(view, Redactor(view))
        own = self._grading.figures(participant)
        sections = self._sections(name, own, selection) if own else {}
        page = render(
            "feedback.html",
            view,
            selection,
            opening=next(iter(selection.recordings), None),
            name=name,
            alias=alias,
            part=participant.part.value,
            entry_version=participant.version,
            reason=self._reason(participant),
            refusal=refusal and self._redact(name, refusal.reason),
            refusal_output=refusal and faults.shown_output(self._redact(name, refusal.output)),
            own=own,
            **sections,
        )
        write_page(page, target)

    def _reason(self, participant: Participant) -> str:
        """Return the reason without other entrants' names, which the organiser may have typed."""
        name = participant.name
        return self._mentions.sub(
            lambda found: found[0] if found[0].lower() == name.lower() else "another entrant",
            self._redact(name, participant.reason),
        )

    def _sections(self, name: str, own: Figures, selection: Selection) -> dict[str, Any]:
        alias, limits = own.standing["bot"], self._public.settings.limits
        deals = self._notable_deals(alias)
        digest = faults.digest(self._own_faults(alias), lambda _, text: self._redact(name, text))
        selection.add_highlights(
            [Highlight(deal.game, f"{deal.kind} deal") for deal in deals]
            + [Highlight(game, "fault") for game in digest.games]
        )
        for game, _ in (score for deal in deals for score in deal.scores):
            selection.add_game(game)
        if listing := self._costliest_decisions(name, alias):
            listing.mark_in(selection)
        oneself = own.standing | {"bot": as_oneself(alias)}
        compared = [row for row in (oneself, *self._grading.builtins) if row["elo"] is not None]
        compared.sort(key=merit, reverse=True)
        firsts = (group.cases[0].fault for group in digest.groups)
        return {
            "oneself": oneself,
            "score_format": mean_score_format(self._results.standings["mean_score"].dropna()),
            "by_score": "score" in self._results.standings,
            "compared": compared,
            "anchor": (self._public.settings.anchor or [None])[0],
            "rating_axis": figures.rating_axis(compared) if own.rank else None,
            "time_axis": figures.time_axis([oneself], limits["move_time"]),
            "limits": limits,
            "notable_deals": deals,
            "listing": listing,
            "faults": digest,
            "turns": {fault: self._saved_turn(fault) for fault in firsts},
        }

    def _notable_deals(self, alias: str) -> list[NotableDeal]:
        """Return the bot's best deals and then its worst. No deal is in both groups."""
        seats = self._leads[self._leads["bot"] == alias]
        best = seats.iloc[::-1].drop_duplicates("deal")
        best = best.head(min(_DEALS_OF_EACH_KIND, (len(best) + 1) // 2))
        worst = seats[~seats["deal"].isin(best["deal"])].drop_duplicates("deal")
        return [
            _notable(kind, row, seats)
            for kind, rows in (("best", best), ("worst", worst.head(_DEALS_OF_EACH_KIND)[::-1]))
            for row in plain_rows(rows)
        ]

    def _costliest_decisions(self, name: str, alias: str) -> Listing | None:
        if not self._analysis:
            return None
        seats = self._results.seats
        played = seats[(seats["bot"] == alias) & ~(seats["withdrawn"] & seats["forfeit"])]
        return self._analysis.of(name, played["game"].tolist())

    def _own_faults(self, alias: str) -> pd.DataFrame:
        """Return the bot's faults with the page's game numbers, and with what the bot printed."""
        rows = self._results.faults
        rows = rows[(rows["bot"] == alias) & rows["fault"].isin(self._faults)]
        said = [self._faults[fault] for fault in rows["fault"]]
        return rows.assign(
            bot=as_oneself(alias),
            message=[fault.message for fault in said],
            output=[fault.output for fault in said],
        )

    def _saved_turn(self, fault: int) -> str:
        """Return in Base64 what `reproduce --save` writes, or "" without the game's code."""
        if self._store.rules.why_unplayable():
            return ""
        game, turn = self._store.fault(fault)
        replay = Replay(self._store, game)
        replay.seek(turn)
        return base64.b64encode(for_a_file(replay.question())).decode()


def _notable(kind: str, row: dict[str, Any], seats: pd.DataFrame) -> NotableDeal:
    """Return the deal of this row of a bot's `seats`, with figures that add up as shown."""
    there = seats[(seats["deal"] == row["deal"]) & (seats["table"] == row["table"])]
    there = there.sort_values(["game", "seat"])
    # Partners share a score, which is shown once if the bot is its own partner.
    scores = there.drop_duplicates(["game", "side"])[["game", "score"]].itertuples(False, None)
    own, field = round(row["own"], _DECIMALS), round(row["field"], _DECIMALS)
    return NotableDeal(kind, row["game"], row["deal"], list(scores), own, field, own - field)
