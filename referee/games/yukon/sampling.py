"""Dealing the cards that a seat has not seen, in a way that agrees with all that it has.

A *place* is one card of the shuffled deck that the seat did not get: a card that another seat was
dealt or drew, or one still in the stock. Failing to follow suit bars that suit from the places that
the player had received by then, and from none drawn later. Every card must have a place that is
open to it, the cards since played included, so a sample is a random matching of cards to places.
"""

from __future__ import annotations

import functools
import random
from typing import NamedTuple

from referee.games.cards import DECK, Card
from referee.games.yukon.cardsets import ONLY, CardSet, set_of
from referee.games.yukon.tricks import DECKS, FOLLOWERS, HAND_SIZE, JACKS
from referee.games.yukon.view import View

# The cards that the duty to follow treats alike: the jacks, and each suit without its jack.
_GROUP = {card: JACKS if card.rank == "J" else FOLLOWERS[card] for card in DECK}


class _Evidence(NamedTuple):
    owners: list[int]
    """Who received each place. The places of the stock come after these."""
    unseen: list[Card]
    open_to: dict[Card, frozenset[int]]
    """The places that each card may have had. Empty if nobody has failed to follow suit."""


def deal_unseen(view: View, rng: random.Random) -> tuple[list[CardSet], list[Card]]:
    """Every seat's cards, and the stock."""
    owners, unseen, open_to = _evidence(view)
    players = len(view.points)
    held = [0] * players
    if open_to:
        cards = _match(open_to, rng)
        for owner, card in zip(owners, cards, strict=False):
            if card in unseen:
                held[owner] |= ONLY[card]
        stock = cards[len(owners) :]
    else:
        stock = unseen.copy()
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
        return _Evidence(owners, unseen, {})
    everywhere = frozenset(range(len(owners) + view.stock_size))
    for card in sorted(unseen, key=lambda card: -len(barred[_GROUP[card]])):
        open_to[card] = everywhere - barred[_GROUP[card]]
    return _Evidence(owners, unseen, open_to)


def _match(open_to: dict[Card, frozenset[int]], rng: random.Random) -> list[Card]:
    """The card in each place."""
    placed: dict[int, Card] = {}
    free = set(range(len(open_to)))

    def place(card: Card, tried: set[int]) -> bool:
        if vacant := sorted(open_to[card] & free):
            chosen = rng.choice(vacant)
            free.remove(chosen)
            placed[chosen] = card
            return True
        # Every place for this card is taken, so it takes one from a card that can go elsewhere.
        taken = sorted(open_to[card] - tried)
        tried.update(taken)
        rng.shuffle(taken)
        for chosen in taken:
            if place(placed[chosen], tried):
                placed[chosen] = card
                return True
        return False

    for card in open_to:
        if not place(card, set()):
            raise ValueError("no deal agrees with this view")
    return [placed[number] for number in range(len(placed))]
