"""The outcome of a duel, in plain sentences or as JSON."""

from __future__ import annotations

import dataclasses
import json
import shlex

from referee.report.text import printable
from referee.tournament.duel import DealResult, DuelSummary


def verdict_json(duel: DuelSummary) -> str:
    data = dataclasses.asdict(duel) | {"summary": _sentence(duel)}
    data["worst_deals"] = [
        dataclasses.asdict(deal) | {"replay": _replay(duel, deal)} for deal in duel.worst_deals
    ]
    return json.dumps(data, indent=2)


def verdict_text(duel: DuelSummary) -> str:
    lines = [_sentence(duel), f"Played {duel.deals:,} deals, {duel.games:,} games: {duel.results}"]
    lines += [
        f"{bot} had {n} fault(s); each lost it a game." for bot, n in duel.faults.items() if n
    ]
    if duel.worst_deals:
        lines += ["", f"Deals where {duel.a} did worst:"]
    for deal in duel.worst_deals:
        decimals = 1 if abs(deal.score_lead) >= 1 else 2
        result = f"won {deal.share:4.0%}, {deal.score_lead:+6.{decimals}f} points"
        lines.append(f"  deal {deal.deal:<5} {result}   {_replay(duel, deal)}")
    return "\n".join(map(printable, lines))


def _replay(duel: DuelSummary, deal: DealResult) -> str:
    return f"referee replay {shlex.quote(duel.results)} {deal.game}"


def _sentence(duel: DuelSummary) -> str:
    a, b, elo, low, high = duel.a, duel.b, duel.elo, duel.elo_low, duel.elo_high
    if duel.verdict == "undecided" and duel.withdrawn:
        reasons = " and ".join(f"{bot} {why}" for bot, why in duel.withdrawn.items())
        return f"Cannot tell whether {a} is better than {b}: {reasons} and was withdrawn."
    assert elo is not None
    lead = _amount(elo, low, high)
    if duel.verdict == "undecided":
        return f"Cannot tell whether {a} is better than {b}. Its lead so far is {lead}."
    if duel.verdict == "better" and duel.elo0 < 0 and (low is None or low <= 0):
        return f"{a} is not worse than {b} by {-duel.elo0:g} Elo or more. Its lead is {lead}."
    if duel.verdict == "better":
        return f"{a} is better than {b}, by {lead}."
    if high is not None and high < 0:
        return f"{b} is better than {a}, by {_amount(-elo, -high, None if low is None else -low)}."
    return f"{a} is not better than {b} by {duel.elo1:g} Elo or more. Its lead is {lead}."


def _amount(elo: float, low: float | None, high: float | None) -> str:
    if high is None:
        return f"at least {low:z.0f} Elo (it won everything)"
    if low is None:
        return f"at most {high:z.0f} Elo (it lost everything)"
    return f"{elo:z.0f} Elo (95% interval {low:z.0f} to {high:z.0f})"
