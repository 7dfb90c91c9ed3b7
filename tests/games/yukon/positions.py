"""Yukon states made from given cards."""

from itertools import chain

from referee.games.cards import cards_text, parse_cards
from referee.games.deal import Deal
from referee.games.yukon import Yukon
from referee.games.yukon.state import YukonState
from referee.games.yukon.tricks import DECKS

DEAL = Deal(b"yukon tests")


def table(*hands, stock="", dealer=-1, **options):
    """A first hand in which the seats hold these cards and, by default, seat 0 leads.

    The stock begins with `stock` and goes on with the remaining cards in rising order.
    """
    players = len(hands)
    dealer %= players
    piles = [parse_cards(hands[(dealer + 1 + turn) % players]) for turn in range(players)]
    deck = [*chain(*zip(*piles, strict=True)), *parse_cards(stock)]
    deck += [card for card in DECKS[players] if card not in deck]
    return YukonState(Yukon.create(players, options), DEAL, dealer, deck)


def play(state, cards):
    for card in cards.split():
        state.play(card)
    return state


def legal(state):
    return cards_text(state.legal)
