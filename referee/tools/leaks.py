"""Looks for leaks of hidden information, by changing a game's luck or another seat's move."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from time import process_time
from typing import TypeVar

from referee.games.base import AnyState, IllegalMove
from referee.games.deal import Deal
from referee.tools.playouts import Playout

T = TypeVar("T")
_Draw = tuple[str, int]
"""One use of luck in a game: its nth shuffle, or its nth choice."""

_GAMES = 6
_TURNS = (0, 1, 2, 3, 5, 9, 17, 30)
_VARIANTS = 8
_ENOUGH_SECONDS = 20


@dataclass
class Findings:
    variants: int = 0
    """The number of changed games that came to the same turn of the same seat."""
    hidden: int = 0
    """The number of changed games in which that seat saw no change, though another seat did."""
    leak: str = ""


@dataclass(frozen=True)
class _AlteredDeal(Deal):
    """A deal that records each use of luck, and can change the outcome of one of them."""

    changed: _Draw | None = None
    luck: int = 0
    drawn: list[_Draw] = field(default_factory=list)

    def shuffled(self, items: Sequence[T], hand: int) -> list[T]:
        self.drawn.append(("shuffle", hand))
        deck = Deal.shuffled(self, items, hand)
        if self.changed == ("shuffle", hand) and len(deck) > 1:
            a, b = random.Random(self.luck).sample(range(len(deck)), 2)
            deck[a], deck[b] = deck[b], deck[a]
        return deck

    def fraction(self, number: int) -> float:
        self.drawn.append(("choice", number))
        if self.changed == ("choice", number):
            return random.Random(self.luck).random()
        return Deal.fraction(self, number)


def search_for_leaks(playouts: Sequence[Playout]) -> Findings:
    """Check that two games that show a seat the same view are alike in all else it is sent."""
    findings, rng, began = Findings(), random.Random(0), process_time()
    for playout in playouts[:_GAMES]:
        others = range(playout.rules.players)
        for turn in (turn for turn in _TURNS if turn < len(playout.moves)):
            if process_time() - began > _ENOUGH_SECONDS:
                return findings
            watched = _AlteredDeal(playout.deal.key, playout.deal.number)
            state = playout.state_at(turn, watched)
            for variant, same_moves in _variants(playout, turn, watched.drawn, rng):
                if variant.over or variant.seat != state.seat:
                    continue
                findings.variants += 1
                if variant.view != state.view:
                    continue
                if difference := _difference(state, variant, same_moves):
                    findings.leak = (
                        f"after {turn} moves, two games show seat {state.seat} {difference}"
                    )
                    return findings
                seen = any(variant.view_of(seat) != state.view_of(seat) for seat in others)
                findings.hidden += seen or len(others) == 1
    return findings


def _variants(
    playout: Playout, turn: int, draws: Sequence[_Draw], rng: random.Random
) -> Iterator[tuple[AnyState, bool]]:
    """Yield slightly changed games at `turn`, each with whether its moves are the same."""
    deal = playout.deal
    for _ in range(_VARIANTS if draws else 0):
        altered = _AlteredDeal(deal.key, deal.number, rng.choice(draws), rng.getrandbits(32))
        with contextlib.suppress(IllegalMove):
            yield playout.state_at(turn, altered), True
    for place in rng.sample(range(turn), min(turn, _VARIANTS // 2) * (playout.rules.players > 1)):
        variant = playout.state_at(place)
        if instead := [move for move in variant.legal if str(move) != playout.moves[place]]:
            with contextlib.suppress(IllegalMove):
                for move in (rng.choice(instead), *playout.moves[place + 1 : turn]):
                    variant.play(move)
                yield variant, False


def _difference(state: AnyState, variant: AnyState, same_moves: bool) -> str:
    if variant.legal != state.legal:
        odd = sorted(map(str, set(state.legal) ^ set(variant.legal))) or ["their order"]
        return (
            f"the same view, but its legal moves differ: {', '.join(odd[:4])}. Either they tell it "
            "a secret, or its view lacks something that it knows."
        )
    if same_moves and variant.events() != state.events():
        return "the same view and the same moves, but what is announced of those differs."
    return ""
