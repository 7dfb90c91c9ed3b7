"""Dealing the cards that a seat has not seen, in a way that agrees with all that it has.

A *place* is one card of the shuffled deck that the seat did not get: a card that another seat was
dealt or drew, or one still in the stock. Failing to follow suit bars that suit from the places that
the player had received by then, and from none drawn later. Every card must have a place that is
open to it, the cards since played included, so a sample is a random matching of cards to places.
"""

from __future__ import annotations

import functools
import random
from itertools import groupby
from typing import NamedTuple

from referee.games.cards import DECK, Card
from referee.games.yukon.cardsets import ONLY, CardSet, set_of
from referee.games.yukon.tricks import DECKS, FOLLOWERS, HAND_SIZE, JACKS
from referee.games.yukon.view import View

# The cards that the duty to follow treats alike: the jacks, and each suit without its jack.
_GROUP = {card: JACKS if card.rank == "J" else FOLLOWERS[card] for card in DECK}


class _Evidence(NamedTuple):
    owners: list[int]
    """The seat that received each place. The places of the stock come after these."""
    played: CardSet
    unseen: list[Card]
    open_to: dict[Card, frozenset[int]]
    """The places that each card may have had. Empty if nobody has failed to follow suit."""
    lots: list[tuple[frozenset[int], list[Card]]]
    """The groups of cards that have the same open places, in the order in which to place them."""


def deal_unseen(view: View, rng: random.Random) -> tuple[list[CardSet], list[Card]]:
    """Deal the unseen cards at random, and return every seat's cards and the stock."""
    evidence = _evidence(view)
    owners = evidence.owners
    players = len(view.points)
    held = [0] * players
    if evidence.open_to:
        cards = _match(evidence, rng)
        for owner, card in zip(owners, cards, strict=False):
            held[owner] |= ONLY[card]
        held = [hand & ~evidence.played for hand in held]
        stock = cards[len(owners) :]
    else:
        stock = evidence.unseen.copy()
        rng.shuffle(stock)
        for seat in range(players):
            if seat != view.seat:
                count = owners.count(seat) - view.played_by.count(seat)
                held[seat], stock = set_of(stock[:count]), stock[count:]
    held[view.seat] = set_of(view.hand)
    return held, stock


@functools.lru_cache(maxsize=16)  # A search draws many samples from one view.
def _evidence(view: View) -> _Evidence:
    players = len(view.points)
    others = [seat for seat in range(players) if seat != view.seat]
    draws = (len(DECKS[players]) - view.stock_size) // players - HAND_SIZE
    owners = others * (HAND_SIZE + draws)
    barred: dict[CardSet, set[int]] = {group: set() for group in _GROUP.values()}
    open_to = {}
    for index, (seat, card) in enumerate(view.history):
        if seat == view.seat:
            continue
        trick, position = divmod(index, players)
        handed_out = len(others) * (HAND_SIZE + min(trick, draws))
        received = frozenset(range(others.index(seat), handed_out, len(others)))
        open_to[card] = received - barred[_GROUP[card]]
        followers = FOLLOWERS[view.played[index - position]]
        if position and _GROUP[card] != followers:
            barred[followers] |= received
            if _GROUP[card] != JACKS:
                barred[JACKS] |= received
    seen = {*view.hand, *view.played}
    unseen = [card for card in DECKS[players] if card not in seen]
    if not any(barred.values()):
        return _Evidence(owners, set_of(view.played), unseen, {}, [])
    everywhere = frozenset(range(len(owners) + view.stock_size))
    # The cards with the least choice go first, while they still have some.
    for card in sorted(unseen, key=lambda card: (-len(barred[_GROUP[card]]), _GROUP[card])):
        open_to[card] = everywhere - barred[_GROUP[card]]
    lots = [(places, list(cards)) for places, cards in groupby(open_to, open_to.__getitem__)]
    return _Evidence(owners, set_of(view.played), unseen, open_to, lots)


def _match(evidence: _Evidence, rng: random.Random) -> list[Card]:
    """Return a random card for each place, in agreement with the evidence."""
    open_to, draw = evidence.open_to, rng.random
    placed: dict[int, Card] = {}

    def squeeze_in(card: Card, tried: set[int]) -> bool:
        """Find the card a place, if need be by moving other cards on to other places."""
        places = sorted(open_to[card] - tried, key=lambda place: (place in placed, draw()))
        tried.update(places)
        for place in places:
            if place not in placed or squeeze_in(placed[place], tried):
                placed[place] = card
                return True
        return False

    for places, cards in evidence.lots:
        vacant = sorted(places.difference(placed))
        for card in cards:
            if vacant:
                placed[vacant.pop(int(draw() * len(vacant)))] = card
            elif not squeeze_in(card, set()):
                raise ValueError("no deal agrees with this view")
    return list(map(placed.__getitem__, range(len(placed))))
