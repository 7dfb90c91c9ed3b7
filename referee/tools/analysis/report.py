"""Presents the findings of an analysis as text, as JSON, and as a page with the moves marked."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from referee.games.registry import narrator_of
from referee.report.drawing import TextRenderer
from referee.report.grid import aligned
from referee.report.page import render, write_page
from referee.report.playback import Playback, seat_names
from referee.report.redaction import Redactor
from referee.report.selection import Selection
from referee.report.text import inert_json, printable
from referee.store.reader import Store
from referee.tools.analysis.findings import Findings
from referee.tools.analysis.listing import Listing


class AnalysisReport:
    def __init__(self, store: Store, bot: str, other: str, findings: Findings, page: Path) -> None:
        self._store = store
        self._bot, self._other = bot, other
        self._findings = findings
        self._page = page.absolute()
        self._listing = Listing(store.rules, bot, other, findings)
        self._decisions = list(map(self._described, self._listing.decisions))

    def write_page(self) -> None:
        selection = Selection(self._store, Redactor(self._store))
        self._listing.mark_in(selection)
        opening = next(iter(selection.recordings), None)
        page = render("analysis.html", self._store, selection, opening, listing=self._listing)
        write_page(page, self._page)

    def json(self) -> str:
        document = {
            **{"bot": self._bot, "against": self._other, "games": self._findings.games},
            **{"turns": self._listing.turns, "differences": self._listing.differences},
            "decisions": self._decisions,
            "kinds": [kind._asdict() for kind in self._findings.kinds],
            "page": str(self._page),
        }
        return inert_json(json.dumps(document, indent=2, ensure_ascii=False))

    def lines(self) -> Iterator[str]:
        yield printable(self._listing.headline)
        for number, each in enumerate(self._decisions, 1):
            place = f"Game {each['game']}, turn {each['turn']} ({each['kind']})"
            yield from ("", printable(f"{number:2}. {place}: {self._bot} played {each['played']}."))
            yield printable(f"    {self._listing.remark(each)}")
            yield from (f"      {line}" for line in each["position"])
            yield f"    {each['link']}"
        if self._listing.differences:
            rows = [
                (
                    "Kind of decision",
                    "Turns",
                    "Moves that differ",
                    "Points by differing" * self._store.rules.can_sample,
                )
            ]
            rows += [
                (
                    kind,
                    f"{turns:,}",
                    f"{differences:,}",
                    "" if loss is None else self._listing.balance(loss, margin),
                )
                for kind, turns, differences, loss, margin in self._findings.kinds
            ]
            yield from ("", *aligned(rows))

    def _described(self, decision: dict[str, Any]) -> dict[str, Any]:
        """Return the decision with the position before it, and with a link to it."""
        rules, game = self._store.rules, self._store.game(decision["game"])
        *_, before = (frame for turn, frame, _ in Playback(rules, game) if turn < decision["turn"])
        renderer = TextRenderer(
            narrator_of(rules).layout, seat_names(rules, game), decision["seat"]
        )
        facts = before.scene["facts"]
        return decision | {
            "position": [*renderer.scene(before.scene), *["; ".join(facts)] * bool(facts)],
            "link": self._page.as_uri() + "#game={game}&turn={turn}&seat={seat}".format(**decision),
        }
